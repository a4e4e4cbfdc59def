#include "cli/export/geometry_exporter.h"

#include "core/base/hash.h"
#include "render/geometry/uv_mapping.h"

/* A curved primitive has the level of detail of an image with this many pixels to the meter. */
static constexpr float PIXELS_PER_METER = 200;
/* Parts whose transforms round to the same multiples of this are equal. Their difference is rounding error. */
static constexpr double TRANSFORM_QUANTUM = 1.0 / 8192;

/* A surface of a solid, and its transform to the space of the mesh. */
typedef struct {
    const model_surface *surface;
    const scene_submesh *submesh; /* Null for a primitive and for cut faces, whose vertices have no `uv` or `tint`. */
    affine_transform transform, normal_matrix;
    const char *material_name;
} surface_source;

geometry_exporter geometry_exporter_create(glb_writer *glb, const shading_kernel *kernel,
                                           const loaded_scenario *scenario) {
    const uint32_t frame_seed = (uint32_t)scenario_derive_seed(scenario, STREAM_PATTERNS);
    geometry_exporter exporter = {
        {.glb = glb, .kernel = kernel, .frame_seed = frame_seed}, {.glb = glb}, .solids = scenario->solids.items};
    mesh_cache_reset(&exporter.primitive_meshes, scenario->solids.count);
    return exporter;
}

void geometry_exporter_free(geometry_exporter *exporter) {
    material_exporter_free(&exporter->materials);
    mesh_cache_free(&exporter->primitive_meshes);
    index_map_free(&exporter->model_mesh_indices);
}

static surface_source make_source(const model_surface *surface, const scene_submesh *submesh,
                                  const affine_transform *transform, const char *material_name) {
    return (surface_source){surface, submesh, *transform, transform_make_normal_matrix(transform), material_name};
}

/* A model without a texture is exported with its own UVs, which the renderer has no use for. */
static void keep_mesh_uvs(model_surface *surface, const scene_submesh *submesh) {
    const scene_material *material = &surface->part.material;
    if (material->texture == TEXTURE_NONE && !material->image) surface->uses_mesh_uvs = submesh->has_uvs;
}

static export_vertex convert_vertex(const surface_source *source, const mesh_vertex *vertex) {
    const model_surface *surface = source->surface;
    return (export_vertex){transform_apply_to_point(&source->transform, vertex->position),
                           transform_apply_to_vector(&source->normal_matrix, vertex->normal),
                           source->submesh ? vertex->uv : uv_mapping_compute_uv(vertex, &surface->part, surface->solid),
                           .color = source->submesh ? vertex->tint : glms_vec3_one()};
}

/* Returns the material of the triangles that start with `vertex`. */
static exported_material add_material(geometry_exporter *exporter, const surface_source *source,
                                      const mesh_vertex *vertex) {
    const scene_material *material = &source->surface->part.material;
    const decal_params *decal = &builtin_textures[material->texture].decal;
    const bool has_decal =
        material_exporter_is_baked(material) && decal->layer_count > 0 && decal_covers_vertex(decal, vertex);
    const material_request request = {source->material_name, *material, has_decal,
                                      .is_two_sided = source->submesh && source->submesh->is_two_sided};
    return material_exporter_add_material(&exporter->materials, &request);
}

/* `indices` are those of `vertices` in the mesh of their solid. */
static void add_triangle(geometry_exporter *exporter, const surface_source *source, const mesh_vertex vertices[3],
                         const int indices[3]) {
    const skinned_mesh *skin = exporter->assembler.skin;
    export_vertex converted[3];
    for (int i = 0; i < 3; i++) {
        converted[i] = convert_vertex(source, &vertices[i]);
        if (!skin) continue;
        converted[i].position = skin->vertices[indices[i]].position;
        converted[i].normal = skin->vertices[indices[i]].normal;
        converted[i].bind_vertex = (float)indices[i];
    }
    /* An apex has no angle of its own. That of the middle of its base keeps the pattern from shearing. */
    for (int i = 0; i < 3; i++)
        if (!isnan(vertices[i].arc_length) && vertices[i].position.x == 0 && vertices[i].position.z == 0)
            converted[i].uv.x = (converted[(i + 1) % 3].uv.x + converted[(i + 2) % 3].uv.x) / 2;
    const vertex_extras *extras = source->submesh ? source->surface->solid->mesh->extras : nullptr;
    for (int i = 0; extras && i < 3; i++)
        converted[i].extras_number = mesh_assembler_intern_extras(&exporter->assembler, &extras[indices[i]]);
    const exported_material material = add_material(exporter, source, &vertices[0]);
    mesh_assembler_add_triangle(&exporter->assembler, &material, converted);
}

