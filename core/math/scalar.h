/* Elementary functions with identical results on every platform, unlike libm's sin, atan2, exp and pow. */
#pragma once

#include "core/base/numeric.h"

constexpr double TAU = 6.283185307179586;
constexpr double DEGREES_PER_RADIAN = 360 / TAU;

double scalar_sin(double radians);
double scalar_cos(double radians);
double scalar_atan2(double y, double x);
double scalar_exp(double x);
/* Applies the sRGB transfer function's inverse (IEC 61966-2-1) to `channel`, in [0, 1]. */
double scalar_srgb_to_linear(double channel);

/* Returns the interpolation fraction of one exponential smoothing step of `dt` seconds at `rate` per second. */
static inline double scalar_compute_ease_factor(double rate, double dt) {
    return MIN(1.0, rate * dt);
}

/* Returns the equivalent angle in (-180, 180]. */
static inline double scalar_wrap_degrees(double degrees) {
    return degrees - 360 * ceil((degrees - 180) / 360);
}

/* The cubic Hermite curve from (0, 0) to (1, 1) with zero slopes. `fraction` is in [0, 1]. */
static inline double scalar_ease_in_out(double fraction) {
    return fraction * fraction * (3 - 2 * fraction);
}

/* Returns 0 for `x` up to `start`, and 1 from `end` on. It is a step function if `end` does not exceed `start`. */
static inline double scalar_smoothstep(double start, double end, double x) {
    if (x >= end) return 1;
    if (x <= start) return 0;
    return scalar_ease_in_out((x - start) / (end - start));
}
