/* Walks a dotted path through field tables, accumulating the byte offset of its target. */
#include "core/json/patch_reader.h"

#include "core/base/string_util.h"
#include "core/json/unknown_name.h"
#include "core/json/value_reader.h"

#include <string.h>

/* A value in the struct that is being patched. */
typedef struct {
    const field_descriptor *field; /* The last field on the path to it. */
    const field_type *type;
    size_t owner_offset; /* Of the section that has `field`. */
    size_t offset;
} patch_target;

static void add_patch(const patch_reader *patcher, size_t offset, const void *bytes, size_t size) {
    VEC_PUSH(*patcher->patches, (field_patch){offset, size, arena_copy(patcher->reader->arena, bytes, 1, size)});
}

static patch_target get_field_target(patch_target owner, const field_descriptor *field) {
    return (patch_target){field, field->type, owner.offset, owner.offset + field->offset};
}

static bool report_immutable(const field_reader *reader, const cJSON *node) {
    return json_report_error(reader->document, node, reader->error, "an event cannot change this field");
}

/* Moves `target` to its child `key`. Errors are reported at `node`. */
static bool descend_to_child(const patch_reader *patcher, patch_target *target, const char *key, const cJSON *node) {
    const field_reader *reader = patcher->reader;
    if (target->type->kind == FIELD_OBJECT) {
        const field_descriptor *field = field_find_descriptor(target->type, key);
        if (!field) return field_reader_report_unknown_key(reader, target->type, node, key);
        *target = get_field_target(*target, field);
        return true;
    }
    if (!target->field->is_mutable) return report_immutable(reader, node);
    if (target->type->kind != FIELD_MAP)
        return json_report_error(reader->document, node, reader->error,
                                 "an event must replace the entire value of \"%s\"", field_get_key(target->field));
    const mutable_map_layout *map = &patcher->mutable_map;
    const int index = string_find_ignoring_case(map->names, map->count, key);
    if (index < 0)
        return unknown_name_report(reader->document, node, reader->error,
                                   (unknown_name){"name", key, map->names, map->count});
    target->type = target->type->item_type;
    target->offset = target->owner_offset + map->offset + (size_t)index * target->type->size;
    return true;
}

static bool patch_leaf(const patch_reader *patcher, patch_target target, const cJSON *value) {
    char *bytes = arena_alloc(patcher->reader->arena, 1, target.type->size);
    if (!field_reader_read_value(patcher->reader, target.field, target.type, value, bytes)) return false;
    VEC_PUSH(*patcher->patches, (field_patch){target.offset, target.type->size, bytes});
    const json_node_id node_id = field_reader_register_node(patcher->reader, value);
    add_patch(patcher, target.owner_offset + target.field->presence_offset, &(bool){true}, sizeof(bool));
    add_patch(patcher, target.owner_offset + target.field->node_id_offset, &node_id, sizeof node_id);
    return true;
}

static bool patch_member(const patch_reader *patcher, patch_target target, const cJSON *member);

/* An object patches only the fields that it names. */
static bool patch_value(const patch_reader *patcher, patch_target target, const cJSON *value) {
    const field_reader *reader = patcher->reader;
    const field_type *type = target.type;
    if (!target.field->is_mutable) return report_immutable(reader, value);
    if (type->kind != FIELD_OBJECT && type->kind != FIELD_MAP) return patch_leaf(patcher, target, value);
    if (type->accepts_bool && cJSON_IsBool(value))
        return patch_value(patcher, get_field_target(target, type->fields), value);
    if (!cJSON_IsObject(value))
        return value_reader_report_expected(reader, value,
                                            type->accepts_bool ? "true, false or an object" : "an object");
    if (type->accepts_bool) add_patch(patcher, target.offset + type->fields->offset, &(bool){true}, sizeof(bool));
    bool is_valid = true;
    for (const cJSON *member = value->child; member && field_reader_should_continue(reader); member = member->next)
        is_valid &= patch_member(patcher, target, member);
    return is_valid;
}

static bool patch_member(const patch_reader *patcher, patch_target target, const cJSON *member) {
    if (field_is_description(member)) return value_reader_check_string(patcher->reader, member);
    char *remaining_path = arena_copy_string(patcher->reader->arena, member->string);
    while (remaining_path) {
        const char *key = strsep(&remaining_path, ".");
        if (!descend_to_child(patcher, &target, key, member)) return false;
    }
    return patch_value(patcher, target, member);
}

bool patch_reader_read_member(const patch_reader *patcher, const field_type *root_type, const cJSON *member) {
    return patch_member(patcher, (patch_target){.field = &(field_descriptor){}, .type = root_type}, member);
}
