/* Alpha blending, and rounded rectangles whose coverage comes from a signed distance function. */
#include "render/hud/draw2d.h"

#include "core/math/scalar.h"

#include <string.h>

const rgba_color draw2d_text_color = {232, 232, 240, 255}, draw2d_accent_color = {255, 217, 160, 255},
                 draw2d_muted_color = {146, 146, 164, 255}, draw2d_background_color = {30, 28, 40, 255};

static void blend_color(uint8_t *pixel, rgba_color color, float coverage) {
    const int alpha = (int)(coverage * (float)color.a + 0.5F);
    const uint8_t channels[3] = {color.r, color.g, color.b};
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] = draw2d_lerp_channel(pixel[channel], channels[channel], alpha);
}

void draw2d_blend_pixel(const image_buffer *image, int x, int y, rgba_color color, float coverage) {
    if (coverage > 0 && x >= 0 && y >= 0 && x < image->width && y < image->height)
        blend_color(image_get_pixel(image, x, y), color, coverage);
}

void draw2d_blit_image(const image_buffer *image, const image_buffer *source, int x, int y) {
    for (int row = 0; row < source->height; row++)
        memcpy(image_get_pixel(image, x, y + row), image_get_pixel(source, 0, row), 3 * (size_t)source->width);
}

void draw2d_clear(const image_buffer *image, rgba_color color) {
    for (int x = 0; x < image->width; x++) blend_color(image_get_pixel(image, x, 0), color, 1);
    for (int y = 1; y < image->height; y++)
        memcpy(image_get_pixel(image, 0, y), image->pixels, 3 * (size_t)image->width);
}

static void blend_row(uint8_t *pixels, int pixel_count, rgba_color color) {
    constexpr int BLOCK_SIZE = 48; /* In bytes: a multiple of both the pixel size and the SIMD width. */
    const uint8_t channels[3] = {color.r, color.g, color.b};
    uint16_t premultiplied[BLOCK_SIZE];
    for (int i = 0; i < BLOCK_SIZE; i++) premultiplied[i] = (uint16_t)(channels[i % 3] * color.a + 127);
    for (int offset = 0; offset < 3 * pixel_count; offset += BLOCK_SIZE)
        for (int i = 0; i < MIN(BLOCK_SIZE, 3 * pixel_count - offset); i++)
            pixels[offset + i] = (uint8_t)((uint16_t)(pixels[offset + i] * (255 - color.a) + premultiplied[i]) / 255);
}

void draw2d_draw_rounded_rect(const image_buffer *image, draw2d_rect rect, float corner_radius, rgba_color fill,
                              rgba_color stroke, float stroke_width) {
    const int left = MAX(0, (int)rect.x), right = MIN(image->width, (int)(rect.x + rect.width + 1));
    const int top = MAX(0, (int)rect.y), bottom = MIN(image->height, (int)(rect.y + rect.height + 1));
    for (int y = top; y < bottom; y++) {
        const float distance_y = fabsf((float)y + 0.5F - rect.y - rect.height / 2) - rect.height / 2 + corner_radius;
        /* Interior pixels have full coverage and no stroke, so they are blended as one span. */
        const int margin = (int)(corner_radius + stroke_width) + 3, interior_width = right - left - 2 * margin;
        const bool has_interior = interior_width > 0 && distance_y - corner_radius <= -0.5F - stroke_width;
        if (has_interior) blend_row(image_get_pixel(image, left + margin, y), interior_width, fill);
        for (int x = left; x < right; x++) {
            if (has_interior && x == left + margin) x += interior_width;
            const float distance_x = fabsf((float)x + 0.5F - rect.x - rect.width / 2) - rect.width / 2 + corner_radius;
            const float signed_distance =
                (distance_x > 0 && distance_y > 0 ? sqrtf(distance_x * distance_x + distance_y * distance_y)
                                                  : MAX(distance_x, distance_y)) -
                corner_radius;
            const float outer_coverage = CLAMP(0.5F - signed_distance, 0.0F, 1.0F);
            const float inner_coverage = CLAMP(0.5F - signed_distance - stroke_width, 0.0F, 1.0F);
            blend_color(image_get_pixel(image, x, y), fill, outer_coverage);
            if (outer_coverage > inner_coverage)
                blend_color(image_get_pixel(image, x, y), stroke, outer_coverage - inner_coverage);
        }
    }
}
