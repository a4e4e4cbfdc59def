/* The terrain as the fog lets it be drawn. Under grid fog nothing here depends on a cell that has not been seen: such a
 * cell counts as floor, of the same ground as its best-known neighbor. */
#pragma once

#include "core/base/memory.h"
#include "core/frame/frame.h"

/* The four faces of a wall are in the order of map_neighbor_offsets. */
constexpr int WALL_FACE_COUNT = 4;
/* A wall rises to its height in this many levels as grid fog reveals it, so that it does not appear at once. */
constexpr int WALL_LEVEL_COUNT = 12;

/* Returns true under grid fog, which hides the layout of the map. Room fog does not. */
static inline bool known_terrain_has_grid_fog(const frame_fog *fog) {
    return fog->enabled && !fog->rooms.texels;
}

/* Returns true if there is a surface at the height 0: the floor of a map, or a ground. */
static inline bool known_terrain_has_ground_plane(const frame_data *frame) {
    return frame->terrain->has_map || frame->terrain->ground != GROUND_NONE;
}

/* Returns true if `cell` stops the fog's soft edge. */
static inline bool known_terrain_is_barrier(const frame_fog *fog, grid_cell cell) {
    if (!map_is_wall(fog->walls, cell)) return false;
    return fog->rooms.texels || !rect_contains_cell(fog->walls->bounds, cell) ||
           fog_texture_get_opacity(&fog->texture, cell) > 0;
}

/* Returns true if the fog's soft edge spreads from the floor in `from` to `to`, which touches it. */
bool known_terrain_is_connected(const frame_fog *fog, grid_cell from, grid_cell to);

/* Returns the cells of the map outside which nothing is drawn. */
cell_rect known_terrain_get_bounds(const frame_data *frame);
/* Sets `source` to the cell whose ground is drawn in `cell`: itself, or a neighbor in the fog's soft edge. Returns
 * false outside the map, and where the fog leaves `cell` black. */
bool known_terrain_find_ground_cell(const frame_data *frame, grid_cell cell, grid_cell *source);
/* Returns the ground to draw in `cell`; GROUND_NONE where there is none, or where the fog leaves it black. */
scene_ground known_terrain_get_ground(const frame_data *frame, grid_cell cell);
/* Returns true if room fog shows the wall in `cell`, or floor beside it. */
bool known_terrain_shows_room_wall(const frame_data *frame, grid_cell cell);

/* Returns how well the floor in `cell` is known, from 0 to WALL_LEVEL_COUNT. */
int known_terrain_get_floor_level(const frame_data *frame, grid_cell cell);

/* Returns the height of the wall in `cell`, from 0 for none to WALL_LEVEL_COUNT. */
static inline int known_terrain_get_wall_level(const frame_data *frame, grid_cell cell) {
    const map_grid *map = &frame->terrain->map;
    if (!rect_contains_cell(map->bounds, cell) || !map->walls[rect_get_cell_index(map->bounds, cell)]) return 0;
    if (!frame->fog.enabled) return WALL_LEVEL_COUNT;
    if (frame->fog.rooms.texels) return known_terrain_shows_room_wall(frame, cell) ? WALL_LEVEL_COUNT : 0;
    const int opacity = fog_texture_get_opacity(&frame->fog.texture, cell);
    return MIN(opacity, WALL_LEVEL_COUNT);
}

/* As known_terrain_get_wall_level, but 0 where a kit replaces the built-in wall. */
static inline int known_terrain_get_builtin_wall_level(const frame_data *frame, grid_cell cell) {
    const scene_terrain *terrain = frame->terrain;
    const int level = known_terrain_get_wall_level(frame, cell);
    return level > 0 && terrain_find_kit_tile(terrain, terrain->kit.wall_tiles, cell) ? 0 : level;
}

static inline float known_terrain_get_wall_height(const frame_data *frame, int level) {
    return frame->terrain->wall_height * ((float)level / WALL_LEVEL_COUNT);
}

static inline room_texel known_terrain_get_room_texel(const frame_fog *fog, grid_cell cell) {
    const cell_rect bounds = fog->texture.bounds;
    return rect_contains_cell(bounds, cell) ? fog->rooms.texels[rect_get_cell_index(bounds, cell)] : (room_texel){};
}
