#include "render/geometry/uv_mapping.h"

static vec2s compute_wrapped_uv(const mesh_vertex *vertex, const scene_part *part, const scene_solid *solid) {
    const aabb *bounds = &solid->bounds;
    const affine_transform *transform = &part->transform;
    if (!uv_mapping_is_fitted(&part->material))
        return (vec2s){{vertex->arc_length * (glms_vec3_norm(transform->x) + glms_vec3_norm(transform->z)) / 2,
                        vertex->position.y * glms_vec3_norm(transform->y)}};
    const float u = vertex->arc_length / ((float)TAU * bounds->max.x);
    /* An image on a sphere is equirectangular. */
    if (part->material.image && solid->kind == SOLID_SPHERE)
        return (vec2s){{u, acosf(glm_clamp(1 - 2 * vertex->position.y, -1, 1)) / GLM_PIf}};
    return (vec2s){{u, (vertex->position.y - bounds->min.y) / (bounds->max.y - bounds->min.y)}};
}

vec2s uv_mapping_compute_uv(const mesh_vertex *vertex, const scene_part *part, const scene_solid *solid) {
    if (!isnan(vertex->arc_length)) return compute_wrapped_uv(vertex, part, solid);
    const aabb *bounds = &solid->bounds;
    const vec3s bitangent = glms_vec3_cross(vertex->normal, vertex->tangent);
    if (uv_mapping_is_fitted(&part->material)) {
        vec3s offset = glms_vec3_sub(vertex->position, aabb_get_center(bounds));
        /* A lathe and a mesh have a size of their own; a lathe's cap has no decal to fit. */
        if (part->material.image || solid->mesh)
            offset = glms_vec3_div(offset, glms_vec3_adds(glms_vec3_sub(bounds->max, bounds->min), FLT_MIN));
        return (vec2s){{0.5F + glms_vec3_dot(offset, vertex->tangent), 0.5F + glms_vec3_dot(offset, bitangent)}};
    }
    const affine_transform *transform = &part->transform;
    const vec3s offset = transform_apply_to_vector(transform, vertex->position);
    const vec3s u_axis = transform_apply_to_vector(transform, vertex->tangent);
    /* A non-uniform scale shears the axes of an oblique face, so v is made perpendicular to u again. */
    const vec3s normal = glms_vec3_cross(u_axis, transform_apply_to_vector(transform, bitangent));
    const vec3s v_axis = glms_vec3_cross(glms_vec3_normalize(normal), glms_vec3_normalize(u_axis));
    return (vec2s){{glms_vec3_dot(offset, glms_vec3_normalize(u_axis)), glms_vec3_dot(offset, v_axis)}};
}
