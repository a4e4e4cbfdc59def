/* Recursive descent over objects, lists and maps, guided by their field tables. */
#include "core/json/field_reader.h"

#include "core/base/suggestion.h"
#include "core/json/unknown_name.h"
#include "core/json/value_reader.h"

#include <string.h>
#include <strings.h>

/* Each object occupies a complete struct however few keys it has, so their number is limited. */
static constexpr int MAX_OBJECTS_PER_LIST = 100'000;
static constexpr int MAX_OBJECTS_IN_ALL_LISTS = 500'000;

typedef FIELD_LIST_OF(void) untyped_list;

typedef struct {
    FIELD_HEADER_MEMBERS
} section_header;

/* The header is written member by member, because a section's first field may lie in its padding. */
#define WRITE_HEADER(section, member, value) \
    memcpy((section) + offsetof(section_header, member), &(typeof((section_header){}.member)){value}, \
           sizeof(typeof((section_header){}.member)))

static bool type_has_field(const field_type *type, const field_descriptor *field) {
    return !field->role_mask || (field->role_mask & type->role);
}

const field_descriptor *field_find_descriptor(const field_type *type, const char *key) {
    for (const field_descriptor *field = type->fields; field && field->key; field++)
        if (type_has_field(type, field) && strcmp(field_get_key(field), key) == 0) return field;
    return nullptr;
}

const field_type *field_find_member_type(const field_type *type, const char *key) {
    const field_descriptor *field = field_find_descriptor(type, key);
    return field ? field->type : type->item_type;
}

bool field_null_removes_member(const field_type *type, const char *key, bool is_present) {
    const field_descriptor *field = field_find_descriptor(type, key);
    if (field) return !field->type->null_is_infinite && field->type->kind != FIELD_JSON;
    return field_type_has_members(type) && (is_present || strcmp(key, "description") == 0);
}

bool field_reader_report_unknown_key(const field_reader *reader, const field_type *type, const cJSON *node,
                                     const char *key) {
    VEC(const char *) keys = {};
    for (const field_descriptor *field = type->fields; field->key; field++)
        if (type_has_field(type, field)) VEC_PUSH(keys, field_get_key(field));
    VEC_PUSH(keys, "description");
    unknown_name_report(reader->document, node, reader->error, (unknown_name){"key", key, keys.items, keys.count});
    mem_free(keys.items);
    return false;
}

bool field_is_description(const cJSON *member) {
    return strcmp(member->string, "description") == 0;
}

json_node_id field_reader_register_node(const field_reader *reader, const cJSON *node) {
    if (!reader->nodes) return 0;
    VEC_PUSH(*reader->nodes, node);
    return reader->nodes->count;
}

/* Returns a struct of the object type `type` in which every field has its default value. */
static const char *get_default_struct(field_reader *reader, const field_type *type) {
    for (int i = 0; i < reader->default_values.count; i++)
        if (reader->default_values.items[i].type == type) return reader->default_values.items[i].value;
    char *defaults = arena_alloc(reader->arena, 1, type->size);
    for (const field_descriptor *field = type->fields; field->key; field++) {
        if (field->type->kind == FIELD_OBJECT)
            memcpy(defaults + field->offset, get_default_struct(reader, field->type), field->type->size);
        if (!field->default_json) continue;
        cJSON *default_node = cJSON_Parse(field->default_json);
        (void)field_reader_read_value(reader, field, field->type, default_node, defaults + field->offset);
        cJSON_Delete(default_node);
    }
    VEC_PUSH(reader->default_values, (field_default_value){type, defaults});
    return defaults;
}

/* Marks `field` of `section` as read from `node`, or as absent if `node` is null. */
static void set_field_source(const field_reader *reader, char *section, const field_descriptor *field,
                             const cJSON *node) {
    const json_node_id id = node ? field_reader_register_node(reader, node) : 0;
    *(bool *)(section + field->presence_offset) = node != nullptr;
    memcpy(section + field->node_id_offset, &id, sizeof id);
}

/* Returns the field of which `key` is probably a misspelling, unless `object` also has that field. */
static const field_descriptor *find_intended_field(const field_type *type, const cJSON *object, const char *key) {
    name_suggestion suggestion = {.input = key};
    for (const field_descriptor *field = type->fields; field->key; field++)
        if (type_has_field(type, field)) suggestion_add_candidate(&suggestion, field_get_key(field));
    if (!suggestion.best_match || cJSON_GetObjectItemCaseSensitive(object, suggestion.best_match)) return nullptr;
    return field_find_descriptor(type, suggestion.best_match);
}

static void read_member(field_reader *reader, const field_type *type, const cJSON *object, const cJSON *member,
                        char *section) {
    const field_descriptor *field = field_find_descriptor(type, member->string);
    if (!field) {
        field_reader_report_unknown_key(reader, type, member, member->string);
        if (field_reader_should_continue(reader)) field = find_intended_field(type, object, member->string);
    }
    if (field && field_reader_read_value(reader, field, field->type, member, section + field->offset)) {
        set_field_source(reader, section, field, member);
        return;
    }
    diagnostics_mark_invalid_field(reader->document->diagnostics, object,
                                   field ? field_get_key(field) : member->string);
    if (!field || field->type->kind == FIELD_OBJECT) return;
    memcpy(section + field->offset, get_default_struct(reader, type) + field->offset, field->type->size);
    set_field_source(reader, section, field, nullptr);
}

