/* Formats "unknown name" errors. */
#include "core/json/unknown_name.h"

#include "core/base/suggestion.h"

#include <string.h>

static constexpr int MAX_LIST_BYTES = 399;

string_buffer unknown_name_join_names(const char *const *names, int count) {
    string_buffer list = {};
    for (int i = 0; i < count && strlen(list.text) < MAX_LIST_BYTES; i++)
        string_buffer_append(&list, "", "%s%s", i > 0 ? ", " : "", names[i]);
    return string_buffer_format("%.*s", MAX_LIST_BYTES, list.text);
}

static bool set_error_for_subject(const unknown_name *name, const char *subject, error_info *error) {
    name_suggestion suggestion = {.input = name->input};
    for (int i = 0; i < name->valid_name_count; i++) suggestion_add_candidate(&suggestion, name->valid_names[i]);
    if (suggestion.best_match)
        return error_set(error, ERROR_INPUT, "unknown %s; did you mean \"%s\"?", subject, suggestion.best_match);
    if (name->valid_name_count == 0) return error_set(error, ERROR_INPUT, "unknown %s; there are none", subject);
    return error_set(error, ERROR_INPUT, "unknown %s; expected one of: %s", subject,
                     unknown_name_join_names(name->valid_names, name->valid_name_count).text);
}

bool unknown_name_set_error(const unknown_name *name, error_info *error) {
    return set_error_for_subject(name, string_buffer_format("%s \"%.60s\"", name->category, name->input).text, error);
}

bool unknown_name_report(const json_document *document, const cJSON *node, error_info *error, unknown_name name) {
    error_info cause = {};
    if (name.input == node->string) {
        set_error_for_subject(&name, name.category, &cause);
    } else {
        unknown_name_set_error(&name, &cause);
    }
    return json_propagate_error(document, node, error, &cause);
}
