/* Walks the dotted path of an override through the JSON tree and the field tables, creating missing containers. */
#include "core/json/override.h"

#include "core/base/suggestion.h"
#include "core/base/utf8.h"
#include "core/json/field_reader.h"

#include <stdarg.h>
#include <string.h>

typedef struct {
    json_document *document;
    int index;           /* Into `document->overrides`, if `member` is null. */
    const cJSON *member; /* The node whose key is the path, for an override from a file. */
    error_info *error;
} override_context;

PRINTF_LIKE(2) static bool report_error(const override_context *context, const char *format, ...) {
    string_buffer message = {};
    va_list format_args;
    va_start(format_args, format);
    string_buffer_append_va_list(&message, "", format, format_args);
    va_end(format_args);
    if (context->member)
        return json_report_error(context->document, context->member, context->error, "%s", message.text);
    return json_report_override_error(context->document, context->index, context->error, message.text);
}

/* Returns true if the list entry at `index` has the id `suggestion->input`, explicitly or as "shape#index". */
static bool match_entry_id(const cJSON *entry, int index, name_suggestion *suggestion) {
    const char *id = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, "id"));
    const char *shape = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, "shape"));
    if (id) {
        suggestion_add_candidate(suggestion, id);
        return strcmp(id, suggestion->input) == 0;
    }
    if (!shape || strncmp(suggestion->input, shape, strlen(shape)) != 0) return false;
    return strcmp(suggestion->input + strlen(shape), string_buffer_format("#%d", index).text) == 0;
}

/* Finds the entry of `list` whose id or index is `key`. The index one past the end is valid, and gives null. */
static bool find_entry(const override_context *context, const cJSON *list, const char *key, cJSON **entry) {
    name_suggestion suggestion = {.input = key};
    int count = 0;
    for (*entry = list->child; *entry; *entry = (*entry)->next, count++)
        if (match_entry_id(*entry, count, &suggestion)) return true;
    const bool is_index = *key && !key[strspn(key, "0123456789")];
    if (!is_index)
        return report_error(context, "no entry of the list has the id \"%.60s\"%s%.60s", key,
                            suggestion.best_match ? "; the nearest is " : "",
                            suggestion.best_match ? suggestion.best_match : "");
    const long index = strtol(key, nullptr, 10);
    if (index > count)
        return report_error(context, "the list has %d entries, counted from 0, so there is no %.60s", count, key);
    *entry = cJSON_GetArrayItem(list, (int)index);
    return true;
}

/* Replaces `old_child` with `new_child`, or appends `new_child` if `old_child` is null. */
static void set_child(cJSON *parent, cJSON *old_child, const char *key, cJSON *new_child) {
    if (cJSON_IsArray(parent) && old_child) {
        cJSON_ReplaceItemViaPointer(parent, old_child, new_child);
    } else if (cJSON_IsArray(parent)) {
        cJSON_AddItemToArray(parent, new_child);
    } else if (old_child) {
        cJSON_ReplaceItemInObjectCaseSensitive(parent, key, new_child);
    } else {
        cJSON_AddItemToObject(parent, key, new_child);
    }
}

static void set_location(const override_context *context, cJSON *node) {
    if (!context->member) {
        json_mark_override(node, context->index);
        return;
    }
    json_copy_location(node, context->member);
    for (cJSON *child = node->child; child; child = child->next) set_location(context, child);
}

/* Creates a node for a path component that the file omits. `field` and `type` may be null. */
static cJSON *create_container(const field_descriptor *field, const field_type *type) {
    if (!type || (type->kind != FIELD_LIST && type->kind != FIELD_TUPLE)) return cJSON_CreateObject();
    return field && field->default_json ? cJSON_Parse(field->default_json) : cJSON_CreateArray();
}

