/* The footprints that the hero has left in snow. */
#pragma once

#include "core/base/memory.h"
#include "core/frame/frame.h"

typedef struct {
    ground_point position;
    double facing; /* Degrees. */
    double length; /* Meters. */
    double depth;  /* In units of snow cover, which it never exceeds. */
    bool is_left;
} snow_footprint;

/* Oldest first, and at most FRAME_MAX_FOOTPRINTS. A zeroed one is empty. */
typedef VEC(snow_footprint) snow_trail;

/* Drops the oldest footprint if `trail` is full. */
void snow_trail_add_footprint(snow_trail *trail, snow_footprint footprint);
/* Reduces each depth by `fill_depth` and limits it to `snow_cover`, and removes the footprints that this levels. */
void snow_trail_fill(snow_trail *trail, double fill_depth, double snow_cover);
/* Returns the footprint at `index` as it is drawn in `snow_cover`. */
frame_footprint snow_trail_make_frame_footprint(const snow_trail *trail, int index, double snow_cover);
