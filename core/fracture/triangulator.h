/* Incremental sweep-line triangulation of a planar polygon, which may have holes and islands and may touch itself.
 *
 * The boundary of the triangles always equals the polygon's edges. If the polygon self-intersects, some triangles
 * are inverted. */
#pragma once

#include "core/base/memory.h"
#include "core/math/vec3d.h"

/* A vertex of the untriangulated remainder of the polygon, in a doubly linked list. */
typedef struct {
    double x, y;
    int vertex;
    int previous, next;
    int sweep_order; /* One-based position in the sweep; 0 until it is swept. */
    int region;      /* The region whose head or tail it is. */
} triangulator_node;

/* An interval of the sweep line inside the polygon, and the chain of swept nodes behind it. */
typedef struct {
    int head, latest, tail;
} triangulator_region;

typedef enum {
    TRIANGULATOR_PROJECT,
    TRIANGULATOR_LIST,
    TRIANGULATOR_LINK,
    TRIANGULATOR_SWEEP,
    TRIANGULATOR_DONE
} triangulator_phase;

/* A zero-initialized triangulator is valid for triangulator_start. */
typedef struct {
    VEC(int) triangles; /* Three vertex indices per triangle. The caller may pop them at any time. */
    int work;           /* Accumulated work units. */

    const vec3d *vertices;
    const int *edge_vertices;
    int edge_count;
    vec3d x_axis, y_axis;
    double epsilon;
    triangulator_phase phase;
    int cursor;
    VEC(triangulator_node) nodes; /* Node i < `edge_count` is the start of edge i. */
    VEC(int) outgoing_heads;      /* For each vertex, the head of a list of its nodes that have no incoming edge yet. */
    VEC(int) queue;               /* Binary min-heap of the unswept nodes, by x. */
    VEC(triangulator_region) regions;
} sweep_triangulator;

typedef struct {
    const vec3d *vertices;
    int vertex_count;
    /* Two indices per edge, with the interior on its left. Each vertex has equal in-degree and out-degree. */
    const int *edge_vertices;
    int edge_count;
    vec3d normal;   /* Of unit length. */
    double epsilon; /* Maximum error of a vertex position. */
} triangulator_polygon;

/* The arrays of `polygon` must stay valid until `phase` is TRIANGULATOR_DONE. */
void triangulator_start(sweep_triangulator *triangulator, const triangulator_polygon *polygon);
void triangulator_advance(sweep_triangulator *triangulator);
void triangulator_free(sweep_triangulator *triangulator);
