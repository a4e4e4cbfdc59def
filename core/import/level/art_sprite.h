/* A rectangle of an image, placed on the map by an affine transform, and its samples. */
#pragma once

#include "core/base/image_buffer.h"
#include "core/math/geometry.h"

/* A parallelogram: the position of an image's top left corner, and the vectors of its top and left edges. */
typedef struct {
    ground_point origin, x_axis, y_axis;
} art_quad;

/* Factors from 0 to 1 on sRGB values, since the editors blend those. */
typedef struct {
    float red, green, blue, alpha;
} art_color;

constexpr art_color ART_COLOR_WHITE = {1, 1, 1, 1};

typedef struct {
    const image_buffer *image;
    cell_rect source; /* In pixels. */
    art_quad quad;    /* In cells, from the top left corner of a cell. */
    art_color tint;
    uint32_t transparent_color; /* 0xffrrggbb, or 0 for none. */
} art_sprite;

/* Returns the point of `quad` at the fractions `x` and `y` of its edges. */
static inline ground_point art_quad_get_point(art_quad quad, double x, double y) {
    return (ground_point){quad.origin.x + x * quad.x_axis.x + y * quad.y_axis.x,
                          quad.origin.z + x * quad.x_axis.z + y * quad.y_axis.z};
}

/* Returns the same parallelogram with its image mirrored. */
art_quad art_quad_flip(art_quad quad, bool flips_x, bool flips_y);
/* Returns the cells that `quad` overlaps, clamped to a range that no map exceeds. */
cell_rect art_quad_get_cells(art_quad quad);

/* The texels of one cell. Their colors are multiplied by their alpha. */
typedef struct {
    int width, height;
    art_color *texels;
} art_canvas;

/* Returns the number of samples along each side of a texel of `canvas` that `sprite` needs. */
int art_sprite_get_sample_count(const art_sprite *sprite, art_canvas canvas);
/* Composites the part of `sprite` that is in `cell` beneath `canvas`. Returns true if that is then opaque. */
bool art_sprite_draw_beneath(const art_sprite *sprite, grid_cell cell, art_canvas canvas);
