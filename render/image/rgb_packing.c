#include "render/image/rgb_packing.h"

#include "render/image/simd.h"

SIMD_TARGET_CLONES static void pack_pixels(const uint8_t *restrict rgba, size_t count, uint8_t *restrict rgb) {
    for (size_t i = 0; i < count; i++)
        for (size_t channel = 0; channel < 3; channel++) rgb[3 * i + channel] = rgba[4 * i + channel];
}

void image_drop_alpha(const image_buffer *rgba, const image_buffer *rgb) {
    pack_pixels(rgba->pixels, (size_t)rgba->width * (size_t)rgba->height, rgb->pixels);
}
