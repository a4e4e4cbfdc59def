#include "render/geometry/model_surface.h"

#include "core/scene/part_material.h"
#include "render/geometry/uv_mapping.h"

model_surface model_surface_make(const scene_solid *solid, const scene_part *part, const scene_submesh *submesh) {
    model_surface surface = {solid, *part, false};
    if (!submesh) return surface;
    surface.part.material = part_material_resolve_submesh(part, submesh);
    const scene_material *material = &surface.part.material;
    surface.uses_mesh_uvs =
        submesh->has_uvs && (material->details || (material->image && uv_mapping_is_fitted(material)));
    return surface;
}

/* The axes are weighted a little, so that rounding does not split a flat face at 45 degrees between two of them. */
int model_surface_get_dominant_direction(vec3s normal) {
    const float x = fabsf(normal.x), y = 0.97F * fabsf(normal.y), z = 1.03F * fabsf(normal.z);
    const int axis = x > y && x > z ? 0 : y > z ? 1 : 2;
    return 2 * axis + (normal.raw[axis] < 0);
}

static inline void map_vertex(const model_surface *surface, const scene_vertex *source, vec3s tint, int smoothing_group,
                              int direction_index, mesh_vertex *vertex) {
    /* The normal and the tangent of each direction. */
    static const vec3s frames[MODEL_DIRECTION_COUNT][2] = {{{{1, 0, 0}}, {{0, 0, -1}}}, {{{-1, 0, 0}}, {{0, 0, 1}}},
                                                           {{{0, 1, 0}}, {{1, 0, 0}}},  {{{0, -1, 0}}, {{1, 0, 0}}},
                                                           {{{0, 0, 1}}, {{1, 0, 0}}},  {{{0, 0, -1}}, {{-1, 0, 0}}}};
    /* Each direction has its own surface id, so that an edge is antialiased where a smooth surface overlaps itself. */
    vertex->surface_id = MODEL_DIRECTION_COUNT * smoothing_group + direction_index;
    const vec3s *frame = frames[direction_index];
    vertex->position = source->position;
    vertex->tangent = frame[1];
    vertex->arc_length = NAN;
    vertex->tint = tint;
    vertex->uv = source->uv;
    if (!surface->uses_mesh_uvs) {
        vertex->normal = frame[0];
        vertex->uv = uv_mapping_compute_uv(vertex, &surface->part, surface->solid);
    }
    vertex->normal = source->normal;
}

static vec3s get_tint(const scene_mesh *mesh, int index) {
    return mesh->colors ? mesh->colors[index] : glms_vec3_one();
}

void model_surface_get_vertex(const model_surface *surface, int index, int direction_index, mesh_vertex *vertex) {
    const scene_mesh *mesh = surface->solid->mesh;
    map_vertex(surface, &mesh->vertices[index], get_tint(mesh, index), mesh->smoothing_groups[index], direction_index,
               vertex);
}

/* Returns the barycentric coordinates of `position`. On a sliver, rounding can put it well outside, so they are
 * clamped. */
static vec3s compute_barycentric(const scene_mesh *mesh, const int indices[3], vec3s position) {
    const vec3s first = mesh->vertices[indices[0]].position, offset = glms_vec3_sub(position, first);
    const vec3s to_second = glms_vec3_sub(mesh->vertices[indices[1]].position, first);
    const vec3s to_third = glms_vec3_sub(mesh->vertices[indices[2]].position, first);
    const vec3s normal = glms_vec3_cross(to_second, to_third);
    const float inverse_area = 1 / (glms_vec3_norm2(normal) + FLT_MIN);
    const float second = glm_clamp_zo(glms_vec3_dot(glms_vec3_cross(offset, to_third), normal) * inverse_area);
    const float third =
        glm_clamp(glms_vec3_dot(glms_vec3_cross(to_second, offset), normal) * inverse_area, 0, 1 - second);
    return (vec3s){{1 - second - third, second, third}};
}

/* Returns true if `normal`, of unit length, is far from that of the triangle, as on the rim of a thickened sheet. */
static bool is_across_triangle(const scene_mesh *mesh, const int indices[3], vec3s normal) {
    constexpr float MAX_SQUARED_COSINE = 0.25F;
    const vec3s perpendicular = model_surface_compute_area_normal(mesh->vertices, indices);
    const float projection = glms_vec3_dot(perpendicular, normal);
    return projection * projection < MAX_SQUARED_COSINE * glms_vec3_norm2(perpendicular);
}

mesh_vertex model_surface_interpolate_vertex(const model_surface *surface, int triangle, vec3s position,
                                             vec3s outward_normal) {
    const scene_mesh *mesh = surface->solid->mesh;
    const int *indices = &mesh->indices[3 * triangle];
    const vec3s weights = compute_barycentric(mesh, indices, position);
    scene_vertex sum = {.position = position};
    vec3s tint = glms_vec3_zero();
    for (int i = 0; i < 3; i++) {
        const scene_vertex *vertex = &mesh->vertices[indices[i]];
        const float weight = weights.raw[i];
        sum.normal = glms_vec3_add(sum.normal, glms_vec3_scale(vertex->normal, weight));
        sum.uv = (vec2s){{sum.uv.x + vertex->uv.x * weight, sum.uv.y + vertex->uv.y * weight}};
        tint = glms_vec3_add(tint, glms_vec3_scale(get_tint(mesh, indices[i]), weight));
    }
    if (is_across_triangle(mesh, indices, outward_normal)) sum.normal = outward_normal;
    if (glms_vec3_dot(sum.normal, outward_normal) < 0) sum.normal = glms_vec3_negate(sum.normal);
    mesh_vertex result;
    map_vertex(surface, &sum, tint, mesh->smoothing_groups[indices[0]],
               model_surface_get_dominant_direction(outward_normal), &result);
    return result;
}

vertex_extras model_surface_interpolate_extras(const model_surface *surface, int triangle, vec3s position) {
    const scene_mesh *mesh = surface->solid->mesh;
    const int *indices = &mesh->indices[3 * triangle];
    const vec3s weights = compute_barycentric(mesh, indices, position);
    vertex_extras sum = {};
    for (int i = 0; i < 3; i++) {
        const vertex_extras *extras = &mesh->extras[indices[i]];
        sum.alpha += weights.raw[i] * extras->alpha;
        for (int set = 0; set < COUNT_OF(sum.uvs); set++)
            sum.uvs[set] = glms_vec2_muladds(extras->uvs[set], weights.raw[i], sum.uvs[set]);
    }
    return sum;
}