/* Returns true if `path`, below a value of `type`, passes through objects only, to a member that null removes. */
static bool is_removable_path(const field_type *type, const char *path) {
    char *components = mem_copy_string(path), *remainder = components;
    const char *key = strsep(&remainder, ".");
    for (; remainder && type && field_type_has_members(type); key = strsep(&remainder, "."))
        type = field_find_member_type(type, key);
    const bool is_removable = !remainder && type && field_null_removes_member(type, key, false);
    mem_free(components);
    return is_removable;
}

/* Takes ownership of `value` on success. `type` becomes null if `path` leaves the tables; the reader reports that. */
static bool set_path(const override_context *context, const field_type *type, char *path, cJSON *value) {
    cJSON *parent = context->document->root;
    for (int depth = 0; depth < JSON_MAX_DEPTH; depth++) {
        const char *key = path;
        if (type && type->kind == FIELD_JSON) {
            path = nullptr; /* The keys of an event's `set` contain dots. */
        } else {
            strsep(&path, ".");
        }
        cJSON *child = cJSON_GetObjectItemCaseSensitive(parent, key);
        if (parent && cJSON_IsArray(parent) && !find_entry(context, parent, key, &child)) return false;
        if (!path) {
            if (cJSON_IsNull(value) && type && cJSON_IsObject(parent) && field_null_removes_member(type, key, child)) {
                cJSON_DeleteItemFromObjectCaseSensitive(parent, key);
                json_discard_node(context->document, value);
            } else {
                set_child(parent, child, key, value);
            }
            return true;
        }
        const field_descriptor *field = type ? field_find_descriptor(type, key) : nullptr;
        if (type) type = field_find_member_type(type, key);
        if (cJSON_IsObject(child) || cJSON_IsArray(child)) {
            parent = child;
            continue;
        }
        if (child && !(type && field_type_is_toggle(type)))
            return report_error(context, "%.60s is not an object or a list, so it has no members", key);
        if (cJSON_IsNull(value) && cJSON_IsObject(parent) && is_removable_path(type, path)) {
            json_discard_node(context->document, value); /* Removing a key must not add or enable its section. */
            return true;
        }
        cJSON *container = create_container(field, type);
        set_location(context, container);
        set_child(parent, child, key, container);
        parent = container;
    }
    return report_error(context, "the path has more than %d components", JSON_MAX_DEPTH);
}

cJSON *override_parse_value(const char *text) {
    cJSON *value = lexer_validate_text(text).position ? nullptr : cJSON_Parse(text);
    return value ? value : cJSON_CreateString(text);
}

static void apply_override(const override_context *context, const field_type *root_type) {
    const char *argument = context->document->overrides[context->index], *equals_sign = strchr(argument, '=');
    if (!equals_sign || equals_sign == argument) {
        report_error(context, "expected PATH=VALUE, such as fog.radius=9");
        return;
    }
    if (utf8_get_valid_size(argument, strlen(argument)) < strlen(argument)) {
        report_error(context, "this is not UTF-8 text");
        return;
    }
    cJSON *value = override_parse_value(equals_sign + 1);
    json_mark_override(value, context->index);
    char *path = mem_copy_string(argument);
    path[equals_sign - argument] = '\0';
    if (set_path(context, root_type, path, value)) {
        json_check_duplicate_keys(context->document, value, context->error);
    } else {
        cJSON_Delete(value);
    }
    mem_free(path);
}

void override_apply_value(json_document *document, const field_type *root_type, const cJSON *member, const cJSON *value,
                          error_info *error) {
    const override_context context = {.document = document, .member = member, .error = error};
    char *path = mem_copy_string(member->string);
    cJSON *copy = cJSON_Duplicate(value, true);
    if (!set_path(&context, root_type, path, copy)) cJSON_Delete(copy);
    mem_free(path);
}

void override_apply_all(json_document *document, const field_type *root_type, const char *const *overrides, int count,
                        error_info *error) {
    document->overrides = overrides;
    for (int i = 0; i < count && cJSON_IsObject(document->root) && json_should_continue(document, error); i++)
        apply_override(&(override_context){.document = document, .index = i, .error = error}, root_type);
}
