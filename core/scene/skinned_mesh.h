/* The data that deforms the vertices of a scene_mesh: morph targets, and then linear blend skinning. A primitive that
 * follows one node is skinned to that node alone. */
#pragma once

#include "core/scene/mesh.h"

typedef struct {
    int node;
    affine_transform inverse_bind;
    aabb bounds;        /* Of the bind positions that it influences. */
    vec3s morph_extent; /* The maximum displacement of those positions by morph weights from -1 to 1. */
} skin_joint;

typedef struct {
    vec3s position;
    vec3s normal; /* Zero for flat shading. */
    int first_influence, influence_count;
    int primitive, primitive_vertex; /* Indices of the rig's primitive, and of the vertex in it. */
} bind_vertex;

typedef struct {
    const scene_mesh *source;        /* It has the rig and the triangles. */
    const bind_vertex *vertices;     /* Parallel to those of `source`. */
    const rig_influence *influences; /* Their weights are positive, and they index `joints`. */
    const skin_joint *joints;        /* Those that influence a vertex. */
    int joint_count;
    bool has_flat_vertices;
} skinned_mesh;

typedef struct {
    const affine_transform *joints; /* For each skin_joint: from the space of its node to that of the mesh. */
    const float *weights;           /* The rig's morph weights. */
    aabb bounds;                    /* It contains the posed vertices. */
} mesh_pose;

/* The clip that a part loops. The part's solid is one pose of it, which gives the part's shape to collisions, sight
 * and fracture. */
typedef struct {
    const skinned_mesh *mesh;
    int clip;
    aabb bounds; /* Of sampled poses of the clip, in the space of the solid. */
} part_animation;
