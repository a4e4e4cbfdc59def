/* An immutable triangle mesh with a BVH. As the surface of a solid it is watertight. */
#pragma once

#include "core/fracture/box_index.h"
#include "core/fracture/editable_mesh.h"

/* A zero-initialized mesh is empty. */
typedef struct {
    vec3d *vertices;
    /* In BVH order. Each shell is closed, and is capped separately. A cavity belongs to its enclosing shell. */
    mesh_triangle *triangles;
    bvh_tree bvh;
    int vertex_count, triangle_count, shell_count;
    bool may_overlap; /* Shells may overlap each other. */
} closed_mesh;

/* Takes the memory of `mesh`, and empties it. */
[[nodiscard]] closed_mesh closed_mesh_create(editable_mesh *mesh);
void closed_mesh_free(closed_mesh *surface);

/* Returns the sum over the shells, even where they overlap. */
double closed_mesh_compute_volume(const closed_mesh *surface);
/* Returns an index of the bounds of the triangles. */
[[nodiscard]] box_index closed_mesh_create_box_index(const closed_mesh *surface);

static inline vec3d closed_mesh_get_vertex(const closed_mesh *surface, int triangle, int vertex) {
    return surface->vertices[surface->triangles[triangle].vertices[vertex]];
}

/* Returns the outward normal of `triangle`, with a length of twice its area. */
static inline vec3d closed_mesh_compute_normal(const closed_mesh *surface, int triangle) {
    return mesh_triangle_compute_normal(&surface->triangles[triangle], surface->vertices);
}

static inline aabb3d closed_mesh_compute_triangle_bounds(const closed_mesh *surface, int triangle) {
    aabb3d bounds = AABB3D_EMPTY;
    for (int i = 0; i < 3; i++) aabb3d_include_point(&bounds, closed_mesh_get_vertex(surface, triangle, i));
    return bounds;
}
