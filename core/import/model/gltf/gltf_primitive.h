/* Decodes a glTF mesh primitive to a triangle list, with only the vertices that it uses. */
#pragma once

#include "core/import/model/gltf/gltf_material.h"

typedef struct {
    const cJSON *json;
    int material_index; /* Or GLTF_NONE. */
    int triangle_count; /* As declared, until it is decoded. */
    int target_count;
    bool is_points_or_lines;
    const gltf_material *material; /* This and the following members are set by gltf_primitive_decode. */
    int element_count;             /* Of each attribute in the file. */
    int vertex_count;
    int *indices;
    int *file_indices; /* For each vertex, its element in the accessors. */
    /* For each vertex. All but `positions` may be null. UVs have their origin at the lower left. */
    vec3s *positions, *normals, *colors;
    float *alphas;
    vec2s *uv_sets[MATERIAL_MAX_UV_SETS];
    rig_influence *influences; /* A joint whose weight is 0 has the index 0. */
    int influence_count, max_joint;
    rig_morph_target *targets; /* Set by gltf_primitive_decode_targets. */
} gltf_primitive;

/* Reads the JSON of a primitive. Points, lines and a primitive without positions have a `triangle_count` of 0. */
gltf_primitive gltf_primitive_describe(const gltf_file *file, const cJSON *json);
/* Positions, normals and influences are allocated in `rig_arena`, and the rest is freed with the file. Does nothing if
 * `primitive` is already decoded. */
[[nodiscard]] bool gltf_primitive_decode(gltf_file *file, gltf_primitive *primitive, mem_arena *rig_arena);
/* Decodes `target_count` morph targets, of which any that the primitive lacks are empty. */
[[nodiscard]] bool gltf_primitive_decode_targets(gltf_file *file, gltf_primitive *primitive, int target_count,
                                                 mem_arena *rig_arena);
