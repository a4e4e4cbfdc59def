/* Imports `map.file`: passes the keys of `map` to the level reader, and gives it access to files and images. */
#pragma once

#include "core/scenario/load/loaded_map.h"

/* Sets `map->level`, `terrain->map` and `terrain->art`. Returns false on an error. */
[[nodiscard]] bool map_import_file(const load_context *context, map_import_options options, loaded_map *map,
                                   scene_terrain *terrain);
