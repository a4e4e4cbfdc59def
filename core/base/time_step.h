/* Simulated time in seconds: the subdivision of frames into steps, and comparisons that tolerate rounding error. */
#pragma once

#include "core/base/numeric.h"

constexpr double TIME_STEP_MAX = 1.0 / 60;
constexpr double TIME_STEP_EPSILON = 1e-9; /* Keeps rounding error from delaying an event. */

typedef struct {
    int count;
    double duration;
} time_substeps;

/* Splits `dt` into the minimum number of equal steps of at most TIME_STEP_MAX. */
static inline time_substeps time_step_split(double dt) {
    const int count = MAX(1, (int)ceil((dt - TIME_STEP_EPSILON) / TIME_STEP_MAX));
    const double duration = dt / count;
    /* Snaps to TIME_STEP_MAX, because (1.0 / 20) / 3 differs from it by rounding error. */
    return (time_substeps){count, fabs(duration - TIME_STEP_MAX) < 1e-15 ? TIME_STEP_MAX : duration};
}

static inline bool time_step_is_due(double now, double time) {
    return now >= time - TIME_STEP_EPSILON;
}

/* Returns the 1-based number of the first frame at or after `time`. */
static inline int time_step_compute_frame(double time, double dt) {
    return (int)CLAMP(ceil((time - TIME_STEP_EPSILON) / dt), 1, 1e9);
}
