/* The static terrain: walls, ground types and named markers. */
#pragma once

#include "core/map/map_grid.h"
#include "core/scene/model.h"
#include "core/scene/tile_art.h"

typedef enum {
    GROUND_NONE,
    GROUND_DEFAULT, /* Resolved from the stage during loading. */
    GROUND_FLAGSTONE,
    GROUND_COBBLE,
    GROUND_PLANKS,
    GROUND_GRASS,
    GROUND_DIRT,
    GROUND_SAND,
    GROUND_COUNT
} scene_ground;

typedef struct {
    const char *name; /* UTF-8 */
    ground_point position;
} scene_marker;

constexpr int KIT_MAX_TILES = UINT8_MAX;

/* The models that replace a built-in wall or floor. Each may be empty, and a floor has only `center`. */
typedef struct {
    scene_model center; /* At the center of the cell. */
    scene_model face;   /* At the middle of each side that borders on floor, with +z toward that floor. */
    scene_model corner; /* At the +x end of a face, where the wall turns. */
} kit_tile;

/* It is zero if the map has no kit. */
typedef struct {
    const kit_tile *tiles;
    int tile_count;
    const uint8_t *wall_tiles, *floor_tiles; /* For each cell of the map: 1 + an index into `tiles`, or 0. */
    const grid_cell *cells;                  /* Those that can have a piece. */
    int cell_count;
} terrain_kit;

typedef struct {
    bool has_map;
    map_grid map;                /* If `has_map` is false: no walls, over the extent of the fog, which may be empty. */
    const uint8_t *cell_grounds; /* If `has_map`: a scene_ground for each cell. */
    scene_ground ground;         /* Otherwise: the type of the infinite ground plane. */
    float wall_height;
    const scene_marker *markers;
    int marker_count;
    const image_buffer *texture_images[TEXTURE_COUNT]; /* Replaces each procedural texture, unless null. */
    terrain_kit kit;
    bool has_plan_style; /* The top view draws the ground and the walls as a plan. */
    const tile_art *art; /* Over `map`, on the built-in ground and walls. May be null. */
} scene_terrain;

/* Returns the tile of `cell` in `tile_grid`, which is one of the kit's; or null if it has none. */
static inline const kit_tile *terrain_find_kit_tile(const scene_terrain *terrain, const uint8_t *tile_grid,
                                                    grid_cell cell) {
    if (!tile_grid || !rect_contains_cell(terrain->map.bounds, cell)) return nullptr;
    const int number = tile_grid[rect_get_cell_index(terrain->map.bounds, cell)];
    return number > 0 ? &terrain->kit.tiles[number - 1] : nullptr;
}

/* Returns true if `cell` of the map has a floor to stand on: the built-in ground, or the kit tile that replaces it. */
static inline bool terrain_has_floor(const scene_terrain *terrain, grid_cell cell) {
    return terrain->cell_grounds[rect_get_cell_index(terrain->map.bounds, cell)] != GROUND_NONE ||
           terrain_find_kit_tile(terrain, terrain->kit.floor_tiles, cell);
}
