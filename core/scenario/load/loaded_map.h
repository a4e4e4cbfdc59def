/* The result of the map stage, as later stages read it. */
#pragma once

#include "core/import/level/level.h"
#include "core/scenario/load/load_context.h"

constexpr int MAX_OBJECTS_AND_PARTS = 100'000;

/* An instance of an entry of `map.legend` or `map.entities`. */
typedef struct {
    const object_spec *spec;
    ground_point position;
    double yaw;     /* Degrees, added to that of `spec`. */
    const char *id; /* Null for the default. */
} map_placement;

typedef struct {
    bool is_preview; /* The scenario stands in for a level file that was given alone. */
    bool skips_art;
} map_import_options;

typedef struct {
    const map_spec *spec;
    const map_grid *grid; /* Null on open ground, which is also assumed if the cells are invalid. */
    map_grid walk_grid;   /* `*grid` with the obstacles as walls, unless that is null. */
    imported_level level; /* From `map.file`; zero without one. */
    VEC(map_placement) placements;
    int wall_cell_count;
    bool are_cells_valid, are_rooms_valid;
} loaded_map;

/* Returns null on open ground. */
static inline const map_grid *loaded_map_get_walk_grid(const loaded_map *map) {
    return map->grid ? &map->walk_grid : nullptr;
}

/* Returns "the map of 43 x 28", followed by the origin if that is not [0, 0]. `map->grid` must not be null. */
static inline string_buffer loaded_map_describe_bounds(const loaded_map *map) {
    const cell_rect bounds = map->grid->bounds;
    string_buffer description = string_buffer_format("the map of %d x %d", bounds.width, bounds.height);
    if (bounds.x || bounds.z) string_buffer_append(&description, " ", "from [%d, %d]", bounds.x, bounds.z);
    return description;
}

/* Returns true if `cells` is not empty and lies inside `map->grid`, which must not be null. */
static inline bool loaded_map_contains_rect(const loaded_map *map, cell_rect cells) {
    const cell_rect overlap = rect_intersect(cells, map->grid->bounds);
    return overlap.width > 0 && overlap.width == cells.width && overlap.height == cells.height;
}
