/* An iterative pre-order traversal, so that a parent precedes its children and depth costs no stack. */
#include "core/import/model/gltf/gltf_scene.h"

#include "core/base/union_find.h"
#include "core/import/model/gltf/gltf_accessor.h"
#include "core/math/quat.h"

#include <string.h>

static constexpr int MATRIX_SIZE = 16;

typedef struct {
    int index;  /* In the file. */
    int parent; /* In the scene. */
    bool is_drawn;
} pending_node;

typedef struct {
    gltf_file *file;
    gltf_scene *scene;
    int *parents; /* For each node of the file: its parent in the file, or GLTF_NONE. */
    VEC(pending_node) stack;
} scene_reader;

void gltf_normalize_rotation(float rotation[static 4]) {
    double squared_length = 0;
    for (int i = 0; i < 4; i++) squared_length += (double)rotation[i] * rotation[i];
    for (int i = 0; i < 4; i++) rotation[i] = squared_length > 0 ? (float)(rotation[i] / sqrt(squared_length)) : i == 3;
}

/* `values` is a column-major 4 x 4 matrix. */
static affine_transform convert_matrix(const float *values) {
    return (affine_transform){{{values[0], values[1], values[2]}},
                              {{values[4], values[5], values[6]}},
                              {{values[8], values[9], values[10]}},
                              {{values[12], values[13], values[14]}}};
}

static void compose_transform(rig_node *node) {
    gltf_normalize_rotation(node->rotation);
    const float *values = node->rotation;
    const quat rotation = quat_make_normalized((vec3d){values[0], values[1], values[2]}, values[3]);
    node->transform = quat_make_transform(rotation, vec3d_from_vec3s(node->scale), node->translation);
}

/* glTF forbids tracks on a node with a matrix, but some exporters write them. */
static void decompose_transform(rig_node *node) {
    const affine_transform *transform = &node->transform;
    const float determinant = transform_compute_determinant(transform);
    node->translation = transform->origin;
    if (!isnormal(determinant)) return;
    const vec3s scale = {{copysignf(glms_vec3_norm(transform->x), determinant), glms_vec3_norm(transform->y),
                          glms_vec3_norm(transform->z)}};
    const affine_transform rigid = transform_scale(*transform, glms_vec3_div(glms_vec3_one(), scale));
    const quat rotation = quat_from_transform(&rigid);
    if (!isfinite(rotation.w) || !isfinite(glms_vec3_norm2(scale))) return;
    node->scale = scale;
    memcpy(node->rotation, vec3d_to_vec3s(rotation.xyz).raw, sizeof(vec3s));
    node->rotation[3] = (float)rotation.w;
}

static rig_node make_node(const char *name, int parent) {
    return (rig_node){name, parent, TRANSFORM_IDENTITY, .scale = glms_vec3_one(), .rotation = {0, 0, 0, 1}};
}

static rig_node read_node(const gltf_file *file, const cJSON *json, int parent) {
    rig_node node = make_node(gltf_copy_name(file, json), parent);
    float matrix[MATRIX_SIZE] = {};
    if (gltf_get_floats(file, json, "matrix", matrix, MATRIX_SIZE)) {
        node.transform = convert_matrix(matrix);
        decompose_transform(&node);
        return node;
    }
    gltf_get_floats(file, json, "translation", node.translation.raw, 3);
    gltf_get_floats(file, json, "rotation", node.rotation, 4);
    gltf_get_floats(file, json, "scale", node.scale.raw, 3);
    compose_transform(&node);
    return node;
}

