/* A grid of wall and floor cells. */
#pragma once

#include "core/math/geometry.h"

#include <stdint.h>

constexpr int MAP_MAX_DIMENSION = 4096;

typedef struct {
    cell_rect bounds;
    const uint8_t *walls; /* Row-major over `bounds`: 1 wall, 0 floor. */
} map_grid;

/* The four orthogonal offsets, in the order that route search tries them, and then the four diagonals. */
extern const grid_cell map_neighbor_offsets[8];

/* Cells outside the map count as walls. */
static inline bool map_is_wall(const map_grid *map, grid_cell cell) {
    return !rect_contains_cell(map->bounds, cell) || map->walls[rect_get_cell_index(map->bounds, cell)];
}

static inline grid_cell cell_add(grid_cell cell, grid_cell offset) {
    return (grid_cell){cell.x + offset.x, cell.z + offset.z};
}

/* Sets `reachable_mask`, a zeroed array over the map, to 1 for the floor cells that are 4-connected to `start`. Returns
 * their count. */
int map_flood_fill(const map_grid *map, grid_cell start, uint8_t *reachable_mask);

/* Moves `position` from a wall to the nearest floor. Returns false if there is none within `max_distance`, which must
 * be less than half a cell. */
bool map_resolve_penetration(const map_grid *map, ground_point *position, double max_distance);
