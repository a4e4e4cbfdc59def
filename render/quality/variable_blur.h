/* A blur whose radius differs from pixel to pixel, for depth of field and motion blur. Each pixel gathers the neighbors
 * whose own blur reaches it ("scatter as gather"), so that a blurred foreground spreads over what is behind it, and a
 * sharp one gets no halo. */
#pragma once

#include "render/quality/thread_pool.h"
#include "render/shading/kernel.h"

constexpr int BLUR_TILE_SIZE = 16;
constexpr int BLUR_MAX_TAPS = 512;
/* A pixel with this radius covers only itself. */
constexpr float BLUR_SHARP_RADIUS = 0.5F;
/* Radiance is a linear color divided by its distance from this value, which undoes most of the compression of
 * highlights, so that they stay bright when they spread. */
constexpr float BLUR_HIGHLIGHT_LIMIT = 1.2F;

typedef enum { BLUR_DISC, BLUR_LINE } blur_shape;

typedef struct {
    int x, y;       /* The offset from the pixel. */
    float distance; /* Its length. */
    float width;    /* The distance to the next tap. */
    float measure;  /* The area or the length that the tap stands for. */
} blur_tap;

typedef struct {
    blur_tap items[BLUR_MAX_TAPS];
    int count;
} blur_tap_list;

/* The arrays have a margin of `margin` pixels around the image, and rows of `stride`. Zero-initialize it. */
typedef struct {
    blur_shape shape;
    int width, height, margin, stride;
    float *radii; /* Pixels. */
    float *ranks; /* A pixel is in front of those whose rank is greater by at least 1. */
    float *channels[3];
    VEC(float) storage;
} variable_blur;

/* Appends the taps for the tile at (`column`, `row`). They reach at most `margin` pixels. None leaves it unchanged. */
typedef void blur_tap_source(const void *context, int column, int row, blur_tap_list *taps);

/* The caller then sets `radii` and `ranks` for each pixel of `image`. */
void variable_blur_begin(variable_blur *blur, blur_shape shape, const frame_target *image, int max_radius);
/* Blurs the pixels of `image`. */
void variable_blur_apply(variable_blur *blur, const frame_target *image, blur_tap_source *append_taps,
                         const void *context, thread_pool *threads);

static inline int variable_blur_get_index(const variable_blur *blur, int x, int y) {
    return (y + blur->margin) * blur->stride + x + blur->margin;
}

/* Returns the index of the nearest surface at the pixel (`x`, `y`) or beside it. An antialiased edge takes the blur of
 * that surface, which keeps it smooth. */
static inline int variable_blur_find_nearest(const geometry_buffer *geometry, int x, int y) {
    const int center = y * geometry->width + x;
    const int neighbors[] = {center - (x > 0), center + (x + 1 < geometry->width),
                             y > 0 ? center - geometry->width : center,
                             y + 1 < geometry->height ? center + geometry->width : center};
    const float *depths = geometry->depths;
    int nearest = center;
    for (int i = 0; i < COUNT_OF(neighbors); i++) {
        const float depth = depths[neighbors[i]];
        if (depth > 0 && (depth < depths[nearest] || depths[nearest] == 0)) nearest = neighbors[i];
    }
    return nearest;
}

static inline int variable_blur_count_tiles(int pixel_count) {
    return (pixel_count + BLUR_TILE_SIZE - 1) / BLUR_TILE_SIZE;
}
