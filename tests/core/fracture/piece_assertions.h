/* Assertions on pieces, and site sampling, for the fracture tests. */
#pragma once

#include "tests/core/fracture/solid_fixtures.h"

static inline int compare_edges(const void *left, const void *right) {
    return THREE_WAY_COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

/* Asserts that each edge is used equally often in both directions, and exactly once if `is_manifold`. */
static inline void assert_closed(const shatter_piece *piece, bool is_manifold) {
    int64_t *forward = MEM_NEW(int64_t, piece->index_count), *backward = MEM_NEW(int64_t, piece->index_count);
    for (int face_index = 0; face_index < piece->face_count; face_index++) {
        const scene_face face = piece->faces[face_index];
        for (int i = 0; i < face.count; i++) {
            const int64_t from = piece->indices[face.first + i], to = piece->indices[face.first + (i + 1) % face.count];
            forward[face.first + i] = from * piece->vertex_count + to;
            backward[face.first + i] = to * piece->vertex_count + from;
        }
    }
    mem_sort(forward, piece->index_count, sizeof *forward, compare_edges);
    mem_sort(backward, piece->index_count, sizeof *backward, compare_edges);
    assert_memory_equal(forward, backward, (size_t)piece->index_count * sizeof *forward);
    for (int i = 1; i < piece->index_count && is_manifold; i++) assert_true(forward[i] != forward[i - 1]);
    mem_free(forward);
    mem_free(backward);
}

/* Checks the definition of a Voronoi cell by brute force: no vertex is nearer to another site. */
static inline void assert_in_voronoi_cell(const shatter_piece *piece, const vec3d *sites, int count, double epsilon) {
    for (int other = 0; other < count; other++) {
        const vec3d offset = vec3d_sub(sites[other], piece->site);
        const double separation = vec3d_length(offset);
        for (int i = 0; i < piece->vertex_count; i++) {
            const vec3d vertex =
                vec3d_add(vec3d_sub(piece->centroid, piece->site), vec3d_from_vec3s(piece->vertices[i]));
            if (vec3d_dot(vertex, offset) > separation * (separation / 2 + epsilon))
                fail_msg("a vertex is nearer to site %d", other);
        }
    }
}

static inline void sample_sites(const shatter_solid *solid, vec3d *sites, int count, uint64_t seed) {
    const site_distribution distribution = make_chunk_distribution(solid, seed, (vec3d){-1, 0, 0}, count);
    for (int i = 0; i < count; i++) sites[i] = sites_sample_position(&distribution, i, &(int){});
}

static inline vec3d sample_offset(rng_state *rng, double size) {
    const double x = rng_next_unit(rng), y = rng_next_unit(rng), z = rng_next_unit(rng);
    return vec3d_scale((vec3d){x - 0.5, y - 0.5, z - 0.5}, size);
}

static inline void assert_same_pieces(piece_list first, piece_list second) {
    for (int i = 0; i < first.count; i++) {
        const shatter_piece *left = &first.items[i], *right = &second.items[i];
        assert_int_equal(left->vertex_count, right->vertex_count);
        assert_memory_equal(left->vertices, right->vertices, (size_t)left->vertex_count * sizeof(vec3s));
    }
}
