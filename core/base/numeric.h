/* Minimum, maximum, clamping and decimal rounding. */
#pragma once

#include <math.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* Gives `minimum` for NaN. */
#define CLAMP(x, minimum, maximum) MIN(MAX(x, minimum), maximum)

/* Rounds `x` to a multiple of 1e-9, which removes the binary rounding error from sums of decimal fractions. */
static inline double scalar_round_decimal(double x) {
    return round(x * 1e9) / 1e9 + 0.0;
}
