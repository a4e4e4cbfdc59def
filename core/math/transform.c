/* Construction, composition and inversion of affine transforms. */
#include "core/math/transform.h"

/* Rotates two orthogonal axes in their plane, `first_axis` toward `second_axis`. */
static void rotate_axes(vec3s *first_axis, vec3s *second_axis, double degrees) {
    if (degrees == 0) return;
    const float cosine = (float)scalar_cos(degrees / DEGREES_PER_RADIAN),
                sine = (float)scalar_sin(degrees / DEGREES_PER_RADIAN);
    const vec3s rotated = glms_vec3_add(glms_vec3_scale(*first_axis, cosine), glms_vec3_scale(*second_axis, sine));
    *second_axis = glms_vec3_sub(glms_vec3_scale(*second_axis, cosine), glms_vec3_scale(*first_axis, sine));
    *first_axis = rotated;
}

affine_transform transform_make_from_euler(vec3s origin, double yaw, double pitch, double roll) {
    affine_transform transform = TRANSFORM_IDENTITY;
    rotate_axes(&transform.z, &transform.x, yaw);
    rotate_axes(&transform.x, &transform.y, pitch);
    rotate_axes(&transform.y, &transform.z, roll);
    transform.origin = origin;
    return transform;
}

affine_transform transform_scale(affine_transform transform, vec3s scale) {
    return (affine_transform){glms_vec3_scale(transform.x, scale.x), glms_vec3_scale(transform.y, scale.y),
                              glms_vec3_scale(transform.z, scale.z), transform.origin};
}

affine_transform transform_compose(const affine_transform *outer, const affine_transform *inner) {
    return (affine_transform){transform_apply_to_vector(outer, inner->x), transform_apply_to_vector(outer, inner->y),
                              transform_apply_to_vector(outer, inner->z),
                              transform_apply_to_point(outer, inner->origin)};
}

float transform_get_max_scale(const affine_transform *transform) {
    return sqrtf(glms_vec3_max(
        (vec3s){{glms_vec3_norm2(transform->x), glms_vec3_norm2(transform->y), glms_vec3_norm2(transform->z)}}));
}

affine_transform transform_make_normal_matrix(const affine_transform *transform) {
    return (affine_transform){.x = glms_vec3_cross(transform->y, transform->z),
                              .y = glms_vec3_cross(transform->z, transform->x),
                              .z = glms_vec3_cross(transform->x, transform->y)};
}

affine_transform transform_invert(const affine_transform *transform) {
    const affine_transform rows = transform_make_normal_matrix(transform);
    const float determinant = glms_vec3_dot(transform->x, rows.x);
    affine_transform inverse = {vec3_make(rows.x.x, rows.y.x, rows.z.x), vec3_make(rows.x.y, rows.y.y, rows.z.y),
                                vec3_make(rows.x.z, rows.y.z, rows.z.z), vec3_make(0, 0, 0)};
    inverse = transform_scale(inverse, glms_vec3_broadcast(1 / determinant));
    inverse.origin = glms_vec3_negate(transform_apply_to_vector(&inverse, transform->origin));
    return inverse;
}
