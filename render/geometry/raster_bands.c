#include "render/geometry/raster_bands.h"

#include "render/image/simd.h"

#include <limits.h>
#include <string.h>

static constexpr pixel_range NO_COLUMNS = {INT_MAX, 0};
static constexpr uint32_t CLEAR_DEPTH_BITS = 0x3f800000; /* 1.0F */

void raster_bands_begin(raster_bands *bands, int width, int height) {
    bands->width = width;
    bands->height = height;
    for (int i = 0; i * RASTER_BAND_HEIGHT < height; i++) {
        if (i == bands->bands.count) VEC_PUSH(bands->bands, (raster_band){});
        raster_band *band = &bands->bands.items[i];
        band->gl_columns = NO_COLUMNS;
        band->micro_columns = NO_COLUMNS;
        band->micro_triangles.count = 0;
    }
}

void raster_bands_free(raster_bands *bands) {
    for (int i = 0; i < bands->bands.count; i++) mem_free(bands->bands.items[i].micro_triangles.items);
    mem_free(bands->bands.items);
}

void raster_bands_add_gl_box(raster_bands *bands, pixel_rect box) {
    const pixel_rect pixels = pixel_rect_intersect(box, (pixel_rect){0, 0, bands->width, bands->height});
    for (int i = pixels.y / RASTER_BAND_HEIGHT; i * RASTER_BAND_HEIGHT < pixels.y + pixels.height; i++)
        raster_bands_include_columns(&bands->bands.items[i].gl_columns, pixels.x, pixels.x + pixels.width);
}

/* Sets the 32-bit elements of `columns` that are not in `excluded` to `bits`, in `row_count` rows. */
SIMD_TARGET_CLONES static void fill_columns(void *rows, int stride, int row_count, pixel_range columns,
                                            pixel_range excluded, uint32_t bits) {
    const pixel_range ranges[] = {{columns.first, MIN(columns.end, excluded.first)},
                                  {MAX(columns.first, MAX(excluded.first, excluded.end)), columns.end}};
    for (int y = 0; y < row_count; y++) {
        char *row = (char *)rows + sizeof bits * (size_t)(y * stride);
        for (int i = 0; i < COUNT_OF(ranges); i++)
            for (ptrdiff_t x = ranges[i].first; x < ranges[i].end; x++)
                memcpy(row + (ptrdiff_t)sizeof bits * x, &bits, sizeof bits);
    }
}

/* `target` starts at the first row of `rect`, which is the whole of `band`. */
static void resolve_band(const raster_band *band, pixel_rect rect, gl_rasterizer *rasterizer,
                         const micro_target *target) {
    const pixel_range all = {0, rect.width}, drawn = band->gl_columns;
    const pixel_range depth_columns = target->ids ? band->micro_columns : all;
    const pixel_range read = {MAX(depth_columns.first, drawn.first), MIN(depth_columns.end, drawn.end)};
    const bool is_drawn = drawn.first < drawn.end;
    const pixel_rect drawn_rect = {drawn.first, rect.y, drawn.end - drawn.first, rect.height};
    if (target->ids) {
        fill_columns(target->ids, target->stride, rect.height, all, drawn, 0);
        if (is_drawn) rasterizer_read_ids(rasterizer, drawn_rect, &target->ids[drawn.first], target->stride);
    }
    fill_columns(target->depths, target->stride, rect.height, depth_columns, drawn, CLEAR_DEPTH_BITS);
    if (read.first < read.end)
        rasterizer_read_depths(rasterizer, (pixel_rect){read.first, rect.y, read.end - read.first, rect.height},
                               &target->depths[read.first], target->stride);
    micro_rasterizer_draw(&band->micro_triangles, target);
    if (is_drawn) rasterizer_clear(rasterizer, drawn_rect);
}

void raster_bands_resolve(const raster_bands *bands, gl_rasterizer *rasterizer, const micro_target *target) {
    for (int top = 0; top < bands->height; top += RASTER_BAND_HEIGHT) {
        const int offset = top * target->stride;
        /* Scratch depths use the same rows for every band, so that they stay in the cache. */
        const micro_target rows = {target->ids ? &target->ids[offset] : nullptr,
                                   &target->depths[target->ids ? 0 : offset], target->stride};
        const pixel_rect rect = {0, top, bands->width, MIN(RASTER_BAND_HEIGHT, bands->height - top)};
        resolve_band(&bands->bands.items[top / RASTER_BAND_HEIGHT], rect, rasterizer, &rows);
    }
}
