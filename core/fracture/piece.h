/* A piece of a fractured solid as a closed polygon mesh, and the reference-counted list of a solid's pieces. */
#pragma once

#include "core/base/memory.h"
#include "core/math/bvh.h"
#include "core/scene/scene.h"

constexpr int PIECE_NO_NEIGHBOR = -1; /* In `neighbor_sites`. */

/* Every face is convex. A piece of a convex primitive is convex. Any other may be concave, and may include cavities,
 * decals and small details that share no vertex with the rest. */
typedef struct {
    vec3d site, centroid; /* In object space. */
    double volume;
    double radius;   /* Maximum distance from the centroid to a vertex. */
    vec3s *vertices; /* Relative to the centroid, before `piece_scale` is applied. */
    scene_face *faces;
    int *indices; /* Into `vertices`. */
    /* For each face, the index of the site on its other side, or PIECE_NO_NEIGHBOR on the surface of the solid. */
    int *neighbor_sites;
    int vertex_count, face_count, index_count;
    int site_index;
    bvh_tree bvh; /* Over `vertices`; it has no nodes in a piece of a convex primitive. */
} shatter_piece;

typedef struct piece_list piece_list;
struct piece_list {
    /* The largest piece of each cell, in site order; then the other pieces of the cells that have several lumps. */
    shatter_piece *items;
    int count, site_count;
    _Atomic int *reference_count; /* Null in an empty list. Clones of a world may run on different threads. */
    piece_list *prefix;           /* Null, or a reference to the list that owns the geometry of the first pieces. */
};

static inline bool piece_is_convex(const shatter_piece *piece) {
    return piece->bvh.node_count == 0;
}

/* Returns `vertex` in object space. */
static inline vec3d piece_get_vertex(const shatter_piece *piece, int vertex) {
    return vec3d_add(piece->centroid, vec3d_from_vec3s(piece->vertices[vertex]));
}

/* Returns vertex `vertex` of `face` in object space. */
static inline vec3d piece_get_face_vertex(const shatter_piece *piece, const scene_face *face, int vertex) {
    return piece_get_vertex(piece, piece->indices[face->first + vertex]);
}

void piece_free(shatter_piece *piece);

/* Returns a list of zero-initialized pieces, one for each of `site_count` sites, with one reference. */
[[nodiscard]] piece_list piece_list_create(int site_count);
/* Returns a list with one reference, of the pieces of `prefix`, which it retains, and then `count` more. It takes over
 * the geometry of `items`. */
[[nodiscard]] piece_list piece_list_extend(piece_list prefix, const shatter_piece *items, int count);
/* Returns another reference to `pieces`. */
[[nodiscard]] piece_list piece_list_retain(piece_list pieces);
/* Releases one reference, frees the pieces if it was the last, and empties `pieces`. */
void piece_list_release(piece_list *pieces);
