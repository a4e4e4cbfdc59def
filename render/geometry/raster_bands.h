/* Combines the output of OpenGL and of the micro rasterizer, in bands of rows that fit in the CPU's cache. A band
 * records the columns that each of them may write, so that only those are read back and cleared. */
#pragma once

#include "render/geometry/micro_rasterizer.h"

constexpr int RASTER_BAND_HEIGHT = 32;

typedef struct {
    pixel_range gl_columns, micro_columns;
    micro_triangle_list micro_triangles; /* Relative to the band's first row. */
} raster_band;

/* Zero-initialize it. */
typedef struct {
    int width, height;
    VEC(raster_band) bands; /* Those past `height` only keep their memory. */
} raster_bands;

/* Starts a pass into a target of `width` x `height`. */
void raster_bands_begin(raster_bands *bands, int width, int height);
void raster_bands_free(raster_bands *bands);
/* Records that OpenGL may write the pixels of `box`, which may extend beyond the target. */
void raster_bands_add_gl_box(raster_bands *bands, pixel_rect box);
/* Writes every pixel of `target`, and leaves the current target of `rasterizer` clear. If `target` has ids, its depths
 * are only scratch space. */
void raster_bands_resolve(const raster_bands *bands, gl_rasterizer *rasterizer, const micro_target *target);

static inline void raster_bands_include_columns(pixel_range *range, int first, int end) {
    *range = (pixel_range){MIN(range->first, first), MAX(range->end, end)};
}

/* Queues a triangle with a positive area, for the pixels of `box`, which is within the target. */
static inline void raster_bands_add_micro_triangle(raster_bands *bands, const snapped_vertex *a,
                                                   const snapped_vertex *b, const snapped_vertex *c, uint32_t id,
                                                   pixel_rect box) {
    const int bottom = box.y + box.height;
    for (int top = box.y & -RASTER_BAND_HEIGHT; top < bottom; top += RASTER_BAND_HEIGHT) {
        raster_band *band = &bands->bands.items[top / RASTER_BAND_HEIGHT];
        const int first_row = MAX(box.y - top, 0), end_row = MIN(bottom - top, RASTER_BAND_HEIGHT);
        const int32_t offset = top * RASTER_SUBPIXELS;
        raster_bands_include_columns(&band->micro_columns, box.x, box.x + box.width);
        VEC_PUSH(
            band->micro_triangles,
            (micro_triangle){{{a->x, a->y - offset, a->z}, {b->x, b->y - offset, b->z}, {c->x, c->y - offset, c->z}},
                             id,
                             (uint16_t)box.x,
                             (uint16_t)first_row,
                             (uint16_t)box.width,
                             (uint16_t)(end_row - first_row)});
    }
}
