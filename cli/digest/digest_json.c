/* The stored form of a digest. Each block is one line of `blocks` and one of `samples`, keyed by its frames. */
#include "cli/digest/digest.h"
#include "core/base/string_buffer.h"
#include "core/json/accessors.h"
#include "core/scenario/spec.h"
#include "core/snapshot/json_builder.h"

#include <string.h>

/* The base64url alphabet of RFC 4648. */
static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

#define STATE_SYSTEM_KEY(NAME, name) "state." name,
#define VIEW_SYSTEM_KEY(NAME, name) "view." name,
static const char *const system_keys[SYSTEM_COUNT] = {STATE_SYSTEMS(STATE_SYSTEM_KEY) VIEW_SYSTEMS(VIEW_SYSTEM_KEY)};

/* The systems that are present in at least one frame. Only these are stored. */
typedef struct {
    system_id ids[SYSTEM_COUNT];
    int count;
} system_list;

static void add_system(system_list *systems, system_id system) {
    systems->ids[systems->count] = system;
    systems->count++;
}

static string_buffer format_block_key(const run_digest *digest, int block) {
    const frame_range frames = digest_get_range(digest, digest->block_length, block);
    return string_buffer_format("%d-%d", frames.first, frames.last);
}

/* Returns the indices of the samples in `block`. */
static frame_range get_block_samples(const run_digest *digest, int block) {
    const frame_range frames = digest_get_range(digest, digest->block_length, block);
    return (frame_range){(frames.first - 1) / digest->sample_length, (frames.last - 1) / digest->sample_length};
}

static void encode_hash(string_buffer *line, const char *separator, uint64_t hash, int digit_count) {
    char text[DIGEST_BLOCK_DIGITS + 1] = {};
    for (int i = 0; i < digit_count; i++)
        text[i] = digits[digest_truncate_hash(hash >> (DIGEST_BITS_PER_DIGIT * i), 1)];
    string_buffer_append(line, separator, "%s", text);
}

/* Returns the text after the hash, or null if `text` is null or does not start with `digit_count` digits. */
static const char *decode_hash(const char *text, int digit_count, uint64_t *hash) {
    if (!text) return nullptr;
    for (int i = 0; i < digit_count; i++) {
        const char *digit = text[i] ? strchr(digits, text[i]) : nullptr;
        if (!digit) return nullptr;
        *hash |= (uint64_t)(digit - digits) << (DIGEST_BITS_PER_DIGIT * i);
    }
    return text + digit_count;
}

static system_list find_present_systems(const run_digest *digest) {
    system_list systems = {};
    for (system_id system = 0; system < SYSTEM_COUNT; system++) {
        uint64_t any_bits = 0;
        for (int block = 0; block < DIGEST_MAX_BLOCKS; block++) any_bits |= digest->blocks[block].values[system];
        if (any_bits != 0) add_system(&systems, system);
    }
    return systems;
}

cJSON *digest_to_json(const run_digest *digest) {
    const system_list systems = find_present_systems(digest);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "version", DIGEST_VERSION);
    cJSON_AddNumberToObject(json, "frame_count", digest->frame_count);
    json_builder_add_exact_number(json, "dt", digest->dt);
    cJSON *keys = cJSON_AddArrayToObject(json, "systems");
    for (int i = 0; i < systems.count; i++) cJSON_AddItemToArray(keys, cJSON_CreateString(system_keys[systems.ids[i]]));
    cJSON *blocks = cJSON_AddObjectToObject(json, "blocks");
    cJSON *samples = cJSON_AddObjectToObject(json, "samples");
    for (int block = 0; block < digest_count_ranges(digest, digest->block_length); block++) {
        string_buffer block_line = {};
        for (int i = 0; i < systems.count; i++)
            encode_hash(&block_line, " ", digest->blocks[block].values[systems.ids[i]], DIGEST_BLOCK_DIGITS);
        string_buffer sample_line = {};
        const frame_range indices = get_block_samples(digest, block);
        for (int i = indices.first; i <= indices.last; i++)
            encode_hash(&sample_line, "", digest->samples[i], DIGEST_SAMPLE_DIGITS);
        const string_buffer key = format_block_key(digest, block);
        cJSON_AddStringToObject(blocks, key.text, block_line.text);
        cJSON_AddStringToObject(samples, key.text, sample_line.text);
    }
    return json;
}

/* Fails unless `keys` lists known systems in the order of system_id. */
static bool parse_systems(const cJSON *keys, system_list *systems) {
    if (!cJSON_IsArray(keys)) return false;
    const cJSON *key = keys->child;
    for (system_id system = 0; system < SYSTEM_COUNT && cJSON_IsString(key); system++) {
        if (strcmp(key->valuestring, system_keys[system]) != 0) continue;
        add_system(systems, system);
        key = key->next;
    }
    return !key;
}

static bool parse_block(run_digest *digest, const cJSON *json, const system_list *systems, int block) {
    const string_buffer key = format_block_key(digest, block);
    const char *block_line = json_get_string(json_get_member(json, "blocks"), key.text);
    for (int i = 0; i < systems->count && block_line; i++) {
        uint64_t *hash = &digest->blocks[block].values[systems->ids[i]];
        block_line = decode_hash(block_line + strspn(block_line, " "), DIGEST_BLOCK_DIGITS, hash);
    }
    const char *sample_line = json_get_string(json_get_member(json, "samples"), key.text);
    const frame_range indices = get_block_samples(digest, block);
    for (int i = indices.first; i <= indices.last; i++)
        sample_line = decode_hash(sample_line, DIGEST_SAMPLE_DIGITS, &digest->samples[i]);
    return block_line && !*block_line && sample_line && !*sample_line;
}

run_digest *digest_from_json(const cJSON *json) {
    const double frame_count = json_get_number(json, "frame_count");
    const double dt = json_get_number(json, "dt");
    const bool has_valid_header = json_get_number(json, "version") == DIGEST_VERSION && frame_count >= 1 &&
                                  frame_count <= MAX_FRAMES && dt > 0 && dt <= MAX_DT;
    system_list systems = {};
    if (!has_valid_header || !parse_systems(json_get_member(json, "systems"), &systems)) return nullptr;
    run_digest *digest = digest_create((int)frame_count, dt);
    for (int block = 0; block < digest_count_ranges(digest, digest->block_length); block++) {
        if (parse_block(digest, json, &systems, block)) continue;
        mem_free(digest);
        return nullptr;
    }
    return digest;
}
