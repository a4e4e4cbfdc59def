/* Parses, edits and writes manifest.json. Entries are stored in an array that is sorted by frame. */
#include "cli/golden/manifest.h"

#include "cli/base/renderer_version.h"
#include "cli/output/output_directory.h"
#include "core/json/accessors.h"
#include "core/json/document.h"
#include "core/scenario/spec.h"

#include <fogsim/version.h>

static constexpr int VERSION_WITHOUT_DIGEST = 1;

static int compare_entries(const void *first, const void *second) {
    return THREE_WAY_COMPARE(((const manifest_entry *)first)->frame, ((const manifest_entry *)second)->frame);
}

static manifest_entry *find_entry(const golden_manifest *manifest, int frame) {
    if (manifest->entries.count == 0) return nullptr;
    const manifest_entry key = {.frame = frame};
    return bsearch(&key, manifest->entries.items, (size_t)manifest->entries.count, sizeof key, compare_entries);
}

static bool is_well_formed(const cJSON *root) {
    const cJSON *frames = json_get_member(root, "frames");
    const double version = json_get_number(root, "version");
    const bool has_known_version = version == VERSION_WITHOUT_DIGEST || version == MANIFEST_VERSION;
    if (!json_get_member(root, "fogsim") || !has_known_version || !cJSON_IsArray(frames)) return false;
    for (const cJSON *entry = frames->child; entry; entry = entry->next) {
        const cJSON *hashes = json_get_member(json_get_member(entry, "state"), "hash");
        const double frame = json_get_number(entry, "frame");
        if (!(frame >= 1 && frame <= MAX_FRAMES) || !cJSON_IsObject(hashes)) return false;
    }
    return true;
}

/* Moves the items of `frames` into `manifest`. Fails if a frame is listed twice, as it may be after a merge. */
static bool take_entries(golden_manifest *manifest, cJSON *frames) {
    while (frames->child) {
        cJSON *json = cJSON_DetachItemViaPointer(frames, frames->child);
        VEC_PUSH(manifest->entries, (manifest_entry){(int)json_get_number(json, "frame"), json});
    }
    VEC_SORT(manifest->entries, compare_entries);
    for (int i = 1; i < manifest->entries.count; i++)
        if (manifest->entries.items[i - 1].frame == manifest->entries.items[i].frame) return false;
    return true;
}

/* A digest of an older version is valid, but is not parsed. */
static bool take_digest(golden_manifest *manifest, cJSON *root) {
    manifest_set_digest(manifest, cJSON_DetachItemFromObjectCaseSensitive(root, "digest"));
    return manifest->digest || json_get_number(manifest->digest_json, "version") < DIGEST_VERSION;
}

/* Returns what is wrong with `root`, or null. */
static const char *take_contents(golden_manifest *manifest, cJSON *root) {
    if (!is_well_formed(root)) return "does not list frames and their hashes";
    if (!take_entries(manifest, cJSON_GetObjectItemCaseSensitive(root, "frames"))) return "lists a frame twice";
    manifest->version = (int)json_get_number(root, "version");
    if (manifest->version == VERSION_WITHOUT_DIGEST) return nullptr;
    manifest->scenario_path = path_format("%s", json_get_string(root, "scenario"));
    return take_digest(manifest, root) ? nullptr : "has no valid digest";
}

static const cJSON *find_newer_version(const cJSON *root) {
    if (!json_get_member(root, "fogsim")) return nullptr;
    if (json_get_number(root, "version") > MANIFEST_VERSION) return json_get_member(root, "version");
    const cJSON *digest = json_get_member(root, "digest");
    return json_get_number(digest, "version") > DIGEST_VERSION ? json_get_member(digest, "version") : nullptr;
}

static void mark_damaged(golden_manifest *manifest, const char *cause) {
    manifest_free(manifest);
    *manifest = (golden_manifest){
        .path = manifest->path,
        .error_message = string_buffer_format("the manifest is damaged: %s %s", manifest->path.text, cause)};
}

bool manifest_read(golden_manifest *manifest, const char *directory, error_info *error) {
    *manifest = (golden_manifest){.path = path_join(directory, MANIFEST_FILE_NAME)};
    json_document document = {};
    error_info parse_error = {};
    if (!path_exists(manifest->path.text)) {
        manifest->error_message = string_buffer_format("%s is missing", manifest->path.text);
    } else if (!json_load(&document, manifest->path.text, &parse_error)) {
        manifest->error_message = string_buffer_format("the manifest is damaged: %s", parse_error.message);
    } else if (find_newer_version(document.root)) {
        json_report_error(&document, find_newer_version(document.root), error,
                          "a newer fogsim wrote this manifest; upgrade fogsim");
    } else {
        const char *cause = take_contents(manifest, document.root);
        if (cause) mark_damaged(manifest, cause);
    }
    json_free(&document);
    return error_is_none(error);
}

