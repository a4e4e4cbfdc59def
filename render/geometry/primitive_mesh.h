/* Tessellation of primitive solids, at a level of detail that depends on their size in the image. */
#pragma once

#include "core/base/memory.h"
#include "core/scene/scene.h"

typedef struct {
    vec3s position, normal, tangent;
    float arc_length; /* Meters around the axis at the solid's widest, on a side that a pattern wraps; otherwise NaN. */
    int surface_id;   /* Shared by triangles with no crease between them. */
    vec2s uv;         /* `uv` and `tint` are set only if the mesh `has_uvs`. */
    vec3s tint;
} mesh_vertex;

typedef struct {
    VEC(mesh_vertex) vertices;
    VEC(int) indices; /* Counterclockwise from outside. */
    /* For each triangle of a primitive: the largest one of its flat face, whose attributes extend over that face. */
    VEC(int) face_triangles;
    bool has_uvs; /* True for the surface of a model. */
} render_mesh;

void mesh_add_triangle(render_mesh *mesh, int a, int b, int c);
void mesh_free(render_mesh *mesh);

constexpr int MESH_LOD_COUNT = 18;

/* Returns true if the primitive `solid` has levels of detail. */
static inline bool primitive_mesh_is_curved(const scene_solid *solid) {
    return solid->kind >= SOLID_CYLINDER && solid->side_count == 0;
}

typedef struct {
    render_mesh lods[MESH_LOD_COUNT];
} mesh_lod_set;

/* Meshes by the index of their solid, built on first use. Zero-initialize it. */
typedef struct {
    mesh_lod_set *sets;
    int count;
} mesh_cache;

void mesh_cache_reset(mesh_cache *cache, int solid_count);
void mesh_cache_free(mesh_cache *cache);

/* Returns the mesh of the primitive `solids[index]`, whose radius in the image is `pixel_radius`. */
const render_mesh *mesh_cache_get_lod(mesh_cache *cache, const scene_solid *solids, int index, float pixel_radius);
