/* A convex polytope as a half-edge structure, with clipping by half-spaces.
 *
 * Every vertex has degree 3; where more faces meet, several vertices coincide. Clipping only inserts vertices on
 * existing edges and connects them face by face, so the surface stays closed regardless of rounding. */
#pragma once

#include "core/math/aabb3d.h"
#include "core/math/vec3d.h"

constexpr int HALF_EDGE_STRIDE = 4; /* Slots per vertex: 3 half-edges, padded to a power of two. */

/* A half-edge. Its index is HALF_EDGE_STRIDE * its origin vertex + 0, 1 or 2. */
typedef struct {
    int twin;  /* The opposite half-edge. */
    int plane; /* The plane of the face that it bounds counterclockwise. */
} half_edge;

/* A zero-initialized polytope is valid for polytope_reset_to_box. */
typedef struct {
    double *x, *y, *z; /* NaN in a free slot, which therefore fails every comparison. */
    half_edge *edges;
    int slot_count, capacity; /* Both even. */
    int *free_slots, free_slot_count;
    double *plane_distances; /* Scratch: the signed distance of each vertex from the plane. */
    int *clipped, *crossings;
    int work; /* Accumulated work units; one is about the time of a vertex-plane test. */
} convex_polytope;

/* Resets to a box. `vertices` are in the order of aabb3d_get_vertex, and planes 0 to 5 in the face order of a box
 * solid. */
void polytope_reset_to_box(convex_polytope *polytope, const vec3d vertices[8]);
void polytope_free(convex_polytope *polytope);

/* Removes the vertices whose dot product with `normal` exceeds `offset` by more than `tolerance`, and labels the new
 * face with `plane`. Returns true if any were removed. */
bool polytope_clip(convex_polytope *polytope, vec3d normal, double offset, double tolerance, int plane);
/* Returns the maximum squared distance from the origin to a vertex. */
double polytope_compute_squared_radius(convex_polytope *polytope);
/* Returns true if a vertex is nearer to `box` than to the origin. Otherwise no site in `box` can clip the cell. */
bool polytope_can_be_clipped_by_box(convex_polytope *polytope, const aabb3d *box);

static inline vec3d polytope_get_vertex(const convex_polytope *polytope, int vertex) {
    return (vec3d){polytope->x[vertex], polytope->y[vertex], polytope->z[vertex]};
}

static inline int half_edge_get_origin(int edge) {
    return edge >> 2;
}

/* Returns the next half-edge with the same origin. */
static inline int half_edge_get_next_at_vertex(int edge) {
    return edge + 1 - 3 * (edge >> 1 & 1);
}

/* Returns the next half-edge of the same face. */
static inline int half_edge_get_next_in_face(const half_edge *edges, int edge) {
    return half_edge_get_next_at_vertex(edges[edge].twin);
}
