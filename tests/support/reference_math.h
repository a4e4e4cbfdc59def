/* Double-precision reference implementations from which tests compute expected values. */
#pragma once

#include <math.h>

/* Cubic Hermite interpolation from 0 at `edge0` to 1 at `edge1`, as GLSL defines it. */
static inline double smoothstep(double edge0, double edge1, double x) {
    const double fraction = fmin(1, fmax(0, (x - edge0) / (edge1 - edge0)));
    return fraction * fraction * (3 - 2 * fraction);
}
