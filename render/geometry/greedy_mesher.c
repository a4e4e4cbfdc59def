#include "render/geometry/greedy_mesher.h"

#include "core/frame/known_terrain.h"

#include <string.h>

void greedy_mesher_visit_chunks(cell_rect cells, chunk_visitor visit, void *context) {
    for (int z = cells.z & -CELL_CHUNK_SIZE; z < cells.z + cells.height; z += CELL_CHUNK_SIZE) {
        for (int x = cells.x & -CELL_CHUNK_SIZE; x < cells.x + cells.width; x += CELL_CHUNK_SIZE) {
            const cell_rect chunk = rect_intersect((cell_rect){x, z, CELL_CHUNK_SIZE, CELL_CHUNK_SIZE}, cells);
            if (chunk.width > 0) visit(context, chunk);
        }
    }
}

/* `x` and `z` are relative to the chunk, from -1. */
static int get_level(const cell_chunk *chunk, int x, int z) {
    return chunk->levels[z + 1][x + 1];
}

void greedy_mesher_visit_tops(const cell_chunk *chunk, quad_visitor visit, void *context) {
    uint8_t pending[CELL_CHUNK_SIZE][CELL_CHUNK_SIZE];
    const int width = chunk->cells.width, height = chunk->cells.height;
    for (int z = 0; z < height; z++) memcpy(pending[z], &chunk->levels[z + 1][1], CELL_CHUNK_SIZE);
    for (int z = 0; z < height; z++) {
        for (int x = 0; x < width; x++) {
            const int level = pending[z][x];
            if (level == 0) continue;
            cell_rect quad = {x, z, 1, 1};
            while (x + quad.width < width && pending[z][x + quad.width] == level) quad.width++;
            const size_t row_size = (size_t)quad.width;
            while (z + quad.height < height && memcmp(&pending[z + quad.height][x], &pending[z][x], row_size) == 0)
                quad.height++;
            for (int row = z; row < z + quad.height; row++) memset(&pending[row][x], 0, row_size);
            visit(context, (chunk_quad){quad, level, QUAD_FACE_TOP});
        }
    }
}

/* Returns the level of the wall at `cell` if its `face` is exposed, and otherwise 0. */
static int get_exposed_level(const cell_chunk *chunk, grid_cell cell, int face) {
    const grid_cell front = cell_add(cell, map_neighbor_offsets[face]);
    const int level = get_level(chunk, cell.x, cell.z);
    return level > get_level(chunk, front.x, front.z) ? level : 0;
}

static void visit_sides(const cell_chunk *chunk, int face, quad_visitor visit, void *context) {
    const bool runs_along_x = map_neighbor_offsets[face].x == 0;
    const int line_count = runs_along_x ? chunk->cells.height : chunk->cells.width;
    const int length = runs_along_x ? chunk->cells.width : chunk->cells.height;
    for (int line = 0; line < line_count; line++) {
        int start = 0, run_level = 0;
        for (int i = 0; i <= length; i++) {
            const grid_cell cell = runs_along_x ? (grid_cell){i, line} : (grid_cell){line, i};
            const int level = i < length ? get_exposed_level(chunk, cell, face) : 0;
            if (level == run_level) continue;
            const cell_rect run =
                runs_along_x ? (cell_rect){start, line, i - start, 1} : (cell_rect){line, start, 1, i - start};
            if (run_level > 0) visit(context, (chunk_quad){run, run_level, face});
            start = i;
            run_level = level;
        }
    }
}

void greedy_mesher_visit_walls(const frame_data *frame, cell_rect cells, bool includes_kit_walls, quad_visitor visit,
                               void *context) {
    cell_chunk chunk = {.cells = cells};
    int any_level = 0;
    for (int z = -1; z <= cells.height; z++) {
        for (int x = -1; x <= cells.width; x++) {
            const grid_cell cell = {cells.x + x, cells.z + z};
            const int level = includes_kit_walls ? known_terrain_get_wall_level(frame, cell)
                                                 : known_terrain_get_builtin_wall_level(frame, cell);
            chunk.levels[z + 1][x + 1] = (uint8_t)level;
            any_level |= level;
        }
    }
    if (any_level == 0) return;
    greedy_mesher_visit_tops(&chunk, visit, context);
    for (int face = 0; face < WALL_FACE_COUNT; face++) visit_sides(&chunk, face, visit, context);
}