static gltf_mesh *describe_mesh(const scene_reader *reader, int index) {
    gltf_file *file = reader->file;
    gltf_item *item = gltf_get_item(file, GLTF_MESHES, index);
    if (item->parsed) return item->parsed;
    const cJSON *primitives = gltf_get_object_array(file, item->json, "primitives"), *json;
    gltf_mesh *mesh = item->parsed = ARENA_NEW(&file->scratch, gltf_mesh, 1);
    mesh->primitives = ARENA_NEW(&file->scratch, gltf_primitive, cJSON_GetArraySize(primitives));
    cJSON_ArrayForEach(json, primitives) {
        const gltf_primitive primitive = gltf_primitive_describe(file, json);
        mesh->target_count = MAX(mesh->target_count, primitive.target_count);
        mesh->triangle_count += primitive.triangle_count;
        reader->scene->has_points_or_lines |= primitive.is_points_or_lines;
        if (primitive.triangle_count > 0) mesh->primitives[mesh->primitive_count++] = primitive;
    }
    return mesh;
}

/* A node's weights override those of its mesh. Any that both omit are 0. */
static void read_weights(const scene_reader *reader, const gltf_mesh_instance *instance, const cJSON *mesh_json) {
    const gltf_file *file = reader->file;
    gltf_scene *scene = reader->scene;
    const int first = scene->weights.count, count = instance->mesh->target_count;
    if (count == 0) return;
    if (count > RIG_MAX_MORPH_WEIGHTS - first) {
        json_report_error(&file->document, instance->json, file->error,
                          "the total morph target count is over the limit of %d", RIG_MAX_MORPH_WEIGHTS);
        return;
    }
    for (int i = 0; i < count; i++) VEC_PUSH(scene->weights, 0);
    const cJSON *owner = gltf_get_member(instance->json, "weights") ? instance->json : mesh_json;
    if (cJSON_GetArraySize(gltf_get_array(file, owner, "weights")) > 0)
        gltf_get_floats(file, owner, "weights", &scene->weights.items[first], count);
    scene->nodes.items[instance->node].first_weight = first;
    scene->nodes.items[instance->node].weight_count = count;
}

static bool count_triangles(const scene_reader *reader, int64_t triangle_count) {
    const gltf_file *file = reader->file;
    reader->scene->triangle_count += triangle_count;
    return asset_cache_check_triangle_count(
        file->path, (double)(file->cache->triangle_count + reader->scene->triangle_count), file->error);
}

/* Adds a child node for each instance of EXT_mesh_gpu_instancing. */
static void expand_instances(const scene_reader *reader, gltf_mesh_instance instance, const cJSON *attributes,
                             const cJSON *mesh_json) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    static const int component_counts[] = {3, 4, 3};
    gltf_file *file = reader->file;
    const gltf_accessor *accessors[COUNT_OF(names)] = {};
    int count = 0;
    for (int i = 0; i < COUNT_OF(names); i++) {
        const int index = gltf_get_index(file, attributes, names[i], GLTF_ACCESSORS);
        if (index != GLTF_NONE) accessors[i] = gltf_accessor_load(file, index);
        if (accessors[i]) count = MAX(count, accessors[i]->count);
    }
    for (int i = 0; i < COUNT_OF(names); i++) gltf_accessor_check_shape(file, accessors[i], component_counts[i], count);
    count_triangles(reader, count * MIN(instance.mesh->triangle_count, INT32_MAX));
    const int parent = instance.node;
    for (int element = 0; element < count && gltf_is_valid(file); element++) {
        rig_node node = make_node("", parent);
        float *const factors[] = {node.translation.raw, node.rotation, node.scale.raw};
        for (int i = 0; i < COUNT_OF(names); i++)
            if (accessors[i]) gltf_accessor_read_element(accessors[i], element, factors[i]);
        compose_transform(&node);
        instance.node = VEC_PUSH(reader->scene->nodes, node);
        read_weights(reader, &instance, mesh_json);
        VEC_PUSH(reader->scene->instances, instance);
    }
}

