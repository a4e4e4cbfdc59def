/* Slow motion: the monotonic map between playback time, in which frames are `dt` apart, and scenario time. */
#pragma once

#include "core/base/memory.h"

/* An interval of playback time over which the speed, in scenario seconds per playback second, changes linearly. It
 * lasts until the next one starts. */
typedef struct {
    double playback_start, scenario_start;
    double start_speed, acceleration;
} time_warp_segment;

/* In time order. The speed is 1 before the first segment, so an empty list is the identity. */
typedef VEC(time_warp_segment) time_warp;

/* In scenario seconds. The speed falls from 1 to `speed` over the first `ramp` seconds, and returns over the last. */
typedef struct {
    double from, until, speed, ramp;
} time_warp_span;

/* `span` must start at or after the end of the previous one. */
void time_warp_append_span(time_warp *warp, time_warp_span span);

/* Returns playback time minus scenario time. It is exactly constant outside the spans. */
double time_warp_compute_delay(const time_warp *warp, double playback_time);
/* Returns the scenario seconds that pass in the `dt` playback seconds from `playback_time`. */
double time_warp_compute_step(const time_warp *warp, double playback_time, double dt);
/* Returns the earliest playback time at which time_step_is_due holds for `scenario_time`, plus its tolerance. */
double time_warp_compute_due_time(const time_warp *warp, double scenario_time);
/* Returns the 1-based number of the first frame at or after `scenario_time`. */
int time_warp_compute_frame(const time_warp *warp, double scenario_time, double dt);
