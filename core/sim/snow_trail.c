/* A bounded queue of footprints. */
#include "core/sim/snow_trail.h"

#include "core/math/scalar.h"

#include <string.h>

static constexpr double MIN_DEPTH = 0.01;
/* This many footprints at the old end of a full trail fade out, so that none vanishes abruptly. */
static constexpr int FADING_COUNT = 32;

void snow_trail_add_footprint(snow_trail *trail, snow_footprint footprint) {
    if (footprint.depth < MIN_DEPTH) return;
    if (trail->count == FRAME_MAX_FOOTPRINTS) {
        trail->count--;
        memmove(trail->items, trail->items + 1, (size_t)trail->count * sizeof *trail->items);
    }
    VEC_PUSH(*trail, footprint);
}

void snow_trail_fill(snow_trail *trail, double fill_depth, double snow_cover) {
    int kept_count = 0;
    for (int i = 0; i < trail->count; i++) {
        snow_footprint footprint = trail->items[i];
        footprint.depth = MIN(footprint.depth - fill_depth, snow_cover);
        if (footprint.depth < MIN_DEPTH) continue;
        trail->items[kept_count] = footprint;
        kept_count++;
    }
    trail->count = kept_count;
}

frame_footprint snow_trail_make_frame_footprint(const snow_trail *trail, int index, double snow_cover) {
    const snow_footprint *footprint = &trail->items[index];
    const int remaining_count = FRAME_MAX_FOOTPRINTS - trail->count + index + 1; /* Steps until it is dropped. */
    const double fade = MIN(1.0, (double)remaining_count / FADING_COUNT);
    const double yaw = footprint->facing / DEGREES_PER_RADIAN;
    return (frame_footprint){{{(float)footprint->position.x, (float)footprint->position.z}},
                             {{(float)scalar_cos(yaw), (float)-scalar_sin(yaw)}},
                             (float)footprint->length,
                             (float)(fade * footprint->depth / snow_cover),
                             footprint->is_left};
}