static void add_mesh_instance(const scene_reader *reader, const cJSON *json, int node) {
    gltf_file *file = reader->file;
    const int index = gltf_get_index(file, json, "mesh", GLTF_MESHES);
    if (index == GLTF_NONE) return;
    const gltf_mesh_instance instance = {json, node, RIG_NONE, describe_mesh(reader, index)};
    if (instance.mesh->primitive_count == 0) return;
    const cJSON *mesh_json = gltf_get_item(file, GLTF_MESHES, index)->json;
    const cJSON *attributes =
        gltf_get_object(file, gltf_get_extension(file, json, "EXT_mesh_gpu_instancing"), "attributes");
    if (attributes) {
        expand_instances(reader, instance, attributes, mesh_json);
    } else if (count_triangles(reader, instance.mesh->triangle_count)) {
        read_weights(reader, &instance, mesh_json);
        VEC_PUSH(reader->scene->instances, instance);
    }
}

static void push_children(scene_reader *reader, const cJSON *json, int parent, bool is_drawn) {
    const cJSON *children = gltf_get_member(json, "children");
    if (!children || !children->child) return;
    /* cJSON links the first element of an array back to the last. */
    for (const cJSON *child = children->child->prev;; child = child->prev) {
        VEC_PUSH(reader->stack, (pending_node){(int)child->valuedouble, parent, is_drawn});
        if (child == children->child) return;
    }
}

/* Adds the subtree at `root`, unless the scene has it already. */
static void add_tree(scene_reader *reader, int root, bool is_drawn) {
    const gltf_file *file = reader->file;
    gltf_scene *scene = reader->scene;
    VEC_PUSH(reader->stack, (pending_node){root, RIG_NONE, is_drawn});
    while (reader->stack.count > 0 && gltf_is_valid(file)) {
        const pending_node pending = reader->stack.items[--reader->stack.count];
        if (scene->node_indices[pending.index] != RIG_NONE) continue;
        const cJSON *json = gltf_get_item(file, GLTF_NODES, pending.index)->json;
        const int node = VEC_PUSH(scene->nodes, read_node(file, json, pending.parent));
        scene->node_indices[pending.index] = node;
        const bool is_visible =
            pending.is_drawn &&
            gltf_get_bool(file, gltf_get_extension(file, json, "KHR_node_visibility"), "visible", true);
        if (is_visible) add_mesh_instance(reader, json, node);
        push_children(reader, json, node, is_visible);
    }
}

/* Checks that the nodes form disjoint trees. */
static bool find_parents(const scene_reader *reader) {
    gltf_file *file = reader->file;
    const int count = file->collections[GLTF_NODES].count;
    int *sets = ARENA_NEW(&file->scratch, int, count);
    for (int i = 0; i < count; i++) reader->parents[i] = GLTF_NONE;
    for (int i = 0; i < count; i++) {
        const cJSON *children = gltf_get_array(file, gltf_get_item(file, GLTF_NODES, i)->json, "children"), *child;
        cJSON_ArrayForEach(child, children) {
            const int index = gltf_resolve_index(file, child, GLTF_NODES);
            if (index == GLTF_NONE) return false;
            if (reader->parents[index] != GLTF_NONE) return GLTF_FAIL(file, child, "node %d has two parents", index);
            if (union_find_get_root(sets, i) == union_find_get_root(sets, index))
                return GLTF_FAIL(file, child, "node %d is its own ancestor", index);
            union_find_merge_sets(sets, i, index);
            reader->parents[index] = i;
        }
    }
    return gltf_is_valid(file);
}

/* A file without scenes is a library of nodes, all of which are drawn. */
static void add_default_scene(scene_reader *reader) {
    const gltf_file *file = reader->file;
    const int index = gltf_get_index(file, file->document.root, "scene", GLTF_SCENES);
    if (file->collections[GLTF_SCENES].count == 0) {
        for (int i = 0; i < file->collections[GLTF_NODES].count; i++)
            if (reader->parents[i] == GLTF_NONE) add_tree(reader, i, true);
        return;
    }
    const cJSON *roots = gltf_get_array(file, gltf_get_item(file, GLTF_SCENES, MAX(index, 0))->json, "nodes"), *root;
    /* Some exporters list child nodes too. Those that a listed ancestor has not added become roots. */
    for (int pass = 0; pass < 2; pass++) {
        cJSON_ArrayForEach(root, roots) {
            const int node = gltf_resolve_index(file, root, GLTF_NODES);
            if (node != GLTF_NONE && (pass > 0 || reader->parents[node] == GLTF_NONE)) add_tree(reader, node, true);
        }
    }
}

