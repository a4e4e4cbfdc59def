/* Reads the node hierarchy of a glTF file's default scene, with its skins and default morph weights. */
#pragma once

#include "core/import/model/gltf/gltf_primitive.h"

/* The primitives of a mesh that have triangles. */
typedef struct {
    gltf_primitive *primitives;
    int primitive_count, target_count;
    int64_t triangle_count;
} gltf_mesh;

/* A node that draws a mesh. */
typedef struct {
    const cJSON *json;
    int node, skin; /* Indices in the scene; `skin` may be RIG_NONE. */
    gltf_mesh *mesh;
} gltf_mesh_instance;

/* Zero-initialize it. The arrays are as in scene_rig. */
typedef struct {
    VEC(rig_node) nodes;
    VEC(rig_joint) joints;
    VEC(rig_skin) skins;
    VEC(float) weights;
    VEC(gltf_mesh_instance) instances;
    int *node_indices;      /* For each node of the file: its index in `nodes`, or RIG_NONE. */
    int64_t triangle_count; /* Of all instances. */
    bool has_points_or_lines;
} gltf_scene;

/* Call gltf_scene_free even if it fails. */
[[nodiscard]] bool gltf_scene_read(gltf_file *file, gltf_scene *scene);
void gltf_scene_free(gltf_scene *scene);

/* Scales the quaternion `rotation` to unit length. A zero one becomes the identity. */
void gltf_normalize_rotation(float rotation[static 4]);
