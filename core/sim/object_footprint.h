/* The cells that an object occupies under the fog, which change when it moves or breaks. */
#pragma once

#include "core/scenario/scenario.h"
#include "core/scene/footprint.h"

typedef struct {
    bool is_moved;
    cell_rect cells; /* Those under its bounds, within the map. */
    grid_cell anchor_cell;
    rect_list own_cells;     /* It is visible whenever one of these is. */
    rect_list blocked_cells; /* Where it blocks sight. The rectangles may overlap. */
} object_footprint;

static inline rect_list object_footprint_make_rect_list(const footprint_rect_list *rects) {
    return (rect_list){.items = rects->items, .count = rects->count};
}

object_footprint object_footprint_get_initial(const loaded_scenario *scenario, int object);
/* Returns the footprint of `object` in its current state. The result may point into `builder`, whose `clip` is the
 * map's bounds. */
object_footprint object_footprint_compute(const loaded_scenario *scenario, const shatter_world *world, int object,
                                          footprint_builder *builder);
bool object_footprints_block_same_cells(const object_footprint *first, const object_footprint *second);

/* Returns the transform from the initial pose of `object` to its current one. */
affine_transform object_compute_motion(const loaded_scenario *scenario, const shatter_world *world, int object);
