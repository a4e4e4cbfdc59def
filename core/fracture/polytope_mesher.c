/* Vertex welding by depth-first search over short edges, with a manifold check of the result. */
#include "core/fracture/polytope_mesher.h"

static constexpr int NO_EDGE = -1;
static constexpr int VERTEX_WORK = 90;
static constexpr int CHECK_WORK = 6;

/* Maps `vertex`, and every vertex that short edges connect to it, to one output vertex. The builder's `indices` are
 * still unused, and serve as the stack. */
static void weld_vertex(piece_builder *builder, const convex_polytope *polytope, int vertex,
                        double squared_weld_distance) {
    int *vertex_map = builder->vertex_map.items, *stack = builder->indices.items, depth = 0;
    vertex_map[vertex] = builder->vertices.count;
    builder->vertices.items[builder->vertices.count++] = polytope_get_vertex(polytope, vertex);
    stack[depth++] = vertex;
    while (depth > 0) {
        const int origin = stack[--depth];
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            const int target = half_edge_get_origin(polytope->edges[HALF_EDGE_STRIDE * origin + k].twin);
            if (vec3d_length_squared(vec3d_sub(polytope_get_vertex(polytope, target),
                                               polytope_get_vertex(polytope, origin))) >= squared_weld_distance)
                continue;
            if (vertex_map[target] == PIECE_BUILDER_UNMAPPED) stack[depth++] = target;
            vertex_map[target] = vertex_map[vertex];
        }
    }
}

/* Appends the face of half-edge `start`, unless welding leaves it fewer than 3 vertices. Marks its half-edges as
 * visited by complementing their plane index. */
static void trace_face(piece_builder *builder, half_edge *edges, int start, const piece_plane *plane) {
    const int *vertex_map = builder->vertex_map.items;
    int *indices = &builder->indices.items[builder->indices.count];
    int count = 0, edge = start, output_vertex = vertex_map[half_edge_get_origin(start)];
    do {
        edges[edge].plane = ~edges[edge].plane;
        edge = half_edge_get_next_in_face(edges, edge);
        const int next_output_vertex = vertex_map[half_edge_get_origin(edge)];
        indices[count] = output_vertex;
        count += next_output_vertex != output_vertex;
        output_vertex = next_output_vertex;
    } while (edge != start);
    if (count < 3) return;
    builder->neighbor_sites.items[builder->neighbor_sites.count++] = plane->neighbor_site;
    builder->faces.items[builder->faces.count++] =
        (scene_face){plane->normal, plane->source_face, builder->indices.count, count};
    builder->indices.count += count;
}

/* Fills the builder with the welded faces of `polytope`. Returns true if any vertices were welded. */
static bool add_welded_faces(piece_builder *builder, convex_polytope *polytope, const piece_plane *planes,
                             double squared_weld_distance) {
    piece_builder_clear(builder);
    int *vertex_map = builder->vertex_map.items;
    for (int i = 0; i < polytope->slot_count; i++) vertex_map[i] = PIECE_BUILDER_UNMAPPED;
    for (int i = 0; i < polytope->slot_count; i++)
        if (vertex_map[i] == PIECE_BUILDER_UNMAPPED && !isnan(polytope->x[i]))
            weld_vertex(builder, polytope, i, squared_weld_distance);
    for (int i = 0; i < polytope->slot_count; i++) {
        if (vertex_map[i] == PIECE_BUILDER_UNMAPPED) continue;
        for (int edge = HALF_EDGE_STRIDE * i; edge < HALF_EDGE_STRIDE * i + 3; edge++) {
            if (polytope->edges[edge].plane >= 0)
                trace_face(builder, polytope->edges, edge, &planes[polytope->edges[edge].plane]);
            polytope->edges[edge].plane = ~polytope->edges[edge].plane;
        }
    }
    polytope->work += VERTEX_WORK * polytope->slot_count;
    return builder->vertices.count < polytope->slot_count - polytope->free_slot_count;
}

/* Returns true if the mesh violates Euler's formula, has a duplicate half-edge, or has a face that visits a vertex
 * twice. Welding a sliver can cause each of these. */
static bool is_non_manifold(polytope_mesher *mesher) {
    const piece_builder *builder = &mesher->builder;
    if (builder->vertices.count - builder->indices.count / 2 + builder->faces.count != 2) return true;
    VEC_RESERVE(mesher->edges, builder->indices.count);
    int *list_heads = builder->vertex_map.items; /* For each vertex, the head of the list of its outgoing edges. */
    for (int i = 0; i < builder->vertices.count; i++) list_heads[i] = NO_EDGE;
    for (int face = 0; face < builder->faces.count; face++) {
        const int first = builder->faces.items[face].first, end = first + builder->faces.items[face].count;
        for (int edge = first; edge < end; edge++) {
            const int origin = builder->indices.items[edge],
                      target = builder->indices.items[edge + 1 < end ? edge + 1 : first];
            if (list_heads[origin] >= first) return true;
            for (int other = list_heads[origin]; other != NO_EDGE; other = mesher->edges.items[other].previous_edge)
                if (mesher->edges.items[other].end_vertex == target) return true;
            mesher->edges.items[edge] = (outgoing_edge){target, list_heads[origin]};
            list_heads[origin] = edge;
        }
    }
    return false;
}

shatter_piece polytope_mesher_build_piece(polytope_mesher *mesher, convex_polytope *polytope, const piece_plane *planes,
                                          vec3d site, double weld_distance) {
    piece_builder *builder = &mesher->builder;
    VEC_RESERVE(builder->vertex_map, polytope->slot_count);
    VEC_RESERVE(builder->vertices, polytope->slot_count);
    VEC_RESERVE(builder->faces, polytope->slot_count);
    VEC_RESERVE(builder->neighbor_sites, polytope->slot_count);
    VEC_RESERVE(builder->indices, 3 * polytope->slot_count + 1);
    if (add_welded_faces(builder, polytope, planes, weld_distance * weld_distance)) {
        polytope->work += CHECK_WORK * builder->indices.count;
        if (is_non_manifold(mesher)) add_welded_faces(builder, polytope, planes, 0);
    }
    for (int face = 0; face < builder->faces.count; face++) piece_builder_accumulate_volume(builder, face);
    shatter_piece piece = piece_builder_allocate_piece(builder, site);
    piece_builder_copy_range(&piece, builder, 0, MAX(piece.index_count, piece.vertex_count));
    return piece;
}

void polytope_mesher_free(polytope_mesher *mesher) {
    piece_builder_free(&mesher->builder);
    mem_free(mesher->edges.items);
}
