/* Greedy meshing: merges neighboring cells of equal level into quads, one chunk at a time. */
#pragma once

#include "render/geometry/draw_list.h"

constexpr int CELL_CHUNK_SIZE = 16;

typedef struct {
    cell_rect cells;                                          /* At most CELL_CHUNK_SIZE on a side. */
    uint8_t levels[CELL_CHUNK_SIZE + 2][CELL_CHUNK_SIZE + 2]; /* By z and x, with a border of one cell. 0 is empty. */
} cell_chunk;

constexpr int QUAD_FACE_TOP = -1;

/* One face of the box above some cells. */
typedef struct {
    cell_rect cells; /* Relative to the chunk. */
    int level;
    int face; /* QUAD_FACE_TOP, or an index into map_neighbor_offsets. */
} chunk_quad;

typedef void (*quad_visitor)(void *context, chunk_quad quad);

typedef void (*chunk_visitor)(void *context, cell_rect chunk);

/* Visits the part of `cells` in each chunk. Chunks are aligned to multiples of CELL_CHUNK_SIZE. */
void greedy_mesher_visit_chunks(cell_rect cells, chunk_visitor visit, void *context);
void greedy_mesher_visit_tops(const cell_chunk *chunk, quad_visitor visit, void *context);
/* Visits the tops and the exposed sides of the known walls in the chunk `cells`. Those that a kit replaces
 * count only with `includes_kit_walls`. */
void greedy_mesher_visit_walls(const frame_data *frame, cell_rect cells, bool includes_kit_walls, quad_visitor visit,
                               void *context);

static inline vec3s greedy_mesher_get_normal(int face) {
    if (face == QUAD_FACE_TOP) return vec3_make(0, 1, 0);
    return vec3_make(map_neighbor_offsets[face].x, 0, map_neighbor_offsets[face].z);
}

/* Returns vertex `index` of `face` of `box`. The four are counterclockwise from outside. */
static inline vec3s greedy_mesher_get_vertex(const aabb *box, int face, int index) {
    static const int quads[1 + WALL_FACE_COUNT][4] = {
        {6, 7, 3, 2}, {5, 1, 3, 7}, {0, 4, 6, 2}, {4, 5, 7, 6}, {1, 0, 2, 3}};
    return aabb_get_vertex(box, quads[face - QUAD_FACE_TOP][index]);
}
