/* A recursive merge that is guided by the field tables, with a sorted index of each inherited object. */
#include "core/json/merge.h"

#include "core/base/string_util.h"
#include "core/json/field_reader.h"

typedef struct {
    const char *key; /* It is the first member, for string_compare_indirect. */
    cJSON *node;     /* Null once it has been overridden. */
} inherited_member;

typedef VEC(inherited_member) member_index;

static member_index index_members(const cJSON *object) {
    member_index index = {};
    for (cJSON *member = object->child; member; member = member->next)
        VEC_PUSH(index, (inherited_member){member->string, member});
    VEC_SORT(index, string_compare_indirect);
    return index;
}

/* Returns the member `key`, or null, and removes it from `index`. */
static cJSON *take_member(const member_index *index, const char *key) {
    if (index->count == 0) return nullptr;
    inherited_member *found = bsearch(&key, index->items, (size_t)index->count, sizeof *found, string_compare_indirect);
    if (!found) return nullptr;
    cJSON *node = found->node;
    found->node = nullptr;
    return node;
}

/* Moves the members of `patch` into `target`, and discards `patch`. */
static void merge_objects(json_document *document, cJSON *target, cJSON *patch, const field_type *type) {
    const member_index index = index_members(target);
    json_copy_location(target, patch);
    while (patch->child) {
        cJSON *member = cJSON_DetachItemViaPointer(patch, patch->child);
        cJSON *inherited = take_member(&index, member->string);
        const field_type *member_type = field_find_member_type(type, member->string);
        if (cJSON_IsObject(member) && member_type && field_type_has_members(member_type)) {
            cJSON *object = cJSON_IsObject(inherited) ? inherited : cJSON_AddObjectToObject(target, member->string);
            merge_objects(document, object, member, member_type);
            if (object == inherited) continue;
        } else if (cJSON_IsNull(member) && field_null_removes_member(type, member->string, inherited)) {
            json_discard_node(document, member);
        } else {
            cJSON_AddItemToArray(target, member); /* This preserves its key. */
        }
        if (inherited) json_discard_node(document, cJSON_DetachItemViaPointer(target, inherited));
    }
    mem_free(index.items);
    json_discard_node(document, patch);
}

void json_merge_base(json_document *document, const field_type *root_type) {
    cJSON *patch = document->root;
    document->root = document->base->root;
    document->base->root = nullptr;
    merge_objects(document, document->root, patch, root_type);
}
