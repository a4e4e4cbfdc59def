/* Which cells grid fog and room fog let the renderer draw. */
#include "core/frame/known_terrain.h"

bool known_terrain_is_connected(const frame_fog *fog, grid_cell from, grid_cell to) {
    if (known_terrain_is_barrier(fog, to)) return false;
    return !known_terrain_is_barrier(fog, (grid_cell){to.x, from.z}) ||
           !known_terrain_is_barrier(fog, (grid_cell){from.x, to.z});
}

cell_rect known_terrain_get_bounds(const frame_data *frame) {
    constexpr int MARGIN = 2; /* The soft edge, and the walls beside it. */
    const cell_rect map_bounds = frame->terrain->map.bounds;
    return frame->fog.enabled ? rect_intersect(rect_expand(frame->fog.texture.known_bounds, MARGIN), map_bounds)
                              : map_bounds;
}

/* The view cone is evaluated for each pixel, so it can extend into a cell that is dark at its center. */
static bool shows_room_cell(const frame_fog *fog, grid_cell cell) {
    if (fog_texture_get_opacity(&fog->texture, cell) > 0) return true;
    if (known_terrain_get_room_texel(fog, cell).cone_weight == 0) return false;
    for (int i = 0; i < COUNT_OF(map_neighbor_offsets); i++)
        if (fog_texture_get_texel(&fog->texture, cell_add(cell, map_neighbor_offsets[i])).visible > 0) return true;
    return false;
}

bool known_terrain_shows_room_wall(const frame_data *frame, grid_cell cell) {
    if (shows_room_cell(&frame->fog, cell)) return true;
    for (int face = 0; face < WALL_FACE_COUNT; face++) {
        const grid_cell neighbor = cell_add(cell, map_neighbor_offsets[face]);
        if (!map_is_wall(&frame->terrain->map, neighbor) && shows_room_cell(&frame->fog, neighbor)) return true;
    }
    return false;
}

int known_terrain_get_floor_level(const frame_data *frame, grid_cell cell) {
    const frame_fog *fog = &frame->fog;
    if (!fog->enabled) return WALL_LEVEL_COUNT;
    if (fog->rooms.texels) return shows_room_cell(fog, cell) ? WALL_LEVEL_COUNT : 0;
    const int opacity = fog_texture_get_opacity(&fog->texture, cell);
    return MIN(opacity, WALL_LEVEL_COUNT);
}

/* Finds the best-known cell whose soft edge extends into `cell`. */
static bool find_known_neighbor(const frame_fog *fog, grid_cell cell, grid_cell *found) {
    int best_opacity = 0;
    for (int i = 0; i < COUNT_OF(map_neighbor_offsets); i++) {
        const grid_cell neighbor = cell_add(cell, map_neighbor_offsets[i]);
        const int opacity = fog_texture_get_opacity(&fog->texture, neighbor);
        if (opacity <= best_opacity || !known_terrain_is_connected(fog, cell, neighbor)) continue;
        best_opacity = opacity;
        *found = neighbor;
    }
    return best_opacity > 0;
}

bool known_terrain_find_ground_cell(const frame_data *frame, grid_cell cell, grid_cell *source) {
    const frame_fog *fog = &frame->fog;
    *source = cell;
    if (!rect_contains_cell(frame->terrain->map.bounds, cell)) return false;
    if (!fog->enabled || fog_texture_get_opacity(&fog->texture, cell) > 0) return true;
    if (!rect_contains_cell(rect_expand(fog->texture.known_bounds, 1), cell)) return false;
    return fog->rooms.texels ? shows_room_cell(fog, cell) : find_known_neighbor(fog, cell, source);
}

scene_ground known_terrain_get_ground(const frame_data *frame, grid_cell cell) {
    const scene_terrain *terrain = frame->terrain;
    if (!terrain->has_map && !frame->fog.enabled) return terrain->ground;
    grid_cell source;
    if (!known_terrain_find_ground_cell(frame, cell, &source)) return GROUND_NONE;
    return terrain->has_map ? terrain->cell_grounds[rect_get_cell_index(terrain->map.bounds, source)] : terrain->ground;
}
