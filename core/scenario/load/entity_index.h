/* A sorted array of the ids of objects, doors and observers, which share one namespace. */
#pragma once

#include "core/scenario/load/load_context.h"

/* The values are hashed into the colors of the ids layer. */
typedef enum { ENTITY_OBJECT, ENTITY_DOOR, ENTITY_OBSERVER } entity_kind;

typedef struct {
    const char *id;
    entity_kind kind;
    int index;         /* In the scenario's list of its kind; -1 if it was omitted because of an error. */
    const cJSON *node; /* Its `id` key if it has one, and otherwise the entity. */
    bool is_explicit;
} named_entity;

/* A zeroed index is empty. The flags suppress "unknown id" errors that would cascade from earlier ones. */
typedef struct {
    VEC(named_entity) entries;
    bool lacks_door_ids, lacks_object_ids;
    bool lacks_numbered_ids; /* Such as "pot#3". */
} entity_index;

/* Returns "`name`#`number`" in `arena`. */
const char *entity_make_numbered_id(mem_arena *arena, const char *name, int number);

/* Records an entity that is omitted because of an error, so that references to it are not reported. `id` may be null.
 */
void entity_index_add_omitted(entity_index *index, entity_kind kind, const char *id, const cJSON *id_node);

/* Adds the loaded entities, sorts the index, and reports duplicate ids. */
void entity_index_build(const load_context *context, const scenario_object_list *objects,
                        const scenario_door_list *doors, const scenario_observer_list *observers, entity_index *index);

/* Returns the entity with `id` in a built index, or null. */
const named_entity *entity_index_search(const entity_index *index, const char *id);
/* Looks up the string node `name` in a built index, and sets `*out` to the entity's index in its list. */
bool entity_index_find(const load_context *context, const entity_index *index, json_node_id name, entity_kind kind,
                       int *out);
/* As entity_index_find for an object that must be breakable. It sets `*out` to the index among the breakables. */
bool entity_index_find_breakable(const load_context *context, const entity_index *index,
                                 const scenario_object_list *objects, json_node_id name, int *out);
