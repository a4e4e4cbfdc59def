/* Software rasterization of antialiased 2D shapes over an RGB image, blended in sRGB. Lengths are in pixels. */
#pragma once

#include "core/base/image_buffer.h"

typedef struct {
    uint8_t r, g, b, a;
} rgba_color;

/* The palette of text and its background. */
extern const rgba_color draw2d_text_color, draw2d_accent_color, draw2d_muted_color, draw2d_background_color;

typedef struct {
    float x, y, width, height;
} draw2d_rect;

/* Returns `from` for a `weight` of 0, and `to` for 255. */
static inline uint8_t draw2d_lerp_channel(uint8_t from, uint8_t to, int weight) {
    return (uint8_t)((from * (255 - weight) + to * weight + 127) / 255);
}

/* Blends `color` over one pixel, weighted by `coverage` in [0, 1]. A pixel outside `image` is ignored. */
void draw2d_blend_pixel(const image_buffer *image, int x, int y, rgba_color color, float coverage);
/* Copies `source` to the offset (`x`, `y`), at which it must lie inside `image`. */
void draw2d_blit_image(const image_buffer *image, const image_buffer *source, int x, int y);
/* Fills `image` with `color`, which must be opaque. */
void draw2d_clear(const image_buffer *image, rgba_color color);
/* Fills a rounded rectangle, then strokes it along the inside of its boundary. */
void draw2d_draw_rounded_rect(const image_buffer *image, draw2d_rect rect, float corner_radius, rgba_color fill,
                              rgba_color stroke, float stroke_width);
