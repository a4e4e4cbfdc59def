/* Computes the attribute planes, the face normal and the tangent of a surface record from one triangle. */
#pragma once

#include "render/shading/surface_table.h"

/* What the triangles of one surface have in common. */
typedef struct {
    affine_transform to_world, to_screen, normal_matrix;
    int material;
    int first_surface_id;
    int32_t tag;
    uint32_t id_color;
    int former_pose_index;
} surface_setup;

/* It refers to its vertices, because a copy of one that has just been written stalls the CPU's store forwarding. */
typedef struct {
    const mesh_vertex *vertices[3]; /* Counterclockwise from the front. */
    bool has_tints;                 /* Otherwise the `tint` of each vertex is not set. */
    vec2s uvs[3];                   /* These and `u_weights` are set only if the material `has_uvs`. */
    float u_weights[3];
    const vertex_extras *extras; /* Null, or one for each vertex. */
} setup_triangle;

static inline void surface_setup_set_transform(surface_setup *setup, const view_frustum *view,
                                               affine_transform to_world) {
    setup->to_world = to_world;
    setup->to_screen = frustum_make_screen_transform(view, &to_world);
    setup->normal_matrix = transform_make_normal_matrix(&to_world);
}

static inline void surface_setup_set_former_pose(surface_table *table, surface_setup *setup, former_pose pose) {
    if (!pose.shelter) return;
    setup->tag |= TAG_FORMER_POSE;
    setup->former_pose_index = VEC_PUSH(table->former_poses, pose);
}

/* Returns a pixel position in the image near `vertex`, a result of the screen transform. */
static inline vec2s choose_origin(const view_frustum *view, vec3s vertex) {
    const float w = view->is_orthographic ? 1 : MAX(vertex.z, view->near);
    return (vec2s){{CLAMP(vertex.x / w, 0.0F, (float)view->width), CLAMP(vertex.y / w, 0.0F, (float)view->height)}};
}

static inline void interpolate_vector(screen_plane planes[3], const screen_triangle *triangle, vec3s first,
                                      vec3s second, vec3s third) {
    for (int axis = 0; axis < 3; axis++)
        planes[axis] = screen_triangle_interpolate(triangle, first.raw[axis], second.raw[axis], third.raw[axis]);
}

static inline vec3s compute_world_normal(const surface_setup *setup, const mesh_vertex *vertex, float side) {
    return glms_vec3_scale_as(transform_apply_to_vector(&setup->normal_matrix, vertex->normal), side);
}

static inline void set_normals(surface_record *record, const screen_triangle *triangle, const surface_setup *setup,
                               const mesh_vertex *const vertices[3], float side) {
    const bool is_smooth = !glms_vec3_eqv(vertices[0]->normal, vertices[1]->normal) ||
                           !glms_vec3_eqv(vertices[0]->normal, vertices[2]->normal);
    const vec3s first = compute_world_normal(setup, vertices[0], side);
    if (is_smooth) {
        record->flags |= RECORD_SMOOTH;
        interpolate_vector(record->normal, triangle, first, compute_world_normal(setup, vertices[1], side),
                           compute_world_normal(setup, vertices[2], side));
    } else {
        record->tag &= ~TAG_TESSELLATED; /* A flat cap is the same at every level of detail. */
        for (int axis = 0; axis < 3; axis++) record->normal[axis].value = first.raw[axis];
    }
}

static inline vec2s get_uv(const setup_triangle *source, int vertex, int uv_set) {
    return uv_set > 0 && source->extras ? source->extras[vertex].uvs[uv_set - 1] : source->uvs[vertex];
}

static inline void set_extras(surface_table *table, surface_record *record, const screen_triangle *triangle,
                              const vertex_extras vertices[3]) {
    const vertex_extras *a = &vertices[0], *b = &vertices[1], *c = &vertices[2];
    surface_extras extras;
    extras.planes[SURFACE_EXTRAS_ALPHA_INDEX] = screen_triangle_interpolate(triangle, a->alpha, b->alpha, c->alpha);
    for (int i = 0; i < COUNT_OF(a->uvs); i++)
        for (int axis = 0; axis < 2; axis++)
            extras.planes[surface_extras_get_u_index(i + 1) + axis] =
                screen_triangle_interpolate(triangle, a->uvs[i].raw[axis], b->uvs[i].raw[axis], c->uvs[i].raw[axis]);
    record->extras_number = 1 + VEC_PUSH(table->extras, extras);
    record->tag |= TAG_EXTRAS;
}

