/* Single-precision vectors: cglm's vec3s, and conversions. */
#pragma once

#include "core/math/geometry.h"

#include <cglm/struct/vec3.h>

static inline vec3s vec3_make(double x, double y, double z) {
    return (vec3s){{(float)x, (float)y, (float)z}};
}

static inline ground_point vec3_to_ground_point(vec3s vector) {
    return (ground_point){vector.x, vector.z};
}

static inline vec3s vec3_add_scaled(vec3s a, vec3s b, float factor) {
    return (vec3s){{a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor}};
}

/* A zero vector stays zero. */
static inline vec3s vec3_make_unit(vec3s vector) {
    const float length = glms_vec3_norm(vector);
    return length > 0 ? glms_vec3_scale(vector, 1 / length) : vector;
}

/* Returns the normal of a counterclockwise triangle, with a length of twice its area. */
static inline vec3s vec3_compute_area_normal(vec3s a, vec3s b, vec3s c) {
    return glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a));
}
