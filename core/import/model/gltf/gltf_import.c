/* Flattens the scene into one mesh with a submesh for each material, and assembles its rig. */
#include "core/import/model/gltf/gltf_import.h"

#include "core/base/hash.h"
#include "core/import/model/gltf/gltf_animation.h"

/* One primitive of one node. */
typedef struct {
    const gltf_mesh_instance *instance;
    const gltf_primitive *primitive;
    int order; /* In the scene. */
} primitive_instance;

/* The builder's vertices are those of the rig, in the same order. */
typedef struct {
    gltf_file file;
    gltf_scene scene;
    mesh_builder *builder;
    bool has_clips;
    VEC(primitive_instance) primitives;
    affine_transform *node_transforms, *joint_transforms; /* To the file's space, at rest. */
    bool has_extras;
    VEC(vertex_extras) extras;
} gltf_importer;

static bool has_default_morph(const gltf_scene *scene, const rig_node *node) {
    for (int i = 0; i < node->weight_count; i++)
        if (scene->weights.items[node->first_weight + i] != 0) return true;
    return false;
}

static bool decode_instance(gltf_importer *importer, const gltf_mesh_instance *instance) {
    gltf_file *file = &importer->file;
    const gltf_scene *scene = &importer->scene;
    mem_arena *rig_arena = importer->has_clips ? file->cache->arena : &file->scratch;
    const bool needs_targets = importer->has_clips || has_default_morph(scene, &scene->nodes.items[instance->node]);
    for (int i = 0; i < instance->mesh->primitive_count; i++) {
        gltf_primitive *primitive = &instance->mesh->primitives[i];
        if (!gltf_primitive_decode(file, primitive, rig_arena) ||
            (needs_targets && !gltf_primitive_decode_targets(file, primitive, instance->mesh->target_count, rig_arena)))
            return false;
        if (instance->skin != RIG_NONE && primitive->max_joint >= scene->skins.items[instance->skin].joint_count)
            return GLTF_FAIL(file, primitive->json, "joint %d is out of range (the skin has %d)", primitive->max_joint,
                             scene->skins.items[instance->skin].joint_count);
        importer->has_extras |= primitive->alphas || primitive->material->uv_set_count > 1;
        importer->builder->has_colors |= primitive->colors != nullptr;
        VEC_PUSH(importer->primitives, (primitive_instance){instance, primitive, importer->primitives.count});
    }
    return true;
}

static void compute_rest_transforms(gltf_importer *importer) {
    const gltf_scene *scene = &importer->scene;
    affine_transform *nodes = ARENA_NEW(&importer->file.scratch, affine_transform, scene->nodes.count);
    for (int i = 0; i < scene->nodes.count; i++) {
        const rig_node *node = &scene->nodes.items[i];
        nodes[i] =
            node->parent == RIG_NONE ? node->transform : transform_compose(&nodes[node->parent], &node->transform);
    }
    importer->node_transforms = nodes;
    importer->joint_transforms = ARENA_NEW(&importer->file.scratch, affine_transform, scene->joints.count);
    for (int i = 0; i < scene->joints.count; i++)
        importer->joint_transforms[i] =
            transform_compose(&nodes[scene->joints.items[i].node], &scene->joints.items[i].inverse_bind);
}

static bool is_skinned(const primitive_instance *source) {
    return source->instance->skin != RIG_NONE && source->primitive->influences;
}

static affine_transform compute_vertex_transform(const gltf_importer *importer, const primitive_instance *source,
                                                 int vertex) {
    if (!is_skinned(source)) return importer->node_transforms[source->instance->node];
    const gltf_primitive *primitive = source->primitive;
    const int first_joint = importer->scene.skins.items[source->instance->skin].first_joint;
    affine_transform sum = {};
    for (int i = 0; i < primitive->influence_count; i++) {
        const rig_influence influence = primitive->influences[vertex * primitive->influence_count + i];
        if (influence.weight == 0) continue;
        const affine_transform *joint = &importer->joint_transforms[first_joint + influence.joint];
        sum = (affine_transform){glms_vec3_muladds(joint->x, influence.weight, sum.x),
                                 glms_vec3_muladds(joint->y, influence.weight, sum.y),
                                 glms_vec3_muladds(joint->z, influence.weight, sum.z),
                                 glms_vec3_muladds(joint->origin, influence.weight, sum.origin)};
    }
    return sum;
}

/* The result keeps the length of a normal near 1, whatever the scale of `transform`. */
static affine_transform compute_normal_matrix(const affine_transform *transform, bool *is_mirrored) {
    const affine_transform normalized =
        transform_scale(*transform, glms_vec3_broadcast(1 / transform_get_max_scale(transform)));
    const affine_transform matrix = transform_make_normal_matrix(&normalized);
    *is_mirrored = glms_vec3_dot(normalized.x, matrix.x) < 0;
    return *is_mirrored ? transform_scale(matrix, glms_vec3_broadcast(-1)) : matrix;
}