/* Sets the unit tangent along which u of `uv_set` grows. `edges` are those from vertex 0 to vertices 1 and 2, in the
 * world. */
static inline void set_tangent(surface_record *record, const setup_triangle *source, int uv_set, const vec3s edges[2],
                               float side) {
    const vec2s first = glms_vec2_sub(get_uv(source, 1, uv_set), get_uv(source, 0, uv_set));
    const vec2s second = glms_vec2_sub(get_uv(source, 2, uv_set), get_uv(source, 0, uv_set));
    const float orientation = copysignf(1, first.x * second.y - first.y * second.x);
    const vec3s tangent = glms_vec3_sub(glms_vec3_scale(edges[0], second.y), glms_vec3_scale(edges[1], first.y));
    const float length = glms_vec3_norm(tangent);
    record->tangent = glms_vec3_scale(tangent, length > 0 ? orientation * side / length : 0);
    if (orientation * side < 0) record->tag |= TAG_MIRRORED;
}

/* `record` has its material and tag. `source` is in the space of `setup`. */
static inline void plane_setup_set_planes(surface_table *table, surface_record *record, const surface_setup *setup,
                                          const setup_triangle *source) {
    const view_frustum *view = table->inputs.view;
    const shading_material *material = &table->materials.items[record->material];
    const mesh_vertex *a = source->vertices[0], *b = source->vertices[1], *c = source->vertices[2];
    vec3s screen[3];
    for (int i = 0; i < 3; i++) screen[i] = transform_apply_to_point(&setup->to_screen, source->vertices[i]->position);
    const screen_triangle triangle = screen_triangle_make(view, screen, choose_origin(view, screen[0]));
    record->origin = triangle.origin;
    record->depth = screen_triangle_interpolate_depth(&triangle, view, screen);

    const float side = triangle.scale > 0 ? -1 : 1;
    const vec3s edges[] = {transform_apply_to_vector(&setup->to_world, glms_vec3_sub(b->position, a->position)),
                           transform_apply_to_vector(&setup->to_world, glms_vec3_sub(c->position, a->position))};
    const vec3s perpendicular = glms_vec3_cross(edges[0], edges[1]);
    record->face_normal = glms_vec3_scale(perpendicular, side / (glms_vec3_norm(perpendicular) + FLT_MIN));
    set_normals(record, &triangle, setup, source->vertices, side);

    const vec3s white = glms_vec3_one();
    const bool has_tint = source->has_tints && (!glms_vec3_eqv(a->tint, white) || !glms_vec3_eqv(b->tint, white) ||
                                                !glms_vec3_eqv(c->tint, white));
    if (has_tint) {
        record->flags |= RECORD_TINTED;
        interpolate_vector(record->tint, &triangle, a->tint, b->tint, c->tint);
    }
    if (source->extras) set_extras(table, record, &triangle, source->extras);
    if (!material->has_uvs) return;
    const vec2s *uvs = source->uvs;
    const float *weights = source->u_weights;
    record->u =
        screen_triangle_interpolate(&triangle, uvs[0].x * weights[0], uvs[1].x * weights[1], uvs[2].x * weights[2]);
    record->u_divisor = screen_triangle_interpolate(&triangle, weights[0], weights[1], weights[2]);
    record->v = screen_triangle_interpolate(&triangle, uvs[0].y, uvs[1].y, uvs[2].y);
    const bool is_tapered = weights[0] != 1 || weights[1] != 1 || weights[2] != 1;
    record->flags |= RECORD_MAPPED | (is_tapered ? RECORD_TAPERED : 0);
    if (material->has_tangents) set_tangent(record, source, material->normal_map.uv_set, edges, side);
}
