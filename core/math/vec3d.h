/* Double-precision vectors. Single precision cannot separate nearly coincident sites, or accumulate small
 * displacements far from the origin. */
#pragma once

#include "core/math/vec3.h"

typedef struct {
    double x, y, z;
} vec3d;

static inline vec3d vec3d_from_vec3s(vec3s vector) {
    return (vec3d){vector.x, vector.y, vector.z};
}

static inline vec3s vec3d_to_vec3s(vec3d vector) {
    return vec3_make(vector.x, vector.y, vector.z);
}

static inline ground_point vec3d_to_ground_point(vec3d vector) {
    return (ground_point){vector.x, vector.z};
}

static inline vec3d vec3d_add(vec3d a, vec3d b) {
    return (vec3d){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3d vec3d_sub(vec3d a, vec3d b) {
    return (vec3d){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3d vec3d_scale(vec3d vector, double factor) {
    return (vec3d){vector.x * factor, vector.y * factor, vector.z * factor};
}

static inline vec3d vec3d_add_scaled(vec3d a, vec3d b, double factor) {
    return vec3d_add(a, vec3d_scale(b, factor));
}

static inline vec3d vec3d_lerp(vec3d a, vec3d b, double fraction) {
    return vec3d_add_scaled(a, vec3d_sub(b, a), fraction);
}

/* Returns the linear combination of `axes` with the components of `vector`. */
static inline vec3d vec3d_from_basis(const vec3d axes[3], vec3d vector) {
    return vec3d_add_scaled(vec3d_add_scaled(vec3d_scale(axes[0], vector.x), axes[1], vector.y), axes[2], vector.z);
}

static inline double vec3d_dot(vec3d a, vec3d b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* Returns the dot products of `vector` with `axes`. */
static inline vec3d vec3d_to_basis(const vec3d axes[3], vec3d vector) {
    return (vec3d){vec3d_dot(axes[0], vector), vec3d_dot(axes[1], vector), vec3d_dot(axes[2], vector)};
}

static inline vec3d vec3d_cross(vec3d a, vec3d b) {
    return (vec3d){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3d_length_squared(vec3d vector) {
    return vec3d_dot(vector, vector);
}

static inline double vec3d_length(vec3d vector) {
    return sqrt(vec3d_length_squared(vector));
}

/* Returns +x for a zero vector. */
static inline vec3d vec3d_normalize(vec3d vector) {
    const double length = vec3d_length(vector);
    return length > 0 ? vec3d_scale(vector, 1 / length) : (vec3d){1, 0, 0};
}

/* Returns a vector perpendicular to the unit vector `axis`, with a length from 0.5 to 1. */
static inline vec3d vec3d_make_perpendicular(vec3d axis) {
    return vec3d_cross(axis, fabs(axis.x) < 0.5 ? (vec3d){1, 0, 0} : (vec3d){0, 1, 0});
}

/* Returns the horizontal unit vector at `angle` radians from +x toward -z. */
static inline vec3d vec3d_from_yaw(double angle) {
    return (vec3d){scalar_cos(angle), 0, -scalar_sin(angle)};
}

static inline vec3d vec3d_min(vec3d a, vec3d b) {
    return (vec3d){MIN(a.x, b.x), MIN(a.y, b.y), MIN(a.z, b.z)};
}

static inline vec3d vec3d_max(vec3d a, vec3d b) {
    return (vec3d){MAX(a.x, b.x), MAX(a.y, b.y), MAX(a.z, b.z)};
}
