/* Walks the path and then the value of an override through the field tables. */
#include "cli/preview/override_guard.h"

#include "core/json/field_reader.h"
#include "core/json/override.h"
#include "core/scenario/spec.h"

#include <string.h>

/* Returns the type of the member or entry `key` of a value of `type`, or null if it can have none. */
static const field_type *find_member_type(const field_type *type, const char *key) {
    return field_find_member_type(type->object_type ? type->object_type : type, key);
}

/* `type` is null for a value that the tables do not describe. */
static bool is_value_allowed(const field_type *type, const cJSON *value) {
    if (!type || override_guard_forbids_type(type)) return false;
    if (type->accepts_file && cJSON_IsString(value)) return !strchr(value->valuestring, '.');
    for (const cJSON *child = value->child; child; child = child->next) {
        const bool is_comment = type->kind == FIELD_OBJECT && child->string && field_is_description(child);
        if (!is_comment && !is_value_allowed(find_member_type(type, child->string ? child->string : ""), child))
            return false;
    }
    return true;
}

bool override_guard_check(const char *override, error_info *error) {
    char *path = mem_copy_string(override), *value_text = strchr(path, '=');
    bool is_allowed = false;
    if (value_text) {
        *value_text = '\0';
        const field_type *type = &scenario_spec_type;
        for (char *remainder = path; remainder && type;) type = find_member_type(type, strsep(&remainder, "."));
        cJSON *value = override_parse_value(value_text + 1);
        is_allowed = is_value_allowed(type, value);
        cJSON_Delete(value);
    }
    mem_free(path);
    return is_allowed ||
           error_set(error, ERROR_INPUT,
                     "%s: the page may set only known keys that cannot name a file; edit the scenario instead",
                     string_buffer_format("%.200s", override).text);
}
