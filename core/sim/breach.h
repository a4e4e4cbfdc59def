/* Finds the cells in which a damaged object still blocks sight. */
#pragma once

#include "core/sim/object_footprint.h"

/* Sets `builder->rects` to the cells of `intact->blocked_cells` that have no breach. `intact` is the footprint that
 * `breakable` would have at `pose` without damage, and may point into `builder`. */
void breach_find_blocked_cells(const shatter_world *world, int breakable, physics_pose pose,
                               const object_footprint *intact, footprint_builder *builder);
