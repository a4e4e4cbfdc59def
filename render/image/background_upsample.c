/* Separable bilinear upsampling in fixed point, followed by a screen blend. */
#include "render/image/background_upsample.h"

#include "core/base/memory.h"
#include "core/math/scalar.h"
#include "render/image/simd.h"

#include <string.h>

/* Interpolates `row` of `background` to the image's width. The output is scaled by BACKGROUND_SCALE. */
static void upsample_row(const image_buffer *background, int row, uint16_t *restrict upsampled) {
    const uint8_t *source = image_get_pixel(background, 0, row);
    for (int x = 0; x < background->width - 1; x++, source += 4)
        for (int step = 0; step < BACKGROUND_SCALE; step++, upsampled += 4)
            for (int channel = 0; channel < 4; channel++)
                upsampled[channel] =
                    (uint16_t)(source[channel] * (BACKGROUND_SCALE - step) + source[4 + channel] * step);
}

/* Interpolates between the rows `above` and `below`, and blends the result into `row`. The inner loops are branchless
 * so that they vectorize. */
static void blend_row(uint8_t *restrict row, int width, const uint16_t *above, const uint16_t *below, uint16_t step,
                      uint8_t surface_id) {
    constexpr int GAIN = BACKGROUND_SCALE * BACKGROUND_SCALE;
    constexpr int BLOCK_SIZE = 256;
    for (int first = 0; first < 4 * width; first += BLOCK_SIZE) {
        const int count = MIN(BLOCK_SIZE, 4 * width - first);
        uint8_t *bytes = row + first, mask[BLOCK_SIZE];
        uint32_t combined_mask = 0;
        for (int i = 0; i < count; i += 4) {
            uint32_t pixel;
            memcpy(&pixel, bytes + i, 4);
            pixel = pixel >> 24 == surface_id ? UINT32_MAX : 0;
            memcpy(mask + i, &pixel, 4);
            combined_mask |= pixel;
        }
        if (!combined_mask) continue;
        for (int i = 0; i < count; i++) {
            const uint16_t background_value =
                (uint16_t)(above[first + i] * (BACKGROUND_SCALE - step) + below[first + i] * step + GAIN / 2) / GAIN;
            bytes[i] = (uint8_t)(bytes[i] + ((uint16_t)((256 - bytes[i]) * background_value) >> 8 & mask[i]));
        }
    }
}

SIMD_TARGET_CLONES void background_composite(const image_buffer *image, pixel_rect rect, const image_buffer *background,
                                             uint8_t surface_id) {
    const int size = 4 * BACKGROUND_SCALE * (background->width - 1);
    uint16_t *rows = MEM_NEW(uint16_t, 2 * size), *above = rows, *below = rows + size;
    upsample_row(background, 0, below);
    for (int y = 0; y < rect.height; y++) {
        if (y % BACKGROUND_SCALE == 0) {
            uint16_t *reused_row = above;
            above = below;
            below = reused_row;
            upsample_row(background, y / BACKGROUND_SCALE + 1, below);
        }
        blend_row(image_get_pixel(image, rect.x, rect.y + y), rect.width, above, below,
                  (uint16_t)(y % BACKGROUND_SCALE), surface_id);
    }
    mem_free(rows);
}
