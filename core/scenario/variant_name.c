/* Converts paths and JSON values to slugs. */
#include "core/scenario/variant_name.h"

#include "core/json/exact_copy.h"
#include "core/scenario/scenario_document.h"

#include <string.h>

static constexpr size_t MAX_PATH_LENGTH = 64;
static constexpr size_t MAX_VALUE_LENGTH = 32;
static constexpr uint64_t HASH_MASK = 0xffffffff;
static const char safe_characters[] = "abcdefghijklmnopqrstuvwxyz0123456789._-+";

/* Windows removes a final dot from a file name. */
static bool is_safe_name(const char *text, size_t max_length) {
    const size_t length = strlen(text);
    return length > 0 && length <= max_length && !text[strspn(text, safe_characters)] && text[length - 1] != '.';
}

/* Converts `text` to lowercase, replaces each sequence of unsafe characters by an underscore, and appends `hash`. */
static string_buffer format_slug(const char *text, size_t max_length, uint64_t hash) {
    string_buffer slug = {};
    bool needs_separator = false;
    for (; *text && strlen(slug.text) < max_length; text++) {
        const int character = *text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text;
        const bool is_safe = strchr(safe_characters, character);
        if (is_safe) string_buffer_append(&slug, needs_separator ? "_" : "", "%c", character);
        needs_separator = !is_safe;
    }
    string_buffer_append(&slug, "-", "%08x", (unsigned)(hash & HASH_MASK));
    return slug;
}

static bool is_number_list(const cJSON *value) {
    const cJSON *item = value->child;
    while (cJSON_IsNumber(item)) item = item->next;
    return cJSON_IsArray(value) && value->child && !item;
}

/* Returns a string without its quotes, a list of numbers as "640_360", and any other value as JSON. */
static const char *format_value(const cJSON *value, mem_arena *arena) {
    if (cJSON_IsString(value)) return value->valuestring;
    const char *json = json_print_exact(value, arena);
    if (!is_number_list(value)) return json;
    char *numbers = arena_copy_string(arena, json + 1);
    numbers[strlen(numbers) - 1] = '\0';
    for (char *comma = strchr(numbers, ','); comma; comma = strchr(comma, ',')) *comma = '_';
    return numbers;
}

static string_buffer format_side(const char *text, size_t max_length, uint64_t hash) {
    return is_safe_name(text, max_length) ? string_buffer_format("%s", text) : format_slug(text, max_length, hash);
}

string_buffer variant_name_format(const char *path, const cJSON *value) {
    mem_arena arena = {};
    const string_buffer path_name = format_side(path, MAX_PATH_LENGTH, hash_add_string(0, path));
    const string_buffer value_name =
        format_side(format_value(value, &arena), MAX_VALUE_LENGTH, scenario_compute_json_hash(value));
    arena_free(&arena);
    return string_buffer_format("%s=%s", path_name.text, value_name.text);
}
