/* Exact field of view on a grid. docs/systems.md states the rules. */
#pragma once

#include "core/base/memory.h"
#include "core/map/map_grid.h"

constexpr int VISIBILITY_MAX_RADIUS = 256;
constexpr int VISIBILITY_BLOCK_LENGTH = 8; /* The cells of a row that share a byte of a visibility_mask. */

typedef struct visibility_scratch visibility_scratch;

/* One bit for each cell, with the lowest x in the least significant bit. A cell outside the map has 0. */
typedef struct {
    /* Its distance from the map's first column and its width are multiples of VISIBILITY_BLOCK_LENGTH. The mask depends
     * on no wall that is more than one cell outside it. */
    cell_rect bounds;
    const uint8_t *blocks; /* Row-major. */
} visibility_mask;

static inline int visibility_mask_get_block_count(const visibility_mask *mask) {
    return rect_get_area(mask->bounds) / VISIBILITY_BLOCK_LENGTH;
}

[[nodiscard]] visibility_scratch *visibility_create_scratch(void);
void visibility_destroy_scratch(visibility_scratch *scratch);

/* Returns every visible cell whose center is within `radius` of `viewer`, and some beyond it. The viewer's own cell
 * counts as floor. The result is valid until the next use of `scratch`. */
visibility_mask visibility_compute_mask(visibility_scratch *scratch, const map_grid *map, ground_point viewer,
                                        double radius);
