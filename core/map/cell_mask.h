/* Writes to a mask: an array with one byte for each cell of a rectangle, row by row. */
#pragma once

#include "core/math/geometry.h"

#include <stdint.h>
#include <string.h>

/* Sets `mask`, which covers `bounds`, to 1 for each of `cells` that lies within it. */
static inline void cell_mask_fill_rect(uint8_t *mask, cell_rect bounds, cell_rect cells) {
    const cell_rect clipped = rect_intersect(cells, bounds);
    if (rect_get_area(clipped) == 0) return;
    for (int z = clipped.z; z < clipped.z + clipped.height; z++)
        memset(&mask[rect_get_cell_index(bounds, (grid_cell){clipped.x, z})], 1, (size_t)clipped.width);
}