/* Returns the vertex with the node's default morph weights. */
static scene_vertex morph_vertex(const gltf_importer *importer, const primitive_instance *source, int index) {
    const gltf_primitive *primitive = source->primitive;
    const rig_node *node = &importer->scene.nodes.items[source->instance->node];
    scene_vertex vertex = {.position = primitive->positions[index]};
    if (primitive->normals) vertex.normal = primitive->normals[index];
    if (primitive->uv_sets[0]) vertex.uv = primitive->uv_sets[0][index];
    for (int i = 0; primitive->targets && i < node->weight_count; i++) {
        const float weight = importer->scene.weights.items[node->first_weight + i];
        const rig_morph_target *target = &primitive->targets[i];
        if (target->positions) vertex.position = glms_vec3_muladds(target->positions[index], weight, vertex.position);
        if (target->normals) vertex.normal = glms_vec3_muladds(target->normals[index], weight, vertex.normal);
    }
    return vertex;
}

/* A UV set that the primitive lacks repeats the first. */
static vertex_extras collect_extras(const gltf_primitive *primitive, int index) {
    vertex_extras extras = {.alpha = primitive->alphas ? primitive->alphas[index] : 1};
    for (int set = 1; set < primitive->material->uv_set_count; set++) {
        const vec2s *uvs = primitive->uv_sets[set] ? primitive->uv_sets[set] : primitive->uv_sets[0];
        if (uvs) extras.uvs[set - 1] = uvs[index];
    }
    return extras;
}

/* Hashes what determines the position of a vertex in other poses. */
static uint64_t hash_deformation(uint64_t hash, const primitive_instance *source, int index) {
    const gltf_primitive *primitive = source->primitive;
    hash = hash_add_bytes(hash, &primitive->positions[index], sizeof(vec3s));
    if (primitive->normals) hash = hash_add_bytes(hash, &primitive->normals[index], sizeof(vec3s));
    if (is_skinned(source))
        hash = hash_add_bytes(hash, &primitive->influences[index * primitive->influence_count],
                              (size_t)primitive->influence_count * sizeof(rig_influence));
    for (int i = 0; i < source->instance->mesh->target_count; i++) {
        const rig_morph_target *target = &primitive->targets[i];
        if (target->positions) hash = hash_add_bytes(hash, &target->positions[index], sizeof(vec3s));
        if (target->normals) hash = hash_add_bytes(hash, &target->normals[index], sizeof(vec3s));
    }
    return hash;
}

static bool add_primitive(gltf_importer *importer, const primitive_instance *source) {
    const gltf_primitive *primitive = source->primitive;
    mesh_builder *builder = importer->builder;
    const int first_vertex = builder->vertices.count;
    bool is_mirrored;
    affine_transform transform = compute_vertex_transform(importer, source, 0);
    affine_transform normal_matrix = compute_normal_matrix(&transform, &is_mirrored);
    for (int i = 0; i < primitive->vertex_count; i++) {
        if (is_skinned(source)) {
            transform = compute_vertex_transform(importer, source, i);
            normal_matrix = compute_normal_matrix(&transform, &(bool){});
        }
        scene_vertex vertex = morph_vertex(importer, source, i);
        vertex.position = transform_apply_to_point(&transform, vertex.position);
        if (primitive->normals) vertex.normal = transform_apply_to_vector(&normal_matrix, vertex.normal);
        uint64_t hash = hash_add(0, (uint64_t)source->order);
        if (importer->has_clips) hash = hash_deformation(hash, source, i);
        if (importer->has_extras) {
            const vertex_extras extras = collect_extras(primitive, i);
            VEC_PUSH(importer->extras, extras);
            hash = hash_add_bytes(hash, &extras, sizeof extras);
        }
        const vec3s color = primitive->colors ? primitive->colors[i] : glms_vec3_one();
        const mesh_builder_vertex result = {vertex, color, mesh_builder_make_weld_key(hash)};
        if (!mesh_builder_add_vertex(builder, result, primitive->file_indices[i])) return false;
    }
    /* A triangle that a morph or a zero scale collapses at rest may open in another pose. */
    builder->preserves_degenerate_triangles =
        importer->has_clips && (primitive->targets || transform_get_max_scale(&transform) == 0);
    for (const int *indices = primitive->indices; indices < primitive->indices + 3 * primitive->triangle_count;
         indices += 3)
        mesh_builder_add_triangle(builder, first_vertex + indices[is_mirrored ? 2 : 0], first_vertex + indices[1],
                                  first_vertex + indices[is_mirrored ? 0 : 2]);
    return true;
}

/* Primitives that compare equal share a submesh. The default material is last. */
static int compare_materials(const gltf_primitive *a, const gltf_primitive *b) {
    if (a->material_index != b->material_index)
        return THREE_WAY_COMPARE((unsigned)a->material_index, (unsigned)b->material_index);
    if (!a->colors != !b->colors) return a->colors ? 1 : -1;
    return THREE_WAY_COMPARE(!a->uv_sets[0], !b->uv_sets[0]);
}

