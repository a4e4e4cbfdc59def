/* A level's own art as a texture over its map. Cells that look the same share one image, so the size depends on the
 * variety of the art and not on the area that it covers. */
#pragma once

#include <stdint.h>

constexpr int TILE_ART_MAX_CELL_TEXELS = 256; /* Along one side. */
constexpr int TILE_ART_MAX_LEVELS = 21;       /* From 256 texels per cell to 4096 cells per texel. */

typedef struct {
    int32_t offset; /* In texels. */
    int32_t width, height;
} tile_art_level;

typedef struct {
    /* For each cell of the map: the offset of its image in `texels`. */
    const uint32_t *cell_offsets;
    /* RGBA with red in the low byte. Colors are multiplied by alpha in linear light, and then encoded as sRGB. */
    const uint32_t *texels;
    int texel_count;
    /* The mipmap. Up to `cell_level`, which is 1 x 1, a level is a part of each cell's image, and its offset is from
     * the start of that. Each later level covers the whole map, with twice as many cells on each side of a texel. */
    tile_art_level levels[TILE_ART_MAX_LEVELS];
    int cell_level, level_count;
} tile_art;
