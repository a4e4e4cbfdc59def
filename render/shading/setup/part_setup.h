/* Sets up a triangle of an instance's part, which is a primitive or a model. */
#pragma once

#include "core/base/hash.h"
#include "render/shading/setup/object_setup.h"
#include "render/shading/setup/surface_materials.h"

struct source_setup {
    model_surface surface;
    surface_setup setup;
};

/* Returns true if `part` of `instance` is paving, a kit's floor, or wide enough to be a terrace or a flat roof. */
static inline bool can_hold_puddles(const model_instance *instance, const scene_part *part) {
    constexpr float MAX_PAVING_HEIGHT = 0.25F; /* Meters. */
    constexpr float MIN_TERRACE_WIDTH = 2;
    const scene_surface surface = part->material.surface;
    if (instance->is_hero || instance->poses || surface == SURFACE_LEAVES || surface == SURFACE_WINDOW ||
        surface == SURFACE_LAMP)
        return false;
    const aabb bounds = aabb_transform(&instance->model->bounds, &instance->transform);
    return instance->model->is_floor || bounds.max.y <= MAX_PAVING_HEIGHT ||
           MIN(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z) >= MIN_TERRACE_WIDTH;
}

static inline source_setup *create_source_setup(surface_table *table, const draw_source *source) {
    const model_instance *instance = source->instance;
    const scene_part *part = source->part;
    const scene_solid *solid = &table->inputs.frame->solids[part->solid];
    source_setup *result = MEM_NEW(source_setup, 1);
    result->surface = model_surface_make(solid, part, source->submesh);
    surface_setup *setup = &result->setup;
    surface_setup_set_transform(setup, table->inputs.view, transform_compose(&instance->transform, &part->transform));
    const scene_material *material = &result->surface.part.material;
    setup->material = instance->is_hero ? surface_materials_add(table, material, OBJECT_PATTERN_V_OFFSET)
                                        : surface_materials_intern(table, material);
    if (instance->is_hero) table->materials.items[setup->material].snow_retention = 0;
    /* Surface ids depend on the part's own transform, so that no other object can change them. */
    setup->first_surface_id =
        (int)(hash_add_bytes(0, &part->transform, sizeof part->transform) % SURFACE_ID_OBJECT_COUNT);
    setup->tag =
        (instance->is_hero ? TAG_HERO : 0) | (source->mesh && primitive_mesh_is_curved(solid) ? TAG_TESSELLATED : 0);
    if (table->inputs.frame->weather.puddle_area > 0 && can_hold_puddles(instance, part))
        setup->tag |= TAG_HOLDS_PUDDLES;
    if (instance->model->is_floor) setup->tag |= TAG_KIT_FLOOR;
    setup->id_color = instance->id_color;
    surface_setup_set_former_pose(table, setup, former_pose_find_for_instance(table->inputs.frame, instance));
    return result;
}

static inline void part_setup_fill_record(surface_table *table, surface_record *record, draw_primitive primitive) {
    const draw_source *source = &table->inputs.draws->sources.items[primitive.source];
    while (table->sources.count <= primitive.source) VEC_PUSH(table->sources, nullptr);
    if (!table->sources.items[primitive.source])
        table->sources.items[primitive.source] = create_source_setup(table, source);
    const source_setup *part = table->sources.items[primitive.source];

    mesh_vertex vertices[3];
    const mesh_vertex *triangle[] = {&vertices[0], &vertices[1], &vertices[2]};
    vertex_extras extras[3];
    const bool has_extras = !source->mesh && part->surface.solid->mesh->extras;
    if (source->mesh) {
        for (int i = 0; i < 3; i++)
            triangle[i] = &source->mesh->vertices.items[source->mesh->indices.items[3 * primitive.index + i]];
    } else {
        const scene_mesh *mesh = part->surface.solid->mesh;
        const int *indices = &mesh->indices[3 * primitive.index];
        const vec3s first = source->vertices[indices[0]].position;
        vec3s normal = model_surface_compute_area_normal(source->vertices, indices);
        /* A back face is mapped as the viewer sees it, so that its texture is not mirrored. */
        const vec3s to_viewer =
            frustum_compute_view_vector(table->inputs.view, transform_apply_to_point(&part->setup.to_world, first));
        const bool is_back =
            glms_vec3_dot(transform_apply_to_vector(&part->setup.normal_matrix, normal), to_viewer) < 0;
        /* A pattern is projected onto the unposed mesh, so that it moves with the surface. */
        if (source->vertices != mesh->vertices) normal = model_surface_compute_area_normal(mesh->vertices, indices);
        for (int i = 0; has_extras && i < 3; i++) extras[i] = mesh->extras[indices[i]];
        const int direction = model_surface_get_dominant_direction(is_back ? glms_vec3_negate(normal) : normal);
        for (int i = 0; i < 3; i++) {
            model_surface_get_vertex(&part->surface, indices[i], direction, &vertices[i]);
            vertices[i].position = source->vertices[indices[i]].position;
            vertices[i].normal = source->vertices[indices[i]].normal;
        }
    }
    object_setup_fill_record(table, record, &part->setup, &part->surface, triangle, !source->mesh,
                             has_extras ? extras : nullptr);
}