void manifest_free(golden_manifest *manifest) {
    for (int i = 0; i < manifest->entries.count; i++) cJSON_Delete(manifest->entries.items[i].json);
    mem_free(manifest->entries.items);
    cJSON_Delete(manifest->digest_json);
    mem_free(manifest->digest);
}

bool manifest_write(const golden_manifest *manifest, error_info *error) {
    /* file_format.c recognizes a manifest by its first three keys. */
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "version", manifest->digest_json ? MANIFEST_VERSION : VERSION_WITHOUT_DIGEST);
    cJSON_AddStringToObject(root, "fogsim", FOGSIM_VERSION);
    cJSON *frames = cJSON_AddArrayToObject(root, "frames");
    for (int i = 0; i < manifest->entries.count; i++)
        if (manifest->entries.items[i].json) cJSON_AddItemReferenceToArray(frames, manifest->entries.items[i].json);
    if (*manifest->scenario_path.text) cJSON_AddStringToObject(root, "scenario", manifest->scenario_path.text);
    if (manifest->digest) {
        /* Encoded again, because cJSON may print a parsed `dt` as its neighboring double. */
        cJSON_AddItemToObject(root, "digest", digest_to_json(manifest->digest));
    } else if (manifest->digest_json) {
        cJSON_AddItemReferenceToObject(root, "digest", manifest->digest_json);
    }
    atomic_file_write_json(manifest->path.text, root, error);
    cJSON_Delete(root);
    return error_is_none(error);
}

const cJSON *manifest_get_snapshot(const golden_manifest *manifest, int frame) {
    const manifest_entry *entry = find_entry(manifest, frame);
    return entry ? json_get_member(entry->json, "state") : nullptr;
}

const char *manifest_get_gl_version(const golden_manifest *manifest, int frame) {
    const manifest_entry *entry = find_entry(manifest, frame);
    return entry ? json_get_string(entry->json, "mesa") : "";
}

int manifest_get_renderer_version(const golden_manifest *manifest, int frame) {
    const manifest_entry *entry = find_entry(manifest, frame);
    return entry ? renderer_version_from_json(entry->json) : 0;
}

const char *manifest_get_quality_name(const golden_manifest *manifest, int frame) {
    const manifest_entry *entry = find_entry(manifest, frame);
    if (!entry) return nullptr;
    const char *name = json_get_string(entry->json, "quality");
    return *name ? name : render_quality_type.enum_names[QUALITY_DEFAULT];
}

/* Returns a new entry for `frame`, at its sorted position. */
static manifest_entry *insert_entry(golden_manifest *manifest, int frame) {
    int index = manifest->entries.count;
    VEC_PUSH(manifest->entries, (manifest_entry){});
    for (; index > 0 && manifest->entries.items[index - 1].frame > frame; index--)
        manifest->entries.items[index] = manifest->entries.items[index - 1];
    manifest->entries.items[index] = (manifest_entry){.frame = frame};
    return &manifest->entries.items[index];
}

void manifest_set_frame(golden_manifest *manifest, int frame, cJSON *snapshot, const char *gl_version,
                        int renderer_version, render_quality quality) {
    manifest_entry *entry = find_entry(manifest, frame);
    if (!entry) entry = insert_entry(manifest, frame);
    cJSON_Delete(entry->json);
    entry->json = cJSON_CreateObject();
    cJSON_AddNumberToObject(entry->json, "frame", frame);
    cJSON_AddStringToObject(entry->json, "file", output_directory_format_frame_name(frame, LAYER_COLOR).text);
    cJSON_AddStringToObject(entry->json, "mesa", gl_version);
    cJSON_AddNumberToObject(entry->json, RENDERER_VERSION_KEY, renderer_version);
    if (quality != QUALITY_DEFAULT)
        cJSON_AddStringToObject(entry->json, "quality", render_quality_type.enum_names[quality]);
    cJSON_AddItemToObject(entry->json, "state", snapshot);
}

void manifest_set_digest(golden_manifest *manifest, cJSON *digest_json) {
    cJSON_Delete(manifest->digest_json);
    mem_free(manifest->digest);
    manifest->digest_json = digest_json;
    manifest->digest = digest_from_json(digest_json);
}

void manifest_remove_frame(golden_manifest *manifest, int frame) {
    manifest_entry *entry = find_entry(manifest, frame);
    if (!entry) return;
    cJSON_Delete(entry->json);
    entry->json = nullptr;
}
