/* Sets up a face of a fragment. */
#pragma once

#include "core/scene/object_id.h"
#include "render/shading/setup/object_setup.h"
#include "render/shading/setup/surface_materials.h"

struct debris_setup {
    fragment_mesher mesher;
    int material_numbers[]; /* For each of the mesher's submeshes: 1 + its index, or 0. */
};

static inline debris_setup *get_debris_setup(surface_table *table, const frame_debris *debris) {
    const frame_data *frame = table->inputs.frame;
    const int index = (int)(debris - frame->shatter.debris);
    while (table->debris.count <= index) VEC_PUSH(table->debris, nullptr);
    if (table->debris.items[index]) return table->debris.items[index];
    const fragment_mesher mesher = fragment_mesher_create(table->inputs.meshes, frame->solids, debris);
    debris_setup *setup = mem_alloc(1, sizeof *setup + (size_t)(mesher.cut_submesh_index + 1) * sizeof(int));
    setup->mesher = mesher;
    table->debris.items[index] = setup;
    return setup;
}

/* Returns the last vertex of the largest triangle in the fan of a convex polygon. */
static inline int find_largest_triangle(const mesh_vertex *vertices, int count) {
    int best = 2;
    float best_area = 0;
    for (int last = 2; last < count; last++) {
        const float area = glms_vec3_norm2(
            vec3_compute_area_normal(vertices[0].position, vertices[last - 1].position, vertices[last].position));
        if (area <= best_area) continue;
        best_area = area;
        best = last;
    }
    return best;
}

/* A fragment is shaded in the space of the solid that it was cut from, so that its outer faces keep their pattern. */
static inline void fragment_setup_fill_record(surface_table *table, surface_record *record, const draw_source *source,
                                              int face) {
    const frame_fragment *fragment = source->fragment;
    debris_setup *debris = get_debris_setup(table, source->debris);
    const int submesh_index = fragment_mesher_add_face(&debris->mesher, fragment, face);
    fragment_submesh *submesh = &debris->mesher.submeshes[submesh_index];
    if (debris->material_numbers[submesh_index] == 0)
        debris->material_numbers[submesh_index] = 1 + surface_materials_intern(table, &submesh->surface.part.material);

    const bool is_cut = submesh_index == debris->mesher.cut_submesh_index;
    surface_setup setup = {
        .material = debris->material_numbers[submesh_index] - 1,
        .first_surface_id = fragment->id_number % SURFACE_ID_OBJECT_COUNT,
        .tag = is_cut ? TAG_CUT_FACE : 0,
        .id_color = object_id_compute_color(is_cut ? OBJECT_ID_CUT_FACE : OBJECT_ID_FRAGMENT, fragment->id_number)};
    if (table->inputs.frame->weather.shelter_count > 0)
        surface_setup_set_former_pose(table, &setup,
                                      former_pose_find_for_fragment(table->inputs.frame, source->debris, fragment));
    affine_transform to_fragment = submesh->surface.part.transform;
    to_fragment.origin = glms_vec3_sub(to_fragment.origin, fragment->centroid);
    surface_setup_set_transform(&setup, table->inputs.view, transform_compose(&fragment->transform, &to_fragment));

    render_mesh *mesh = &submesh->mesh;
    const int last = find_largest_triangle(mesh->vertices.items, mesh->vertices.count);
    const mesh_vertex *const triangle[] = {&mesh->vertices.items[0], &mesh->vertices.items[last - 1],
                                           &mesh->vertices.items[last]};
    vertex_extras extras[3];
    const bool has_extras = fragment_mesher_has_extras(submesh);
    for (int i = 0; has_extras && i < 3; i++)
        extras[i] = fragment_mesher_compute_extras(&debris->mesher, &fragment->faces[face], triangle[i]->position);
    object_setup_fill_record(table, record, &setup, &submesh->surface, triangle, mesh->has_uvs,
                             has_extras ? extras : nullptr);
    mesh->vertices.count = 0;
    mesh->indices.count = 0;
}
