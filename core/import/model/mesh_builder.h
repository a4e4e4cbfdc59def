/* Builds a scene_mesh from the vertices and triangles that a model reader supplies. Private to core/import/model. */
#pragma once

#include "core/import/asset_cache.h"

typedef struct {
    scene_vertex vertex; /* Its normal has any length, and is zero if the file has none. */
    vec3s color;         /* Linear; white if the file has none. */
    float weld_key;      /* Vertices are merged only if their keys are equal too. */
} mesh_builder_vertex;

/* Returns the `weld_key` for a hash of the attributes that the builder does not store. */
static inline float mesh_builder_make_weld_key(uint64_t hash) {
    return (float)(hash >> (64 - FLT_MANT_DIG));
}

/* How a triangle's missing normals are computed. A positive value is a smoothing group: normals are averaged over the
 * adjacent triangles of the same group. */
constexpr int SMOOTHING_FLAT = 0;
constexpr int SMOOTHING_BY_ANGLE = -1; /* Edges sharper than 35 degrees are creases. */

/* Zero-initialize it, and set `cache`, `path` and `error`. Release it with mesh_builder_free. */
typedef struct {
    asset_cache *cache;
    const char *path; /* Prefixes errors. */
    error_info *error;

    bool has_colors;
    int smoothing_group;                 /* Applies to the triangles that are added next. */
    bool preserves_degenerate_triangles; /* Likewise. */

    VEC(mesh_builder_vertex) vertices;
    VEC(int) indices;         /* Three per triangle. */
    VEC(int) triangle_groups; /* The `smoothing_group` of each triangle. */
    VEC(scene_submesh) submeshes;
    /* Set by mesh_builder_finish: for each vertex of the mesh, the index of an added vertex that it is a copy of. */
    int *source_vertices;
} mesh_builder;

/* Fails if `triangle_count` more triangles would exceed the scenario's limit. Call it before adding them. */
[[nodiscard]] bool mesh_builder_check_limit(const mesh_builder *builder, int64_t triangle_count);
/* Sets the error of a file whose only geometry is points or lines. Returns false. */
bool mesh_builder_reject_points_and_lines(const mesh_builder *builder);
/* Starts a submesh for the triangles that are added next; its triangle range is ignored. An empty one is omitted. */
void mesh_builder_begin_submesh(mesh_builder *builder, scene_submesh submesh);
/* Appends `vertex` at index `vertices.count`. Fails if its position or uv is outside [-1e6, 1e6]; `file_index` names it
 * in the error. A non-finite normal counts as missing. */
[[nodiscard]] bool mesh_builder_add_vertex(mesh_builder *builder, mesh_builder_vertex vertex, int64_t file_index);
/* Adds a counterclockwise triangle of valid vertex indices. It is omitted if two of its positions are equal. */
void mesh_builder_add_triangle(mesh_builder *builder, int first, int second, int third);
/* Returns the mesh, in the cache's arena, and adds it to the cache's triangle count. Unused vertices are omitted.
 * Returns nullptr if `error` is already set; or with an error if there is no triangle. */
[[nodiscard]] scene_mesh *mesh_builder_finish(mesh_builder *builder);
void mesh_builder_free(mesh_builder *builder);
