/* Converts a convex polytope to a piece: welds short edges, and traces the faces of the half-edge structure. */
#pragma once

#include "core/fracture/piece_builder.h"
#include "core/fracture/polytope.h"

/* The face attributes of one plane of a polytope. */
typedef struct {
    vec3s normal;
    int source_face;   /* An index into the solid's faces, or FACE_CUT. */
    int neighbor_site; /* The site on its other side, or PIECE_NO_NEIGHBOR. */
} piece_plane;

/* A node of the linked list of a vertex's outgoing edges. */
typedef struct {
    int end_vertex, previous_edge;
} outgoing_edge;

/* Scratch memory that successive pieces reuse. A zero-initialized mesher is valid. */
typedef struct {
    piece_builder builder;
    VEC(outgoing_edge) edges;
} polytope_mesher;

/* Returns the piece for `polytope`, whose origin is at `site`. Edges shorter than `weld_distance` are collapsed,
 * unless the result would be non-manifold. */
[[nodiscard]] shatter_piece polytope_mesher_build_piece(polytope_mesher *mesher, convex_polytope *polytope,
                                                        const piece_plane *planes, vec3d site, double weld_distance);
void polytope_mesher_free(polytope_mesher *mesher);
