#include "render/shading/art_block.h"

#include "core/frame/known_terrain.h"

static int32_t get_offset(const scene_terrain *terrain, grid_cell cell) {
    return (int32_t)terrain->art->cell_offsets[rect_get_cell_index(terrain->map.bounds, cell)];
}

static bool is_edge(const frame_data *frame, grid_cell neighbor) {
    return rect_contains_cell(frame->terrain->map.bounds, neighbor) &&
           known_terrain_get_wall_level(frame, neighbor) == 0;
}

art_block art_block_find(const frame_data *frame, grid_cell half_cell, bool needs_edges) {
    const scene_terrain *terrain = frame->terrain;
    const cell_rect bounds = terrain->map.bounds;
    const grid_cell own = {bounds.x + half_cell.x / 2, bounds.z + half_cell.z / 2};
    const grid_cell other = {own.x + (half_cell.x & 1 ? 1 : -1), own.z + (half_cell.z & 1 ? 1 : -1)};
    const grid_cell first = {MIN(own.x, other.x), MIN(own.z, other.z)};
    const bool hides_cells = known_terrain_has_grid_fog(&frame->fog);
    grid_cell source = own;
    if (hides_cells) known_terrain_find_ground_cell(frame, own, &source);

    art_block block = {};
    for (int i = 0; i < COUNT_OF(block.offsets); i++) {
        const grid_cell cell = {first.x + i % 2, first.z + i / 2};
        const bool is_known = rect_contains_cell(bounds, cell) &&
                              (!hides_cells || fog_texture_get_opacity(&frame->fog.texture, cell) > 0);
        block.offsets[i] = get_offset(terrain, is_known ? cell : source);
    }
    if (!needs_edges) return block;
    /* Vertices are snapped, so a pixel on the edge of a wall's top can lie just beyond its cell. */
    if (is_edge(frame, own)) {
        block.wall_edges = WALL_EDGE_X | WALL_EDGE_Z;
        return block;
    }
    block.wall_edges = (is_edge(frame, (grid_cell){other.x, own.z}) ? WALL_EDGE_X : 0) |
                       (is_edge(frame, (grid_cell){own.x, other.z}) ? WALL_EDGE_Z : 0) |
                       (is_edge(frame, other) ? WALL_EDGE_CORNER : 0);
    return block;
}
