/* Indexed triangle meshes and primitive solids. */
#pragma once

#include "core/base/binary_search.h"
#include "core/base/image_buffer.h"
#include "core/math/aabb.h"
#include "core/scene/material.h"
#include "core/scene/rig.h"

#include <cglm/struct/vec2.h>

/* Every kind except a lathe, a mesh and a compound fills the unit box: x and z in [-0.5, 0.5], y in [0, 1]. */
typedef enum {
    SOLID_BOX,
    SOLID_WEDGE,
    SOLID_CYLINDER,
    SOLID_CONE,
    SOLID_SPHERE,
    SOLID_LATHE,
    SOLID_MESH,
    SOLID_COMPOUND /* The union of several parts. Only the source of debris can be one. */
} solid_kind;

typedef struct {
    double radius, height;
} profile_point;

typedef struct {
    vec3s position, normal;
    vec2s uv; /* The origin is the lower left of the image. */
} scene_vertex;

/* The attributes that few models have. */
typedef struct {
    vec2s uvs[MATERIAL_MAX_UV_SETS - 1];
    float alpha;
} vertex_extras;

/* A range of triangles that share one imported material. */
typedef struct {
    int first, count;
    vec3s color;
    float roughness, metalness;
    const image_buffer *image; /* May be null. */
    bool has_uvs, is_two_sided;
    const material_details *details; /* May be null. */
    const char *material_name;       /* UTF-8, at an address of its own even if empty; null for the default material. */
} scene_submesh;

/* Vertices on a UV seam or a crease are duplicated, with equal positions. */
typedef struct {
    const scene_vertex *vertices;
    const int *indices; /* Three per triangle, counterclockwise from outside. */
    int vertex_count, triangle_count;
    const vec3s *colors;             /* Per-vertex multipliers of the material color; may be null. */
    const uint8_t *smoothing_groups; /* Per vertex; differs across a seam or a crease. */
    const scene_submesh *submeshes;  /* Sorted by `first`. */
    int submesh_count;
    aabb bounds;
    bool is_closed;       /* No back face is visible from outside. */
    vec3s origin;         /* The position of the file's origin: the translation that was applied to `vertices`. */
    const scene_rig *rig; /* Null if the file has no nodes. */
    /* With `rig`: for each vertex, `first_vertex` of its primitive plus its index in that primitive. In a rig without
     * clips, any index in the primitive's range will do, so that equal vertices can still be welded. */
    const int *rig_vertices;
    const vertex_extras *extras; /* Per vertex; may be null. */
} scene_mesh;

static inline int scene_mesh_find_submesh(const scene_mesh *mesh, int triangle) {
    int submesh;
    FIND_PARTITION_POINT(submesh, i, mesh->submesh_count - 1, mesh->submeshes[i + 1].first <= triangle);
    return submesh;
}

typedef struct scene_part scene_part;

typedef struct {
    const scene_part *items;
    int count;
} scene_part_list;

/* It keeps the `source_face` of a compound's pieces within the range of int. */
constexpr int COMPOUND_MAX_PARTS = 1000;

typedef struct {
    solid_kind kind;
    int side_count;               /* The facets around the axis of revolution; 0 for a smooth surface. */
    const profile_point *profile; /* A lathe's profile, from bottom to top. */
    int profile_count;
    aabb bounds;
    const scene_mesh *mesh;
    /* Of a compound, in object space. Face f of part i is face f * `parts.count` + i of the compound. */
    scene_part_list parts;
} scene_solid;

constexpr int FACE_CUT = -1;

/* A polygonal face of a fragment. */
typedef struct {
    vec3s normal;     /* Outward. */
    int source_face;  /* The face of the source solid that contains it, or FACE_CUT. */
    int first, count; /* A range of the fragment's `indices`, counterclockwise from outside. */
} scene_face;
