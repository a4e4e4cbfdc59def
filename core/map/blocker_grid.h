/* A copy-on-write map whose floor cells become walls while doors or objects, which may overlap, stand in them. */
#pragma once

#include "core/base/change_tracker.h"
#include "core/map/map_grid.h"

typedef struct {
    map_grid map; /* The walls of the base map, and every cell that has a blocker. */
    const uint8_t *base_walls;
    uint8_t *walls;         /* Null until the first blocker is added. */
    int *blocker_counts;    /* Likewise. */
    change_tracker tracker; /* The writes to `walls`. */
} blocker_grid;

/* `base` must outlive the grid. */
static inline blocker_grid blocker_grid_create(const map_grid *base) {
    return (blocker_grid){.map = *base, .base_walls = base->walls};
}

[[nodiscard]] blocker_grid blocker_grid_clone(const blocker_grid *grid);
void blocker_grid_free(blocker_grid *grid);
/* Adds `delta`, 1 or -1, to the blocker count of each of `cells`, which lie inside the map. */
void blocker_grid_adjust_count(blocker_grid *grid, cell_rect cells, int delta);
