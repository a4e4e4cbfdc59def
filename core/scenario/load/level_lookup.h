/* Finds the objects of `map.file` that a scenario refers to by name, id, class or layer. */
#pragma once

#include "core/scenario/load/loaded_map.h"

typedef struct {
    const load_context *context;
    const loaded_map *map;
    json_node_id node_id; /* Errors are reported here. */
} level_lookup;

/* Valid objects, in the order of the level. The scenario's arena owns the array. */
typedef struct {
    const level_object **items;
    int count;
} level_object_group;

/* `predicate` completes a sentence whose subject is `object`. Returns false. */
bool level_lookup_report_error(const level_lookup *lookup, const level_object *object, const char *predicate);

/* Returns the one object that `name` refers to, preferring a polyline; or null on an error. */
const level_object *level_lookup_find_path(const level_lookup *lookup, const char *name);
/* Finds every object that `name` refers to, preferring those that are not polylines. */
[[nodiscard]] bool level_lookup_find_areas(const level_lookup *lookup, const char *name, level_object_group *out);
/* Finds the objects of the layers or classes `names`. */
[[nodiscard]] bool level_lookup_find_members(const level_lookup *lookup, level_string_list names,
                                             level_object_group *out);
/* Finds the objects for which level_object_find_entity_class finds one of `classes`. */
[[nodiscard]] bool level_lookup_find_entities(const level_lookup *lookup, level_string_list classes,
                                              level_object_group *out);

/* Returns "NAME:ID", which refers to `object` alone. */
const char *level_lookup_make_reference(mem_arena *arena, const level_object *object);
