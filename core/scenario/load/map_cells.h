/* The sources of a map's cells, other than a file. Each sets `terrain->map` and `terrain->cell_grounds`, and returns
 * false on an error. */
#pragma once

#include "core/scenario/load/loaded_map.h"

/* Parses `map.rows` with `map.legend`, and fills `map->placements`. */
[[nodiscard]] bool map_cells_parse_rows(const load_context *context, loaded_map *map, scene_terrain *terrain);
/* Runs the dungeon generator for `map.generate`, and sets `spec->rooms`. */
[[nodiscard]] bool map_cells_generate(const load_context *context, uint64_t seed, map_spec *spec,
                                      scene_terrain *terrain);
/* Gives the cells of an imported or generated map the ground and the kit tiles of # and . */
bool map_cells_apply_legend(const load_context *context, const loaded_map *map, scene_terrain *terrain);
