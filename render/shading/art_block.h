/* The cells of a tile_art that a filtered sample can read: the 2 x 2 whose centers surround it. Like the rest of the
 * terrain, they depend on no cell that the fog has not shown. */
#pragma once

#include "core/frame/frame.h"

typedef enum : int32_t {
    WALL_EDGE_X = 1, /* The sample's cell is a wall, and its neighbor in the block along x is not. */
    WALL_EDGE_Z = 2,
    WALL_EDGE_CORNER = 4,
} wall_edge_mask;

typedef struct {
    int32_t offsets[4]; /* Of the cells' images, by z and then x. */
    int32_t wall_edges;
} art_block;

/* `half_cell` is the sample's position in half cells from the map's first corner, and must be inside the map.
 * `wall_edges` is 0 unless `needs_edges`. */
art_block art_block_find(const frame_data *frame, grid_cell half_cell, bool needs_edges);
