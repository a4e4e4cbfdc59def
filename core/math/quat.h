/* Double-precision unit quaternions. */
#pragma once

#include "core/math/transform.h"
#include "core/math/vec3d.h"

typedef struct {
    vec3d xyz;
    double w;
} quat;

static inline quat quat_make_normalized(vec3d xyz, double w) {
    const double factor = 1 / sqrt(vec3d_length_squared(xyz) + w * w);
    return (quat){vec3d_scale(xyz, factor), w * factor};
}

/* Returns the rotation by `first` and then by `second`, which need not be normalized. */
static inline quat quat_concatenate(quat first, quat second) {
    const vec3d sum = vec3d_add_scaled(vec3d_scale(first.xyz, second.w), second.xyz, first.w);
    return quat_make_normalized(vec3d_add(sum, vec3d_cross(second.xyz, first.xyz)),
                                first.w * second.w - vec3d_dot(first.xyz, second.xyz));
}

static inline vec3d quat_rotate_vector(quat rotation, vec3d vector) {
    const vec3d double_cross = vec3d_scale(vec3d_cross(rotation.xyz, vector), 2);
    return vec3d_add(vec3d_add_scaled(vector, double_cross, rotation.w), vec3d_cross(rotation.xyz, double_cross));
}

static inline vec3d quat_inverse_rotate_vector(quat rotation, vec3d vector) {
    return quat_rotate_vector((quat){rotation.xyz, -rotation.w}, vector);
}

/* `transform` must be rigid. Each case avoids division by a small component (Shepperd's method). */
static inline quat quat_from_transform(const affine_transform *transform) {
    const vec3d x = vec3d_from_vec3s(transform->x), y = vec3d_from_vec3s(transform->y),
                z = vec3d_from_vec3s(transform->z);
    if (x.x + y.y + z.z > 0) return quat_make_normalized((vec3d){y.z - z.y, z.x - x.z, x.y - y.x}, 1 + x.x + y.y + z.z);
    if (x.x >= y.y && x.x >= z.z)
        return quat_make_normalized((vec3d){1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z}, y.z - z.y);
    if (y.y >= z.z) return quat_make_normalized((vec3d){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y}, z.x - x.z);
    return quat_make_normalized((vec3d){z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}, x.y - y.x);
}

/* Returns the transform that scales, then rotates, and then translates. */
static inline affine_transform quat_make_transform(quat rotation, vec3d scale, vec3s translation) {
    return (affine_transform){vec3d_to_vec3s(quat_rotate_vector(rotation, (vec3d){scale.x, 0, 0})),
                              vec3d_to_vec3s(quat_rotate_vector(rotation, (vec3d){0, scale.y, 0})),
                              vec3d_to_vec3s(quat_rotate_vector(rotation, (vec3d){0, 0, scale.z})), translation};
}

/* Returns the rotation matrix of `rotation`, with a zero origin. */
static inline affine_transform quat_make_matrix(quat rotation) {
    const double x = rotation.xyz.x, y = rotation.xyz.y, z = rotation.xyz.z, w = rotation.w;
    return (affine_transform){.x = vec3_make(1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)),
                              .y = vec3_make(2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)),
                              .z = vec3_make(2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y))};
}