/* Returns the index in the scene of a joint, whose tree is added if it is outside the scene. */
static int resolve_joint(scene_reader *reader, const cJSON *joint) {
    const int index = gltf_resolve_index(reader->file, joint, GLTF_NODES);
    if (index == GLTF_NONE) return RIG_NONE;
    if (reader->scene->node_indices[index] == RIG_NONE) {
        int root = index;
        while (reader->parents[root] != GLTF_NONE) root = reader->parents[root];
        add_tree(reader, root, false);
    }
    return reader->scene->node_indices[index];
}

static int add_skin(scene_reader *reader, const cJSON *json) {
    gltf_file *file = reader->file;
    gltf_scene *scene = reader->scene;
    const cJSON *joints = gltf_get_array(file, json, "joints"), *joint;
    const rig_skin skin = {scene->joints.count, cJSON_GetArraySize(joints)};
    if (skin.joint_count == 0) json_report_error(&file->document, json, file->error, "the skin has no joints");
    if (skin.joint_count > RIG_MAX_JOINTS - skin.first_joint)
        json_report_error(&file->document, json, file->error, "the total joint count of %d is over the limit of %d",
                          skin.first_joint + skin.joint_count, RIG_MAX_JOINTS);
    if (!gltf_is_valid(file)) return RIG_NONE;
    const int index = gltf_get_index(file, json, "inverseBindMatrices", GLTF_ACCESSORS);
    const gltf_accessor *accessor = index == GLTF_NONE ? nullptr : gltf_accessor_load(file, index);
    float *matrices = ARENA_NEW(&file->scratch, float, MATRIX_SIZE *skin.joint_count);
    const bool has_matrices = gltf_accessor_check_shape(file, accessor, MATRIX_SIZE, skin.joint_count) &&
                              gltf_accessor_read_finite(file, accessor, skin.joint_count, matrices);
    cJSON_ArrayForEach(joint, joints) {
        const int node = resolve_joint(reader, joint);
        VEC_PUSH(scene->joints, (rig_joint){node, has_matrices ? convert_matrix(matrices) : TRANSFORM_IDENTITY});
        matrices += MATRIX_SIZE;
    }
    return VEC_PUSH(scene->skins, skin);
}

static void assign_skins(scene_reader *reader) {
    gltf_file *file = reader->file;
    int *skin_numbers = ARENA_NEW(&file->scratch, int, file->collections[GLTF_SKINS].count); /* 1 + an index, or 0. */
    for (int i = 0; i < reader->scene->instances.count && gltf_is_valid(file); i++) {
        gltf_mesh_instance *instance = &reader->scene->instances.items[i];
        const int index = gltf_get_index(file, instance->json, "skin", GLTF_SKINS);
        if (index == GLTF_NONE) continue;
        if (skin_numbers[index] == 0)
            skin_numbers[index] = 1 + add_skin(reader, gltf_get_item(file, GLTF_SKINS, index)->json);
        instance->skin = skin_numbers[index] - 1;
    }
}

bool gltf_scene_read(gltf_file *file, gltf_scene *scene) {
    const int node_count = file->collections[GLTF_NODES].count;
    scene_reader reader = {file, scene, .parents = ARENA_NEW(&file->scratch, int, node_count)};
    scene->node_indices = ARENA_NEW(&file->scratch, int, node_count);
    for (int i = 0; i < node_count; i++) scene->node_indices[i] = RIG_NONE;
    if (find_parents(&reader)) {
        add_default_scene(&reader);
        assign_skins(&reader);
    }
    mem_free(reader.stack.items);
    return gltf_is_valid(file);
}

void gltf_scene_free(gltf_scene *scene) {
    mem_free(scene->nodes.items);
    mem_free(scene->joints.items);
    mem_free(scene->skins.items);
    mem_free(scene->weights.items);
    mem_free(scene->instances.items);
}
