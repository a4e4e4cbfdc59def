/* Accumulates the faces of a piece, integrates its volume and centroid, and packs it into one allocation.
 *
 * For each piece: call piece_builder_clear; append each face and call piece_builder_accumulate_volume; call
 * piece_builder_allocate_piece; then call piece_builder_copy_range until the ranges cover every vertex and index. */
#pragma once

#include "core/fracture/piece.h"

constexpr int PIECE_BUILDER_UNMAPPED = -1; /* In `vertex_map`. */

/* Scratch memory that successive pieces reuse. A zero-initialized builder is valid. */
typedef struct {
    VEC(int) vertex_map; /* From a vertex index of the source geometry to an index into `vertices`. */
    VEC(vec3d) vertices; /* Relative to the site. */
    VEC(int) indices;
    VEC(scene_face) faces;
    VEC(int) neighbor_sites; /* For each face. */
    double volume_times_six; /* Of the faces accumulated so far. */
    vec3d moment;            /* 24 times the first moment of volume about the site. */
} piece_builder;

static inline void piece_builder_clear(piece_builder *builder) {
    builder->vertices.count = builder->faces.count = builder->indices.count = builder->neighbor_sites.count = 0;
    builder->volume_times_six = 0;
    builder->moment = (vec3d){};
}

/* Starts a face whose `face.count` vertices follow through piece_builder_add_vertex. Returns its index. */
static inline int piece_builder_start_face(piece_builder *builder, scene_face face, int neighbor_site) {
    face.first = builder->indices.count;
    VEC_PUSH(builder->neighbor_sites, neighbor_site);
    return VEC_PUSH(builder->faces, face);
}

/* Appends `source_vertices[vertex]` to the current face. Vertices are numbered in order of first use. */
static inline void piece_builder_add_vertex(piece_builder *builder, const vec3d *source_vertices, int vertex) {
    int *output_vertex = &builder->vertex_map.items[vertex];
    if (*output_vertex == PIECE_BUILDER_UNMAPPED) *output_vertex = VEC_PUSH(builder->vertices, source_vertices[vertex]);
    VEC_PUSH(builder->indices, *output_vertex);
}

/* Adds the signed tetrahedra between the site and a triangle fan of `face`. */
static inline void piece_builder_accumulate_volume(piece_builder *builder, int face) {
    const vec3d *vertices = builder->vertices.items;
    const int *indices = &builder->indices.items[builder->faces.items[face].first];
    const vec3d first = vertices[indices[0]];
    for (int i = 2; i < builder->faces.items[face].count; i++) {
        const vec3d second = vertices[indices[i - 1]], third = vertices[indices[i]];
        const double weight = vec3d_dot(first, vec3d_cross(second, third));
        builder->volume_times_six += weight;
        builder->moment = vec3d_add_scaled(builder->moment, vec3d_add(first, vec3d_add(second, third)), weight);
    }
}

/* Returns a piece with its volume and centroid, whose arrays are allocated but uninitialized. */
[[nodiscard]] shatter_piece piece_builder_allocate_piece(const piece_builder *builder, vec3d site);
/* Copies the vertices, faces and indices in [`first`, `end`) into `piece`, and updates its radius. */
void piece_builder_copy_range(shatter_piece *piece, const piece_builder *builder, int first, int end);
void piece_builder_free(piece_builder *builder);
