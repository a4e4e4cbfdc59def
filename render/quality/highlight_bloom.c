#include "render/quality/highlight_bloom.h"

#include "render/shading/kernel/color.h"

/* The radiance beyond this spreads. Sunlit white and the sky stay below it. */
static constexpr float THRESHOLD = 1.1F;

static void add_tile(highlight_bloom *bloom, const frame_target *image, pixel_rect tile) {
    constexpr int32_t MIN_BRIGHT_LEVEL = 240;
    const int right = MIN(tile.x + tile.width, image->width);
    for (int y = tile.y; y < MIN(tile.y + tile.height, image->height); y++) {
        for (int x = tile.x; x < right; x += LANE_COUNT) {
            i32v pixels;
            memcpy(&pixels, &image->pixels[y * image->width + x], sizeof pixels);
            pixels &= get_lane_indices() < right - x;
            if (!has_any(((pixels & UINT8_MAX) > MIN_BRIGHT_LEVEL) | ((pixels >> 8 & UINT8_MAX) > MIN_BRIGHT_LEVEL) |
                         ((pixels >> 16 & UINT8_MAX) > MIN_BRIGHT_LEVEL)))
                continue;
            const vec3v radiance = decode_radiance(unpack_color(pixels));
            const f32v excess = saturate(1.0F - THRESHOLD / at_least(get_max_channel(radiance), THRESHOLD));
            const i32v emissions = encode_emission(scale3(radiance, excess));
            uint32_t *first = emission_buffer_add_tile(&bloom->highlights, tile);
            memcpy(&first[(y - tile.y) * bloom->highlights.tiled_rect.width + x - tile.x], &emissions,
                   sizeof emissions);
        }
    }
}

void highlight_bloom_apply(highlight_bloom *bloom, const shading_kernel *kernel, const frame_target *image) {
    const pixel_rect tiles = kernel_expand_to_tiles((pixel_rect){0, 0, image->width, image->height});
    if (image->width != bloom->width || image->height != bloom->height) {
        highlight_bloom_free(bloom);
        *bloom = (highlight_bloom){.width = image->width, .height = image->height};
    }
    emission_buffer_begin(&bloom->highlights, tiles);
    for (int y = 0; y < tiles.height; y += TILE_HEIGHT)
        for (int x = 0; x < tiles.width; x += TILE_WIDTH)
            add_tile(bloom, image, (pixel_rect){x, y, TILE_WIDTH, TILE_HEIGHT});
    kernel->draw_glow(&bloom->filter, &bloom->highlights, image);
}

void highlight_bloom_free(highlight_bloom *bloom) {
    emission_buffer_free(&bloom->highlights);
    bloom_destroy(bloom->filter);
}
