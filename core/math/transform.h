/* Affine transforms as 3 x 4 matrices. Angles are in degrees. */
#pragma once

#include "core/math/vec3d.h"

/* The columns: the images of the three axes and of the origin. */
typedef struct {
    vec3s x, y, z, origin;
} affine_transform;

static inline vec3s transform_apply_to_vector(const affine_transform *transform, vec3s vector) {
    return (vec3s){{transform->x.x * vector.x + transform->y.x * vector.y + transform->z.x * vector.z,
                    transform->x.y * vector.x + transform->y.y * vector.y + transform->z.y * vector.z,
                    transform->x.z * vector.x + transform->y.z * vector.y + transform->z.z * vector.z}};
}

static inline vec3s transform_apply_to_point(const affine_transform *transform, vec3s vector) {
    return glms_vec3_add(transform_apply_to_vector(transform, vector), transform->origin);
}

/* Applies the transpose of the basis, which is its inverse if `transform` is rigid. */
static inline vec3s transform_apply_transpose(const affine_transform *transform, vec3s vector) {
    return (vec3s){{glms_vec3_dot(transform->x, vector), glms_vec3_dot(transform->y, vector),
                    glms_vec3_dot(transform->z, vector)}};
}

static inline vec3d transform_apply_transpose_to_vec3d(const affine_transform *transform, vec3d vector) {
    const vec3d axes[3] = {vec3d_from_vec3s(transform->x), vec3d_from_vec3s(transform->y),
                           vec3d_from_vec3s(transform->z)};
    return vec3d_to_basis(axes, vector);
}

#define TRANSFORM_IDENTITY ((affine_transform){.x = {{1, 0, 0}}, .y = {{0, 1, 0}}, .z = {{0, 0, 1}}})

/* Rolls about x, pitches +x upward, yaws +x toward -z, and then translates to `origin`. */
affine_transform transform_make_from_euler(vec3s origin, double yaw, double pitch, double roll);
/* Scales along the local axes of `transform`. */
affine_transform transform_scale(affine_transform transform, vec3s scale);
/* Returns the transform that applies `inner` and then `outer`. */
affine_transform transform_compose(const affine_transform *outer, const affine_transform *inner);
affine_transform transform_invert(const affine_transform *transform);
/* Returns the cofactor matrix, which transforms normals. The results are not normalized. */
affine_transform transform_make_normal_matrix(const affine_transform *transform);
/* Returns the length of the longest basis vector. */
float transform_get_max_scale(const affine_transform *transform);

/* The result is negative for a reflection, and 0 for a transform that has no inverse. */
static inline float transform_compute_determinant(const affine_transform *transform) {
    return glms_vec3_dot(transform->x, glms_vec3_cross(transform->y, transform->z));
}
