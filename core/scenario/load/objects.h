/* Instantiates the scenario's objects: those that are listed, scattered, or placed by the legend. */
#pragma once

#include "core/scenario/load/entity_index.h"
#include "core/scenario/load/loaded_map.h"
#include "core/scenario/load/prefab_flattener.h"

typedef struct {
    prefab_flattener *flattener;
    const scenario_spec *spec;
    const loaded_map *map;
    entity_index *entities; /* Receives the objects that are omitted because of an error. */
    scenario_object_list *objects;
    scenario_breakable_list *breakables;
} object_builder;

/* `is_valid` has an entry for each of `spec->objects`, followed by one for each of `map->placements`. */
void objects_build_all(const object_builder *builder, const bool *is_valid);
