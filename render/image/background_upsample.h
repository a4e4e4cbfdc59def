/* Bilinear upsampling of a low-resolution background behind an image. Pixel n of the background is centered on pixel
 * (n * BACKGROUND_SCALE) of the rectangle that it covers. */
#pragma once

#include "core/base/image_buffer.h"
#include "core/math/pixel_rect.h"

static constexpr int BACKGROUND_SCALE = 4;

/* Returns the width or height of the background for a rectangle's width or height. */
static inline int background_compute_dimension(int rect_dimension) {
    return (rect_dimension - 1) / BACKGROUND_SCALE + 2;
}

/* Blends `background` in screen mode into the pixels of `image` in `rect` whose alpha is `surface_id`, which preserves
 * additive light already drawn there. Both images are RGBA, and the alpha of `background` must be 0. */
void background_composite(const image_buffer *image, pixel_rect rect, const image_buffer *background,
                          uint8_t surface_id);
