/* Colors each pixel by its largest channel difference, through a lookup table. */
#include "render/image/difference_image.h"

#include "core/base/memory.h"
#include "render/image/pixel_difference.h"

#include <string.h>

/* Returns a third of the brightness of `pixel`. */
static uint8_t compute_dark_gray(const uint8_t *pixel) {
    return (uint8_t)((pixel[0] + 2 * pixel[1] + pixel[2]) / 12);
}

/* Draws diagonal stripes over `expected` in the ignored area of `difference`. */
static void draw_ignored_area(const image_buffer *difference, const image_buffer *expected, pixel_rect_list rects) {
    constexpr int STRIPE_PERIOD = 8;
    constexpr int STRIPE_WIDTH = 2;
    static const uint8_t stripe_tint[3] = {130, 70, 170}, gap_tint[3] = {40, 15, 60};
    uint8_t *flags = MEM_NEW(uint8_t, difference->width);
    for (int y = 0; y < difference->height; y++) {
        if (pixel_rect_list_rasterize_row(rects, y, difference->width, flags) == 0) continue;
        for (int x = 0; x < difference->width; x++) {
            if (!flags[x]) continue;
            const uint8_t *tint = (x + y) % STRIPE_PERIOD < STRIPE_WIDTH ? stripe_tint : gap_tint;
            const uint8_t *expected_pixel = image_get_pixel(expected, x, y);
            const uint8_t gray = expected_pixel[ALPHA_CHANNEL] ? compute_dark_gray(expected_pixel) : 0;
            for (int channel = 0; channel < 3; channel++)
                image_get_pixel(difference, x, y)[channel] = (uint8_t)(gray + tint[channel]);
        }
    }
    mem_free(flags);
}

image_buffer difference_image_draw(const image_buffer *expected, const image_buffer *actual,
                                   const compare_options *options) {
    uint8_t colors[256][3];
    for (int difference = 1; difference < 256; difference++) {
        const int inlier_blue = MIN(255, 90 + 55 * difference), outlier_green = MIN(255, 40 + 4 * difference);
        const uint8_t inlier_color[3] = {20, (uint8_t)(inlier_blue / 2), (uint8_t)inlier_blue},
                      outlier_color[3] = {255, (uint8_t)outlier_green, 50};
        memcpy(colors[difference], difference > options->threshold ? outlier_color : inlier_color, 3);
    }
    const image_buffer image = image_create(expected->width, expected->height, 3);
    for (int i = 0; i < image.width * image.height; i++) {
        const uint8_t *expected_pixel = expected->pixels + 4 * i, *actual_pixel = actual->pixels + 4 * i;
        if (are_both_transparent(expected_pixel, actual_pixel)) continue; /* The output pixel stays black. */
        memset(colors[0], compute_dark_gray(expected_pixel), 3);
        memcpy(image.pixels + 3 * i, colors[compute_pixel_difference(expected_pixel, actual_pixel)], 3);
    }
    if (options->ignored_rects.count > 0) draw_ignored_area(&image, expected, options->ignored_rects);
    return image;
}
