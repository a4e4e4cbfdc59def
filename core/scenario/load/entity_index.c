/* Construction of the entity index, and binary search in it. */
#include "core/scenario/load/entity_index.h"

#include <stdio.h>
#include <string.h>

const char *entity_make_numbered_id(mem_arena *arena, const char *name, int number) {
    const size_t size = strlen(name) + sizeof "#2147483647";
    char *id = ARENA_NEW(arena, char, size);
    snprintf(id, size, "%s#%d", name, number);
    return id;
}

void entity_index_add_omitted(entity_index *index, entity_kind kind, const char *id, const cJSON *id_node) {
    index->lacks_numbered_ids = true;
    if (id && id_node) VEC_PUSH(index->entries, (named_entity){id, kind, -1, id_node, true});
}

static int compare_entities(const void *first_item, const void *second_item) {
    const named_entity *first = first_item, *second = second_item;
    const int order = strcmp(first->id, second->id);
    if (order != 0) return order;
    return THREE_WAY_COMPARE(json_get_source_location(first->node), json_get_source_location(second->node));
}

/* `entity` is a scenario_object, a scenario_door or a scenario_observer. */
#define MAKE_ENTRY(context, entity, kind, index) \
    ((named_entity){ \
        (entity).id, kind, index, \
        load_get_node(context, (entity).spec->has.id ? (entity).spec->node_ids.id : (entity).spec->node_id), \
        (entity).spec->has.id})

void entity_index_build(const load_context *context, const scenario_object_list *objects,
                        const scenario_door_list *doors, const scenario_observer_list *observers, entity_index *index) {
    for (int i = 0; i < objects->count; i++)
        VEC_PUSH(index->entries, MAKE_ENTRY(context, objects->items[i], ENTITY_OBJECT, i));
    for (int i = 0; i < doors->count; i++)
        VEC_PUSH(index->entries, MAKE_ENTRY(context, doors->items[i], ENTITY_DOOR, i));
    for (int i = 0; i < observers->count; i++)
        VEC_PUSH(index->entries, MAKE_ENTRY(context, observers->items[i], ENTITY_OBSERVER, i));
    VEC_SORT(index->entries, compare_entities);
    for (int i = 1; i < index->entries.count && load_should_continue(context); i++) {
        const named_entity *first = &index->entries.items[i - 1], *second = &index->entries.items[i];
        if (strcmp(first->id, second->id) != 0) continue;
        const named_entity *duplicate = second->is_explicit || !first->is_explicit ? second : first;
        LOAD_FAIL_AT_NODE(context, duplicate->node, "repeated id \"%.60s\"; ids must be unique", first->id);
    }
}

static int compare_id_with_entity(const void *id, const void *entity) {
    return strcmp(id, ((const named_entity *)entity)->id);
}

const named_entity *entity_index_search(const entity_index *index, const char *id) {
    if (index->entries.count == 0) return nullptr;
    return bsearch(id, index->entries.items, (size_t)index->entries.count, sizeof(named_entity),
                   compare_id_with_entity);
}

static bool report_unknown_id(const load_context *context, const entity_index *index, json_node_id name,
                              entity_kind kind) {
    VEC(const char *) ids = {};
    for (int i = 0; i < index->entries.count; i++) {
        const named_entity *entity = &index->entries.items[i];
        const bool is_duplicate = ids.count > 0 && strcmp(ids.items[ids.count - 1], entity->id) == 0;
        if (entity->kind == kind && !is_duplicate) VEC_PUSH(ids, entity->id);
    }
    const char *category = kind == ENTITY_DOOR ? "door" : "target";
    load_report_unknown_name(context, name,
                             (unknown_name){category, load_get_string(context, name), ids.items, ids.count});
    mem_free(ids.items);
    return false;
}

bool entity_index_find(const load_context *context, const entity_index *index, json_node_id name, entity_kind kind,
                       int *out) {
    const char *id = load_get_string(context, name);
    const named_entity *entity = entity_index_search(index, id);
    if (entity && entity->kind == kind) {
        *out = entity->index;
        return entity->index >= 0;
    }
    const bool lacks_ids = kind == ENTITY_DOOR ? index->lacks_door_ids : index->lacks_object_ids;
    if (lacks_ids || (index->lacks_numbered_ids && strchr(id, '#'))) return false;
    return report_unknown_id(context, index, name, kind);
}

bool entity_index_find_breakable(const load_context *context, const entity_index *index,
                                 const scenario_object_list *objects, json_node_id name, int *out) {
    int object = -1;
    if (!entity_index_find(context, index, name, ENTITY_OBJECT, &object)) return false;
    *out = objects->items[object].breakable;
    if (*out >= 0) return true;
    return LOAD_FAIL(context, name, "\"%.60s\" cannot break; give it \"breakable\": true", objects->items[object].id);
}
