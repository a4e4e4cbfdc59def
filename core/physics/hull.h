/* Convex polyhedra, laid out for SIMD. */
#pragma once

#include "core/physics/quickhull.h"

/* The widest vector of the physics kernel. */
constexpr int PHYSICS_MAX_LANES = 8;
constexpr int HULL_MAX_EDGES = 3 * PHYSICS_MAX_HULL_VERTICES - 6;
constexpr int HULL_MAX_PADDED_FACES = 2 * PHYSICS_MAX_HULL_VERTICES;

typedef struct {
    uint8_t vertices[2]; /* In the counterclockwise order of face 0. */
    uint8_t faces[2];
} hull_edge;

typedef struct {
    uint16_t first, count; /* A range of `polygon_vertices`, counterclockwise from outside. */
} hull_polygon;

/* Its origin is its centroid. The rows of `vertices` and `planes` are padded to a multiple of PHYSICS_MAX_LANES with
 * copies of their last element. */
typedef struct {
    const float *vertices; /* Rows of x, y and z. */
    const float *planes;   /* Rows of the outward normal's x, y and z, and of the distance from the origin. */
    const hull_edge *edges;
    const hull_polygon *polygons; /* One for each plane. */
    const uint8_t *polygon_vertices;
    uint8_t vertex_count, face_count, edge_count, vertex_stride, face_stride;
    float inner_radius; /* Of the largest sphere about the origin that the hull contains. */
} convex_hull;

static inline vec3s hull_get_vertex(const convex_hull *hull, int vertex) {
    const float *x = hull->vertices + vertex;
    return (vec3s){{x[0], x[hull->vertex_stride], x[2 * (ptrdiff_t)hull->vertex_stride]}};
}

static inline vec3s hull_get_normal(const convex_hull *hull, int face) {
    const float *x = hull->planes + face;
    return (vec3s){{x[0], x[hull->face_stride], x[2 * (ptrdiff_t)hull->face_stride]}};
}

static inline float hull_get_plane_offset(const convex_hull *hull, int face) {
    return hull->planes[3 * hull->face_stride + face];
}

/* Returns the signed distance of `point` from the plane of `face`. */
static inline float hull_compute_plane_distance(const convex_hull *hull, int face, vec3s point) {
    return glms_vec3_dot(hull_get_normal(hull, face), point) - hull_get_plane_offset(hull, face);
}

/* Allocates one block of `header_size` zeroed bytes followed by the arrays of `hull`, and returns it. `centroid` is
 * subtracted from the vertices of `source`, and its coplanar triangles are merged. */
[[nodiscard]] void *hull_create(convex_hull *hull, const triangulated_hull *source, vec3d centroid, size_t header_size);

/* A triangle is a prism without thickness. Faces 0 and 1 are its front and back, and face 2 + i is the side at the edge
 * from vertex i to vertex i + 1. */
typedef struct {
    convex_hull hull;
    float vertices[3][PHYSICS_MAX_LANES], planes[4][PHYSICS_MAX_LANES];
} triangle_hull;

/* The origin of `triangle` is `vertices[0]`. */
void hull_init_triangle(triangle_hull *triangle, const vec3s vertices[3]);
