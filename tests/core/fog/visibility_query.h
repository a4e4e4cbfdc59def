/* Reads one cell of a visibility_mask. */
#pragma once

#include "core/fog/visibility.h"

static inline bool visibility_mask_contains_cell(const visibility_mask *mask, grid_cell cell) {
    if (!rect_contains_cell(mask->bounds, cell)) return false;
    const int index = rect_get_cell_index(mask->bounds, cell);
    return mask->blocks[index / VISIBILITY_BLOCK_LENGTH] >> index % VISIBILITY_BLOCK_LENGTH & 1;
}