static void check_required_fields(const field_reader *reader, const field_type *type, const cJSON *object,
                                  const char *section) {
    diagnostic_log *log = reader->document->diagnostics;
    for (const field_descriptor *field = type->fields; field->key; field++) {
        if (!field->is_required || !type_has_field(type, field) || section[field->presence_offset]) continue;
        const char *key = field_get_key(field);
        if (!diagnostics_has_invalid_field(log, object, key))
            json_report_error(reader->document, object, reader->error, "\"%s\" is missing. %s", key, field->help);
        diagnostics_mark_invalid_field(log, object, key);
    }
}

static bool read_object(field_reader *reader, const field_type *type, const cJSON *node, char *section) {
    memcpy(section, get_default_struct(reader, type), type->size);
    WRITE_HEADER(section, node_id, field_reader_register_node(reader, node));
    WRITE_HEADER(section, is_present, true);
    if (type->accepts_bool && cJSON_IsBool(node))
        return field_reader_read_value(reader, type->fields, type->fields->type, node, section + type->fields->offset);
    if (!cJSON_IsObject(node)) {
        value_reader_report_expected_syntax(reader, node, type,
                                            type->accepts_bool ? "true, false or an object" : "an object");
        diagnostics_mark_invalid_field(reader->document->diagnostics, node, nullptr);
        return true;
    }
    for (const cJSON *member = node->child; member && field_reader_should_continue(reader); member = member->next) {
        if (field_is_description(member)) {
            value_reader_check_string(reader, member);
        } else {
            read_member(reader, type, node, member, section);
        }
    }
    check_required_fields(reader, type, node, section);
    return true;
}

/* Adds the `count` objects of `list` to the reader's total, and returns true if both are within their limits. */
static bool count_list_objects(field_reader *reader, const cJSON *list, int count) {
    if (count > MAX_OBJECTS_PER_LIST)
        return json_report_error(reader->document, list, reader->error, "%d entries are over the limit of 100,000",
                                 count);
    if (reader->list_object_count > MAX_OBJECTS_IN_ALL_LISTS) return false;
    reader->list_object_count += count;
    if (reader->list_object_count <= MAX_OBJECTS_IN_ALL_LISTS) return true;
    return json_report_error(reader->document, list, reader->error,
                             "this takes the entries of all lists over the limit of 500,000");
}

static bool read_items(field_reader *reader, const field_descriptor *field, const field_type *type, const cJSON *node,
                       void *out) {
    const bool is_map = type->kind == FIELD_MAP, has_objects = type->item_type->kind == FIELD_OBJECT;
    if (is_map ? !cJSON_IsObject(node) : !cJSON_IsArray(node))
        return value_reader_report_expected_syntax(reader, node, type, type->syntax);
    const int count = cJSON_GetArraySize(node);
    if (has_objects && !count_list_objects(reader, node, count)) return false;
    char *items = arena_alloc(reader->arena, (size_t)count, type->item_type->size);
    untyped_list list = {items, 0};
    bool is_valid = true;
    for (const cJSON *child = node->child; child && field_reader_should_continue(reader); child = child->next) {
        if (is_map && field_is_description(child) && cJSON_IsString(child)) continue;
        char *item = items + (size_t)list.count * type->item_type->size;
        list.count++;
        is_valid &= field_reader_read_value(reader, field, type->item_type, child, item);
        if (is_map && has_objects) WRITE_HEADER(item, map_key, arena_copy_string(reader->arena, child->string));
    }
    memcpy(out, &list, sizeof list);
    return is_valid;
}

bool field_matches_keyword(const field_type *type, const cJSON *node) {
    return type->keyword && cJSON_IsString(node) && strcasecmp(node->valuestring, type->keyword) == 0;
}

static bool check_name_list(const field_reader *reader, const cJSON *list) {
    bool is_valid = true;
    for (const cJSON *item = list->child; item && field_reader_should_continue(reader); item = item->next)
        is_valid &= value_reader_check_string(reader, item);
    return is_valid;
}

bool field_reader_read_value(field_reader *reader, const field_descriptor *field, const field_type *type,
                             const cJSON *node, void *out) {
    if (field_matches_keyword(type, node) || (type->name_description && cJSON_IsString(node))) return true;
    if (type->accepts_name_list && cJSON_IsArray(node) && cJSON_IsString(node->child))
        return check_name_list(reader, node);
    if (type->object_type && cJSON_IsObject(node))
        return read_object(reader, type->object_type, node, (char *)out + type->object_offset);
    switch (type->kind) {
    case FIELD_OBJECT: return read_object(reader, type, node, out);
    case FIELD_LIST:
    case FIELD_MAP: return read_items(reader, field, type, node, out);
    default: return value_reader_read_leaf(reader, field, type, node, out);
    }
}

void field_reader_read_document(field_reader *reader, const field_type *type, void *out) {
    read_object(reader, type, reader->document->root, out);
}

void field_reader_free(field_reader *reader) {
    mem_free(reader->default_values.items);
}
