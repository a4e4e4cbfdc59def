/* The node hierarchy of a model, with its skins, morph targets and animation clips, as glTF 2.0 defines them. It is
 * plain data, immutable after loading. The reader validates every index, count and number, and users trust them.
 *
 * Coordinates are those of the file. A scene_mesh is the rig's rest pose: the primitives with the default morph
 * weights, skinned or transformed by the nodes' own transforms, and then translated by `scene_mesh.origin`. */
#pragma once

#include "core/base/binary_search.h"
#include "core/math/transform.h"

#include <stdint.h>

constexpr int RIG_NONE = -1; /* An absent node, skin or clip. */

/* Limits for one model. */
constexpr int RIG_MAX_JOINTS = 4096;        /* The sum over the skins. */
constexpr int RIG_MAX_KEYFRAMES = 4000000;  /* The sum over the tracks; each morph weight of a key counts as one. */
constexpr int RIG_MAX_MORPH_WEIGHTS = 4096; /* The sum over the nodes. */

typedef struct {
    const char *name;           /* UTF-8; empty if it has none. Names need not be unique. */
    int parent;                 /* Less than the node's own index, or RIG_NONE. */
    affine_transform transform; /* To the parent's space, at rest. */
    /* The factors of `transform`, which tracks replace. They are read only if a track targets the node. */
    vec3s translation, scale;
    float rotation[4];              /* A unit quaternion: x, y, z, w. */
    int first_weight, weight_count; /* A range of `scene_rig.weights`: one for each morph target of its primitives. */
} rig_node;

typedef struct {
    int node;
    affine_transform inverse_bind;
} rig_joint;

typedef struct {
    int first_joint, joint_count; /* A range of `scene_rig.joints`. */
} rig_skin;

typedef struct {
    int joint; /* Less than the skin's `joint_count`, even if `weight` is 0. */
    float weight;
} rig_influence;

/* Displacements for each vertex of a primitive. Either array may be null. */
typedef struct {
    const vec3s *positions, *normals;
} rig_morph_target;

/* One primitive of one node's mesh. Nodes that share a mesh may share the arrays. In a rig without clips only `node`
 * and the vertex range are read, so the arrays may be null. */
typedef struct {
    int node;
    int first_vertex, vertex_count;  /* Its range of the rig's vertex indices: see `scene_mesh.rig_vertices`. */
    const vec3s *positions;          /* As in the file: before morphing, skinning and the node's transform. */
    const vec3s *normals;            /* Likewise; null for flat shading. */
    int skin;                        /* Or RIG_NONE. A skinned primitive ignores the transform of `node`. */
    int influence_count;             /* For each vertex: 4 for each set of joints and weights. */
    const rig_influence *influences; /* `influence_count` for each vertex in turn. Their weights sum to 1. */
    const rig_morph_target *targets; /* `weight_count` of `node`. */
} rig_primitive;

typedef enum { RIG_TRANSLATION, RIG_ROTATION, RIG_SCALE, RIG_WEIGHTS } rig_property;
typedef enum { RIG_STEP, RIG_LINEAR, RIG_CUBIC_SPLINE } rig_interpolation;

/* The keyframes of one property of one node. Tracks may share their arrays. */
typedef struct {
    int node;
    rig_property property;
    rig_interpolation interpolation;
    int key_count;      /* At least 1. */
    const float *times; /* In seconds, not negative and not decreasing. */
    /* An element has 3 floats, 4 for a rotation, or the node's `weight_count`. A key has one element, or three under
     * RIG_CUBIC_SPLINE: the in-tangent, the value and the out-tangent. */
    const float *values;
} rig_track;

typedef struct {
    const char *name; /* UTF-8; empty if it has none. */
    const rig_track *tracks;
    int track_count;
    float duration; /* The greatest key time. It may be 0. */
} rig_clip;

typedef struct {
    const rig_node *nodes; /* Those of the file's default scene, and any others that its skins refer to. */
    const rig_joint *joints;
    const rig_skin *skins;
    const rig_primitive *primitives; /* Sorted by `first_vertex`; the ranges are disjoint. */
    const float *weights;            /* The default morph weights. */
    const rig_clip *clips;           /* All of the file's, in its order. */
    int node_count, joint_count, primitive_count, weight_count, clip_count;
} scene_rig;

/* Returns the index of the primitive whose range contains `vertex`. */
static inline int rig_find_primitive(const scene_rig *rig, int vertex) {
    int primitive;
    FIND_PARTITION_POINT(primitive, i, rig->primitive_count - 1, rig->primitives[i + 1].first_vertex <= vertex);
    return primitive;
}
