/* What parts and fragments have in common: the texture mapping, the surface id and the decal of a triangle. */
#pragma once

#include "render/geometry/surface_id.h"
#include "render/geometry/uv_mapping.h"
#include "render/shading/setup/plane_setup.h"

/* Sets the `uvs` and the `u_weights` of `triangle`. */
static inline void map_texture(setup_triangle *triangle, const model_surface *surface, bool has_mesh_uvs) {
    constexpr float MIN_RADIUS = 1e-5F;
    for (int i = 0; i < 3; i++) {
        const mesh_vertex *vertex = triangle->vertices[i];
        const float x = vertex->position.x, z = vertex->position.z;
        triangle->u_weights[i] = 1;
        if (surface->part.material.surface == SURFACE_PUDDLE) {
            triangle->uvs[i] = (vec2s){{2 * x, 2 * z}}; /* The unit disc. */
            continue;
        }
        triangle->uvs[i] = has_mesh_uvs ? vertex->uv : uv_mapping_compute_uv(vertex, &surface->part, surface->solid);
        if (!isnan(vertex->arc_length)) triangle->u_weights[i] = sqrtf(x * x + z * z) + MIN_RADIUS;
    }
}

/* `extras` is null, or has an element for each vertex. */
static inline void object_setup_fill_record(surface_table *table, surface_record *record, const surface_setup *setup,
                                            const model_surface *surface, const mesh_vertex *const vertices[3],
                                            bool has_mesh_uvs, const vertex_extras *extras) {
    const shading_material *material = &table->materials.items[setup->material];
    const int surface_id =
        SURFACE_ID_FIRST_OBJECT + (setup->first_surface_id + vertices[0]->surface_id) % SURFACE_ID_OBJECT_COUNT;
    const bool has_decal = decal_covers_vertex(&material->decal, vertices[0]);
    record->material = setup->material;
    record->tag =
        setup->tag | surface_id | (has_decal ? TAG_DECAL : 0) | (material->water == WATER_POND ? TAG_POND : 0);
    record->id_color = setup->id_color;
    record->former_pose_index = setup->former_pose_index;
    setup_triangle triangle = {{vertices[0], vertices[1], vertices[2]}, has_mesh_uvs, .extras = extras};
    if (material->has_uvs) map_texture(&triangle, surface, has_mesh_uvs);
    plane_setup_set_planes(table, record, setup, &triangle);
}
