/* Sets up the planes of the ground, of the tops of walls and of their faces. */
#pragma once

#include "core/frame/known_terrain.h"
#include "core/scene/object_id.h"
#include "render/geometry/surface_id.h"
#include "render/shading/setup/plane_setup.h"
#include "render/shading/setup/surface_materials.h"

/* Sets up the plane through `point`, from a large triangle that has a vertex near the center of the view. */
static inline void set_up_terrain_plane(surface_table *table, surface_record *record, vec3s point, vec3s normal) {
    const view_frustum *view = table->inputs.view;
    const vec3s focus = frustum_get_focus(view, &table->inputs.frame->camera);
    const float size = view->is_orthographic ? (float)view->width / view->focal_length : view->far / 8;
    const vec3s tangent = builtin_materials_get_terrain_tangent(normal), bitangent = glms_vec3_cross(normal, tangent);
    const vec3s start = glms_vec3_add(glms_vec3_mul(point, glms_vec3_abs(normal)),
                                      glms_vec3_mul(focus, glms_vec3_sub(glms_vec3_one(), glms_vec3_abs(normal))));
    const vec3s offsets[] = {glms_vec3_zero(), glms_vec3_scale(tangent, size), glms_vec3_scale(bitangent, size)};
    mesh_vertex vertices[3];
    setup_triangle triangle = {{&vertices[0], &vertices[1], &vertices[2]}, true, .u_weights = {1, 1, 1}};
    for (int i = 0; i < COUNT_OF(vertices); i++) {
        const terrain_mapping mapping =
            builtin_materials_map_terrain(table->inputs.frame->terrain, glms_vec3_add(start, offsets[i]), normal);
        vertices[i] = (mesh_vertex){offsets[i], normal, .tint = glms_vec3_broadcast(mapping.tint)};
        triangle.uvs[i] = mapping.uv;
    }
    surface_setup setup;
    affine_transform to_world = TRANSFORM_IDENTITY;
    to_world.origin = start;
    surface_setup_set_transform(&setup, view, to_world);
    plane_setup_set_planes(table, record, &setup, &triangle);
}

static inline void terrain_setup_fill_record(surface_table *table, surface_record *record, draw_primitive primitive) {
    const vec3s up = {{0, 1, 0}};
    const int32_t occlusion = terrain_style_is_plan(table->inputs.frame) ? 0 : TAG_CELL_OCCLUSION;
    record->id_color = object_id_compute_color(
        OBJECT_ID_INTACT, primitive.source == DRAW_SOURCE_GROUND ? OBJECT_ID_GROUND : OBJECT_ID_WALL);
    if (primitive.source == DRAW_SOURCE_GROUND) {
        record->material = surface_materials_get_terrain(table, primitive.index);
        record->tag = TAG_GROUND | occlusion | (SURFACE_ID_FIRST_GROUND + primitive.index);
        set_up_terrain_plane(table, record, glms_vec3_zero(), up);
    } else if (primitive.source == DRAW_SOURCE_WALL_TOP) {
        record->material = surface_materials_get_terrain(table, WALL_TOP_MATERIAL);
        record->tag = occlusion | SURFACE_ID_WALL_TOP;
        const float height = known_terrain_get_wall_height(table->inputs.frame, primitive.index);
        set_up_terrain_plane(table, record, glms_vec3_scale(up, height), up);
    } else {
        const int face = primitive.source - DRAW_SOURCE_FIRST_WALL_FACE;
        const grid_cell offset = map_neighbor_offsets[face];
        const vec3s normal = vec3_make(offset.x, 0, offset.z);
        record->material = surface_materials_get_terrain(table, WALL_FACE_MATERIAL);
        record->tag = SURFACE_ID_FIRST_WALL_FACE + face * SURFACE_IDS_PER_WALL_SIDE +
                      (primitive.index & (SURFACE_IDS_PER_WALL_SIDE - 1));
        const vec3s point = vec3_make(primitive.index + 0.5 * offset.x, 0, primitive.index + 0.5 * offset.z);
        set_up_terrain_plane(table, record, point, normal);
    }
}
