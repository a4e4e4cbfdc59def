/* Incrementally clips a closed triangle mesh by half-spaces, and caps each cut.
 *
 * An outer face is a convex polygon. A cap is an unordered set of directed edges, so it may have holes and islands.
 * Each cap is built from the boundary edges of the other faces, so the mesh stays closed regardless of rounding. */
#pragma once

#include "core/base/memory.h"
#include "core/fracture/closed_mesh.h"

constexpr int CLIPPER_BOX_PLANE_COUNT = 6;

/* The clipper keeps the half-space where dot(`normal`, point) <= `offset`. */
typedef struct {
    vec3d normal; /* Of unit length. */
    double offset;
    int label; /* For the caller. */
} clipper_plane;

typedef struct {
    int first, count; /* Range of `indices`: a polygon's vertices, or the endpoint pairs of a cap's edges. */
    int source;       /* A polygon's triangle, or for a cap the complement (~) of its plane. */
    int shell;
} clipper_face;

/* An edge that the current plane splits, or a boundary edge that lies in that plane. */
typedef struct {
    int min_vertex, max_vertex; /* Endpoint indices. */
    int shell;                  /* -1 for a split edge. */
    /* For a split edge, the new vertex. For a boundary edge, its uses from `min_vertex` to `max_vertex` minus the
     * reverse uses. */
    int value;
    int previous_in_bucket, previous_in_shell; /* One-based list links; 0 ends a list. */
} clipper_edge;

typedef struct {
    double distance;
    int vertex;
} clipper_crossing;

typedef struct {
    int generation, vertex;
} clipper_vertex_mapping;

typedef enum { CLIPPER_GATHER, CLIPPER_CLASSIFY, CLIPPER_CLIP, CLIPPER_CAP, CLIPPER_DONE } clipper_phase;

typedef struct {
    const closed_mesh *surface;
    double tolerance; /* A vertex within this distance of a plane is on it. */
    vec3d origin;
    VEC(clipper_plane) planes;
    VEC(vec3d) vertices; /* Relative to `origin`. Clipped vertices remain, unreferenced. */
    VEC(int) indices;
    VEC(clipper_face) faces;
    int work; /* Accumulated work units. */

    vec3d axes[3], absolute_axes[3]; /* `absolute_axes` are the componentwise absolute values of `axes`. */
    vec3d center, half_extent;       /* Of the box, along its axes. */
    clipper_phase phase;
    int generation, plane, cursor, kept_count;
    /* From a vertex of `surface` to `vertices`; valid for the current `generation` only. */
    clipper_vertex_mapping *vertex_map;
    /* Signed distance of each vertex from the current plane; exactly 0 within `tolerance`. */
    VEC(double) plane_distances;
    VEC(int) buckets; /* A hash table of `edges`. */
    VEC(clipper_edge) edges;
    int *boundary_heads; /* For each shell, the head of its list of boundary edges. */
    VEC(int) open_shells;
    VEC(clipper_crossing) crossings[2]; /* Where a cap's kept edges end on the plane, and where they start on it. */
} mesh_clipper;

void mesh_clipper_init(mesh_clipper *clipper, const closed_mesh *surface, double tolerance);
void mesh_clipper_free(mesh_clipper *clipper);

/* Restarts with `box`, which is relative to `origin` in the orthonormal basis `axes`. The caller may then append
 * further planes to `planes`. */
void mesh_clipper_start(mesh_clipper *clipper, vec3d origin, const vec3d axes[3], aabb3d box);
/* Runs one batch. Call it until `phase` is CLIPPER_DONE. */
void mesh_clipper_advance(mesh_clipper *clipper);

static inline bool clipper_face_is_cap(const clipper_face *face) {
    return face->source < 0;
}

/* Returns the outward normal of `face`, not normalized. */
static inline vec3d mesh_clipper_get_face_normal(const mesh_clipper *clipper, const clipper_face *face) {
    return clipper_face_is_cap(face) ? clipper->planes.items[~face->source].normal
                                     : closed_mesh_compute_normal(clipper->surface, face->source);
}
