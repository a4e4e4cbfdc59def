/* The field of view in a corridor: the union of a disc around the viewer and a forward sector, both with soft edges. */
#pragma once

#include "core/math/geometry.h"

/* A smoothstep from 0 at `start` to 1 at `end`; a step function if they are equal. */
typedef struct {
    double start, end;
} smoothstep_range;

/* A zeroed cone has no visible point. */
typedef struct {
    ground_point position, direction;     /* `direction` is a unit vector. */
    smoothstep_range near_fade, far_fade; /* The distances over which the disc and the cone fade out. */
    smoothstep_range side_fade;           /* The cosines of the angle from `direction` over which the cone fades in. */
} view_cone;

static inline double smoothstep_evaluate(smoothstep_range range, double x) {
    return scalar_smoothstep(range.start, range.end, x);
}

/* Returns the visibility of `point`, in [0, 1]. */
double view_cone_compute_visibility(const view_cone *cone, ground_point point);
/* Returns a rectangle that contains every cell whose center has a positive visibility. */
cell_rect view_cone_compute_bounds(const view_cone *cone);