static void add_primitive(geometry_exporter *exporter, const scene_part *part, const affine_transform *transform,
                          const char *material_name) {
    const scene_solid *solid = &exporter->solids[part->solid];
    const float radius =
        solid->bounds.max.x * MAX(glms_vec3_norm(part->transform.x), glms_vec3_norm(part->transform.z));
    const render_mesh *mesh =
        mesh_cache_get_lod(&exporter->primitive_meshes, exporter->solids, part->solid, radius * PIXELS_PER_METER);
    const model_surface surface = {solid, *part, false};
    const surface_source source = make_source(&surface, nullptr, transform, material_name);
    for (int first = 0; first < mesh->indices.count; first += 3) {
        mesh_vertex vertices[3];
        for (int i = 0; i < 3; i++) vertices[i] = mesh->vertices.items[mesh->indices.items[first + i]];
        add_triangle(exporter, &source, vertices, &mesh->indices.items[first]);
    }
}

static void add_submesh(geometry_exporter *exporter, const scene_part *part, const scene_submesh *submesh,
                        const affine_transform *transform, const char *material_name) {
    model_surface surface = model_surface_make(&exporter->solids[part->solid], part, submesh);
    keep_mesh_uvs(&surface, submesh);
    const surface_source source = make_source(&surface, submesh, transform, material_name);
    const scene_mesh *mesh = surface.solid->mesh;
    for (int triangle = submesh->first; triangle < submesh->first + submesh->count; triangle++) {
        const int *indices = &mesh->indices[3 * triangle];
        const int direction =
            model_surface_get_dominant_direction(model_surface_compute_area_normal(mesh->vertices, indices));
        mesh_vertex vertices[3];
        for (int i = 0; i < 3; i++) model_surface_get_vertex(&surface, indices[i], direction, &vertices[i]);
        add_triangle(exporter, &source, vertices, indices);
    }
}

string_buffer geometry_exporter_format_name(const char *name, int index, int count) {
    return count > 1 ? string_buffer_format("%s_%d", name, index) : string_buffer_format("%s", name);
}

static void add_part(geometry_exporter *exporter, const scene_part *part, const affine_transform *transform,
                     const char *name) {
    const scene_mesh *mesh = exporter->solids[part->solid].mesh;
    if (!mesh) {
        add_primitive(exporter, part, transform, name);
        return;
    }
    for (int i = 0; i < mesh->submesh_count; i++)
        add_submesh(exporter, part, &mesh->submeshes[i], transform,
                    geometry_exporter_format_name(name, i, mesh->submesh_count).text);
}

bool geometry_exporter_depends_on_scale(const scene_model *model) {
    for (int i = 0; i < model->part_count; i++) {
        const scene_material *material = &model->parts[i].material;
        if (material->texture != TEXTURE_NONE && !uv_mapping_is_fitted(material)) return true;
    }
    return false;
}

static uint64_t hash_part(uint64_t hash, const scene_solid *solids, const scene_part *part,
                          const affine_transform *transform) {
    const scene_solid *solid = &solids[part->solid];
    hash = hash_add(hash_add(hash, (uintptr_t)solid->mesh), (uintptr_t)solid->profile);
    hash = hash_add(hash_add(hash, solid->kind), (uint64_t)solid->side_count);
    hash = hash_add_bytes(hash, &part->overrides, sizeof part->overrides);
    /* The lengths of the axes are compared by their ratio, since the unit of a model's file may be far from a meter. */
    const vec3s lengths = {{glms_vec3_norm(transform->x), glms_vec3_norm(transform->y), glms_vec3_norm(transform->z)}};
    const vec3s vectors[] = {glms_vec3_divs(transform->x, lengths.x),
                             glms_vec3_divs(transform->y, lengths.y),
                             glms_vec3_divs(transform->z, lengths.z),
                             {{logf(lengths.x), logf(lengths.y), logf(lengths.z)}},
                             transform->origin};
    for (int i = 0; i < COUNT_OF(vectors); i++)
        for (int axis = 0; axis < 3; axis++)
            hash = hash_add_number(hash, round(vectors[i].raw[axis] / TRANSFORM_QUANTUM));
    return material_exporter_hash_material(hash, &part->material);
}

int geometry_exporter_add_skinned_part(geometry_exporter *exporter, const scene_part *part, const char *name) {
    /* Only the scale of the part can affect the mesh, through the mapping of a pattern. */
    const affine_transform *axes = &part->transform;
    const affine_transform scale = transform_scale(
        TRANSFORM_IDENTITY, (vec3s){{glms_vec3_norm(axes->x), glms_vec3_norm(axes->y), glms_vec3_norm(axes->z)}});
    const uint64_t hash = hash_part((uintptr_t)part->animation->mesh, exporter->solids, part, &scale);
    const int mesh_index = index_map_find(&exporter->model_mesh_indices, hash);
    if (mesh_index >= 0) return mesh_index;
    exporter->assembler.skin = part->animation->mesh;
    add_part(exporter, part, &TRANSFORM_IDENTITY, name);
    return index_map_insert(
        &exporter->model_mesh_indices, hash,
        mesh_assembler_finish_mesh(&exporter->assembler, geometry_exporter_format_mesh_name(name).text));
}

