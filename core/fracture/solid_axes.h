/* The axes of a solid's oriented bounding box, from which patterns take their default directions. */
#pragma once

#include "core/fracture/solid.h"

/* Returns edge `axis`, from 0 to 2, of the oriented bounding box. */
static inline vec3d solid_get_box_edge(const shatter_solid *solid, int axis) {
    return vec3d_sub(solid->box_vertices[1 << axis], solid->box_vertices[0]);
}

static inline double solid_compute_box_extent(const shatter_solid *solid, int axis) {
    return vec3d_length(solid_get_box_edge(solid, axis));
}

/* Returns the unit direction of the longest edge. Of nearly equal edges it prefers y, and then x. */
static inline vec3d solid_find_longest_axis(const shatter_solid *solid) {
    constexpr double TIE_RATIO = 1.05;
    int longest = 1;
    for (int axis = 0; axis < 3; axis += 2)
        if (solid_compute_box_extent(solid, axis) > TIE_RATIO * solid_compute_box_extent(solid, longest))
            longest = axis;
    return vec3d_normalize(solid_get_box_edge(solid, longest));
}
