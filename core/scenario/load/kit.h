/* Maps that are built from a kit: legend entries whose models replace the built-in walls and floor. */
#pragma once

#include "core/scenario/load/loaded_map.h"
#include "core/scenario/load/prefab_flattener.h"

/* Returns what the cells of the legend entry `entry` are, or TERRAIN_NONE if it places an object or only a ground. */
terrain_kind kit_get_terrain_kind(const object_spec *entry);

/* Returns true if the model of `entry` replaces the built-in wall or floor. */
static inline bool kit_is_tile(const object_spec *entry) {
    const bool has_pieces = entry->shape || entry->model || entry->faces.count > 0 || entry->corners.count > 0;
    return has_pieces && kit_get_terrain_kind(entry) != TERRAIN_NONE;
}

/* Returns true if the legend entry `entry` has a key that describes a model or an object, and not only its cell. */
bool kit_has_object_keys(const load_context *context, const object_spec *entry);
/* Checks the keys and the shapes of a legend entry that has a terrain kind, or a key that needs one. */
bool kit_validate_entry(const load_context *context, shape_library *library, const object_spec *entry);

/* Builds the tiles of `map`, whose legend is valid, and completes `terrain->kit`. It may set the default wall height.
 */
void kit_build_tiles(prefab_flattener *flattener, const loaded_map *map, scene_terrain *terrain);
