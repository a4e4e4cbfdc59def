/* A growable triangle mesh, which may be open or non-manifold: the working state of mesh repair. */
#pragma once

#include "core/fracture/piece.h"

constexpr int MESH_NO_TWIN = -1;

typedef struct {
    int vertices[3];     /* Counterclockwise, seen from outside. */
    int source_triangle; /* Index in the source mesh, or FACE_CUT. */
    int shell;
    float masked_fraction; /* Of its area, which an alpha mask discards. Only the repair reads it. */
} mesh_triangle;

/* A zero-initialized mesh is empty. A side is 3 * triangle + the index of its start vertex in that triangle. */
typedef struct {
    VEC(vec3d) vertices;
    VEC(mesh_triangle) triangles;
    /* shells_label_components sets these members and each `shell`, and any edit of the triangles outdates them. */
    int *twins; /* For each side, the opposite side that it is paired with, or MESH_NO_TWIN if it is open. */
    int shell_count, open_side_count;
} editable_mesh;

/* Returns `source` with its vertices of equal position welded, and without the triangles that this collapses. */
[[nodiscard]] editable_mesh editable_mesh_create(const scene_mesh *source);
/* Returns the faces of `piece` as triangles in object space. */
[[nodiscard]] editable_mesh editable_mesh_create_from_piece(const shatter_piece *piece);
/* Copies the vertices, the triangles and `shell_count`. */
[[nodiscard]] editable_mesh editable_mesh_clone(const editable_mesh *mesh);
void editable_mesh_free(editable_mesh *mesh);

/* A reflection also reverses the triangles, so that they keep facing outward. */
void editable_mesh_transform(editable_mesh *mesh, const affine_transform *transform);
/* Removes the triangles that have a repeated vertex. */
void editable_mesh_remove_collapsed_triangles(editable_mesh *mesh);
/* Returns the bounds of the vertices that triangles use. */
aabb3d editable_mesh_compute_bounds(const editable_mesh *mesh);

static inline int mesh_get_next_side(int side) {
    return side % 3 == 2 ? side - 2 : side + 1;
}

/* Returns the start vertex of `side` if `offset` is 0, its end vertex if 1, and the opposite vertex if 2. */
static inline int editable_mesh_get_side_vertex(const editable_mesh *mesh, int side, int offset) {
    return mesh->triangles.items[side / 3].vertices[(side + offset) % 3];
}

static inline vec3d editable_mesh_get_side_point(const editable_mesh *mesh, int side, int offset) {
    return mesh->vertices.items[editable_mesh_get_side_vertex(mesh, side, offset)];
}

/* Returns the front normal of `triangle`, with a length of twice its area. */
static inline vec3d mesh_triangle_compute_normal(const mesh_triangle *triangle, const vec3d *vertices) {
    const vec3d first = vertices[triangle->vertices[0]];
    return vec3d_cross(vec3d_sub(vertices[triangle->vertices[1]], first),
                       vec3d_sub(vertices[triangle->vertices[2]], first));
}

static inline vec3d editable_mesh_compute_normal(const editable_mesh *mesh, int triangle) {
    return mesh_triangle_compute_normal(&mesh->triangles.items[triangle], mesh->vertices.items);
}

static inline double editable_mesh_compute_area(const editable_mesh *mesh, int triangle) {
    return vec3d_length(editable_mesh_compute_normal(mesh, triangle)) / 2;
}

static inline void mesh_triangle_flip(mesh_triangle *triangle) {
    const int second = triangle->vertices[1];
    triangle->vertices[1] = triangle->vertices[2];
    triangle->vertices[2] = second;
}

/* Marks `triangle` for editable_mesh_remove_collapsed_triangles. */
static inline void mesh_triangle_collapse(mesh_triangle *triangle) {
    triangle->vertices[1] = triangle->vertices[0];
}
