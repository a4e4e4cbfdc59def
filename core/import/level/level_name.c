/* Suffix matching of qualified names, and the errors for a missing or ambiguous name. */
#include "core/import/level/level_name.h"

#include "core/base/suggestion.h"

#include <string.h>

static constexpr int MAX_LIST_LENGTH = 250; /* An error lists no further names after this many bytes. */

/* A name may contain slashes, so `path` is matched from its end and never split. */
static bool matches_path_suffix(const level_name *name, const char *path, size_t size) {
    const size_t length = strlen(name->text);
    if (length > size || memcmp(path + size - length, name->text, length) != 0) return false;
    return length == size || (name->parent && path[size - length - 1] == '/' &&
                              matches_path_suffix(name->parent, path, size - length - 1));
}

bool level_name_matches(const level_name *name, const char *qualified_name) {
    return matches_path_suffix(name, qualified_name, strlen(qualified_name));
}

static void append_path(string_buffer *list, const level_name *name) {
    if (name->parent) append_path(list, name->parent);
    string_buffer_append(list, "", "%s%.*s", name->parent ? "/" : "", MAX_LIST_LENGTH, name->text);
}

string_buffer level_name_format_list(const level_name *const *names, int count) {
    if (count == 0) return string_buffer_format("none");
    string_buffer list = {};
    int index = 0;
    for (; index < count && strlen(list.text) < MAX_LIST_LENGTH; index++) {
        string_buffer_append(&list, ", ", "\"");
        append_path(&list, names[index]);
        string_buffer_append(&list, "", "\"");
    }
    if (index < count) string_buffer_append(&list, "", "...");
    return list;
}

static void report_missing_name(const level_name *const *names, int count, level_name_query query, error_info *error) {
    name_suggestion suggestion = {.input = query.name};
    for (int i = 0; i < count; i++) suggestion_add_candidate(&suggestion, names[i]->text);
    error_set(error, ERROR_INPUT, "the map has no %s \"%.60s\"%s%s%s It has: %s", query.kind, query.name,
              suggestion.best_match ? "; did you mean \"" : "", suggestion.best_match ? suggestion.best_match : "",
              suggestion.best_match ? "\"?" : ".", level_name_format_list(names, count).text);
}

static int get_depth(const level_name *name) {
    return name->parent ? 1 + get_depth(name->parent) : 0;
}

/* An exact path wins over a suffix: a top-level layer has no longer name than "Walls", which also matches
 * "Cellar/Walls". */
static bool is_full_path(const level_name *name, const char *path) {
    size_t size = (size_t)get_depth(name);
    for (; name; name = name->parent) size += strlen(name->text);
    return size == strlen(path);
}

int level_name_find(const level_name *const *names, int count, level_name_query query, error_info *error) {
    level_name_list matches = {};
    int index = -1, full_index = -1, full_count = 0;
    for (int i = 0; i < count; i++) {
        if (query.name && !level_name_matches(names[i], query.name)) continue;
        VEC_PUSH(matches, names[i]);
        index = i;
        if (!query.name || !is_full_path(names[i], query.name)) continue;
        full_count++;
        full_index = i;
    }
    if (matches.count != 1) index = full_count == 1 ? full_index : -1;
    const string_buffer candidates = level_name_format_list(matches.items, index < 0 ? matches.count : 0);
    mem_free(matches.items);
    if (index >= 0) return index;
    if (!query.name && count > 0) {
        error_set(error, ERROR_INPUT, "set \"%s\" to the %s to use: %s", query.key, query.kind, candidates.text);
    } else if (!query.name) {
        error_set(error, ERROR_INPUT, "the map has no %s", query.kind);
    } else if (matches.count == 0) {
        report_missing_name(names, count, query, error);
    } else {
        error_set(error, ERROR_INPUT, "more than one %s is named \"%.60s\"; use its qualified name, or rename one: %s",
                  query.kind, query.name, candidates.text);
    }
    return -1;
}