int geometry_exporter_add_model(geometry_exporter *exporter, const scene_model *model, const affine_transform *pivot,
                                const char *name) {
    const affine_transform to_node = transform_invert(pivot);
    affine_transform *transforms = MEM_NEW(affine_transform, model->part_count);
    uint64_t hash = 0;
    for (int i = 0; i < model->part_count; i++) {
        transforms[i] = transform_compose(&to_node, &model->parts[i].transform);
        /* Subtracting the origins first is exact for a part at the pivot, however far that is from the world's. */
        transforms[i].origin =
            transform_apply_to_vector(&to_node, glms_vec3_sub(model->parts[i].transform.origin, pivot->origin));
        hash = hash_part(hash, exporter->solids, &model->parts[i], &transforms[i]);
    }
    int mesh_index = index_map_find(&exporter->model_mesh_indices, hash);
    if (mesh_index < 0) {
        /* A puddle exists only as an effect of the weather. */
        for (int i = 0; i < model->part_count; i++)
            if (model->parts[i].material.surface != SURFACE_PUDDLE && !model->parts[i].animation)
                add_part(exporter, &model->parts[i], &transforms[i],
                         geometry_exporter_format_name(name, i, model->part_count).text);
        mesh_index = mesh_assembler_finish_mesh(&exporter->assembler, geometry_exporter_format_mesh_name(name).text);
        if (mesh_index >= 0) index_map_insert(&exporter->model_mesh_indices, hash, mesh_index);
    }
    mem_free(transforms);
    return mesh_index;
}

/* The positions are the fragment's own, and not transformed ones, so that neighboring faces share them exactly. */
static void add_face(geometry_exporter *exporter, const fragment_mesher *mesher, const frame_fragment *fragment,
                     int face_index, const char *material_name) {
    const scene_face *face = &fragment->faces[face_index];
    const int submesh_index = fragment_mesher_add_face(mesher, fragment, face_index);
    fragment_submesh *submesh = &mesher->submeshes[submesh_index];
    render_mesh *mesh = &submesh->mesh;
    const surface_source source =
        make_source(&submesh->surface, submesh->source, &submesh->surface.part.transform, material_name);
    const exported_material material = add_material(exporter, &source, &mesh->vertices.items[0]);
    for (int first = 0; first < mesh->indices.count; first += 3) {
        export_vertex vertices[3];
        for (int i = 0; i < 3; i++) {
            const int index = mesh->indices.items[first + i];
            vertices[i] = convert_vertex(&source, &mesh->vertices.items[index]);
            vertices[i].position = fragment->vertices[fragment->indices[face->first + index]];
            if (!fragment_mesher_has_extras(submesh)) continue;
            const vertex_extras extras =
                fragment_mesher_compute_extras(mesher, face, mesh->vertices.items[index].position);
            vertices[i].extras_number = mesh_assembler_intern_extras(&exporter->assembler, &extras);
        }
        mesh_assembler_add_triangle(&exporter->assembler, &material, vertices);
    }
    mesh->vertices.count = 0;
    mesh->indices.count = 0;
}

int geometry_exporter_add_fragment(geometry_exporter *exporter, const frame_debris *debris,
                                   const frame_fragment *fragment, const char *name, const char *material_prefix) {
    fragment_mesher mesher = fragment_mesher_create(&exporter->primitive_meshes, exporter->solids, debris);
    for (int i = 0; i < mesher.cut_submesh_index; i++)
        if (mesher.submeshes[i].source) keep_mesh_uvs(&mesher.submeshes[i].surface, mesher.submeshes[i].source);

    const string_buffer outer_name = string_buffer_format("%souter", material_prefix),
                        inner_name = string_buffer_format("%sinner", material_prefix);
    for (int i = 0; i < fragment->face_count; i++) {
        if (fragment->faces[i].source_face == FACE_CUT) continue;
        const int submesh_index = fragment_mesher_find_submesh(&mesher, &fragment->faces[i]);
        add_face(exporter, &mesher, fragment, i,
                 geometry_exporter_format_name(outer_name.text, submesh_index, mesher.cut_submesh_index).text);
    }
    for (int i = 0; i < fragment->face_count; i++)
        if (fragment->faces[i].source_face == FACE_CUT) add_face(exporter, &mesher, fragment, i, inner_name.text);
    fragment_mesher_free(&mesher);
    return mesh_assembler_finish_mesh(&exporter->assembler, name);
}
