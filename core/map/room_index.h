/* A lookup table from cells to rooms. */
#pragma once

#include "core/map/map_grid.h"

typedef struct {
    cell_rect bounds;
    uint16_t *room_numbers; /* Row-major: 1 + the room index, or 0. Release it with mem_free. */
} room_index;

/* `room_count` is at most 65,535. A cell in several rooms belongs to the first. */
room_index room_index_build(cell_rect bounds, const cell_rect *rooms, int room_count);

/* Returns -1 if no room contains `cell`. */
static inline int room_index_find_room(const room_index *index, grid_cell cell) {
    return rect_contains_cell(index->bounds, cell) ? index->room_numbers[rect_get_cell_index(index->bounds, cell)] - 1
                                                   : -1;
}