static int compare_primitives(const void *first, const void *second) {
    const primitive_instance *a = first, *b = second;
    const int order = compare_materials(a->primitive, b->primitive);
    return order ? order : THREE_WAY_COMPARE(a->order, b->order);
}

static bool add_submeshes(gltf_importer *importer) {
    int64_t triangle_count = 0; /* Draco data may have more than its accessors declare. */
    for (int i = 0; i < importer->primitives.count; i++)
        triangle_count += importer->primitives.items[i].primitive->triangle_count;
    if (!mesh_builder_check_limit(importer->builder, triangle_count)) return false;
    VEC_SORT(importer->primitives, compare_primitives);
    for (int i = 0; i < importer->primitives.count; i++) {
        const primitive_instance *source = &importer->primitives.items[i];
        const gltf_primitive *primitive = source->primitive;
        if (i == 0 || compare_materials(source[-1].primitive, primitive) != 0) {
            scene_submesh submesh = primitive->material->submesh;
            submesh.has_uvs = primitive->uv_sets[0] != nullptr;
            if (primitive->material_index == GLTF_NONE && primitive->colors) submesh.color = glms_vec3_one();
            mesh_builder_begin_submesh(importer->builder, submesh);
        }
        if (!add_primitive(importer, source)) return false;
    }
    return true;
}

static const scene_rig *create_rig(const gltf_importer *importer, const rig_clip *clips) {
    mem_arena *arena = importer->file.cache->arena;
    rig_primitive *primitives = ARENA_NEW(arena, rig_primitive, importer->primitives.count);
    for (int i = 0, first_vertex = 0; i < importer->primitives.count; i++) {
        const primitive_instance *source = &importer->primitives.items[i];
        const gltf_primitive *primitive = source->primitive;
        rig_primitive *result = &primitives[i];
        *result = (rig_primitive){source->instance->node, first_vertex, primitive->vertex_count,
                                  .skin = is_skinned(source) ? source->instance->skin : RIG_NONE};
        first_vertex += primitive->vertex_count;
        if (!importer->has_clips) continue;
        result->positions = primitive->positions;
        result->normals = primitive->normals;
        result->targets = primitive->targets;
        result->influences = is_skinned(source) ? primitive->influences : nullptr;
        result->influence_count = is_skinned(source) ? primitive->influence_count : 0;
    }
    const gltf_scene *scene = &importer->scene;
    const scene_rig rig = {.nodes = ARENA_COPY_VEC(arena, scene->nodes),
                           .joints = ARENA_COPY_VEC(arena, scene->joints),
                           .skins = ARENA_COPY_VEC(arena, scene->skins),
                           .primitives = primitives,
                           .weights = ARENA_COPY_VEC(arena, scene->weights),
                           .clips = clips,
                           .node_count = scene->nodes.count,
                           .joint_count = scene->joints.count,
                           .primitive_count = importer->primitives.count,
                           .weight_count = scene->weights.count,
                           .clip_count = importer->file.collections[GLTF_ANIMATIONS].count};
    return arena_copy(arena, &rig, 1, sizeof rig);
}

static scene_mesh *build_mesh(gltf_importer *importer) {
    gltf_file *file = &importer->file;
    const gltf_scene *scene = &importer->scene;
    if (scene->triangle_count == 0 && scene->has_points_or_lines) {
        mesh_builder_reject_points_and_lines(importer->builder);
        return nullptr;
    }
    importer->has_clips = file->collections[GLTF_ANIMATIONS].count > 0;
    const rig_clip *clips = gltf_animation_read_clips(file, scene);
    for (int i = 0; i < scene->instances.count && gltf_is_valid(file); i++)
        decode_instance(importer, &scene->instances.items[i]);
    if (!gltf_is_valid(file)) return nullptr;
    compute_rest_transforms(importer);
    scene_mesh *mesh = add_submeshes(importer) ? mesh_builder_finish(importer->builder) : nullptr;
    if (!mesh) return nullptr;
    const int *sources = importer->builder->source_vertices;
    mesh->rig = create_rig(importer, clips);
    mesh->rig_vertices = arena_copy(file->cache->arena, sources, (size_t)mesh->vertex_count, sizeof *sources);
    if (!importer->has_extras) return mesh;
    vertex_extras *extras = ARENA_NEW(file->cache->arena, vertex_extras, mesh->vertex_count);
    for (int i = 0; i < mesh->vertex_count; i++) extras[i] = importer->extras.items[sources[i]];
    mesh->extras = extras;
    return mesh;
}

scene_mesh *gltf_import_model(mesh_builder *builder) {
    gltf_importer importer = {.file = {builder->cache, builder->path, .error = builder->error}, .builder = builder};
    builder->smoothing_group = SMOOTHING_FLAT;
    const bool has_scene = gltf_file_open(&importer.file) && gltf_scene_read(&importer.file, &importer.scene);
    scene_mesh *mesh = has_scene ? build_mesh(&importer) : nullptr;
    mem_free(importer.primitives.items);
    mem_free(importer.extras.items);
    gltf_scene_free(&importer.scene);
    gltf_file_close(&importer.file);
    return mesh;
}
