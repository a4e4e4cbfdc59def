/* The pixel loops of the glow: they feed the recorded emission to the bloom filter, and screen its halos over the
 * tone-mapped image. */
#pragma once

#include "render/shading/kernel/color.h"
#include "render/shading/kernel/tile.h"

constexpr float GLOW_STRENGTH = 0.65F;
/* Pixels are decoded as the square of their value plus this offset, which gives black about the slope of sRGB. */
constexpr float GLOW_ENCODING_OFFSET = 0.1F;
/* A blurred radiance below this adds less than half a level to black. */
constexpr float MIN_VISIBLE_GLOW = GLOW_ENCODING_OFFSET / 255 / GLOW_STRENGTH;

static_assert(LANE_COUNT <= BLOOM_SPAN_PADDING && TILE_WIDTH % LANE_COUNT == 0);

typedef struct {
    const emission_buffer *emissions;
    const frame_target *target;
} glow_target;

/* Adds the blocks of one vector's width whose first pixel is (`x`, `y`). */
static void add_glow_sources(bloom_filter *bloom, const glow_target *glow, int x, int y) {
    vec3v sums = {};
    for (int row = y; row < y + BLOOM_BLOCK_SIZE; row++) {
        i32v pixels;
        memcpy(&pixels, &glow->emissions->pixels[row * glow->emissions->tiled_rect.width + x], sizeof pixels);
        if (row < glow->target->height && has_any(pixels != 0)) sums = add3(sums, decode_emission(pixels));
    }
    if (!has_any(get_max_channel(sums) > 0)) return;
    for (int first = 0; first < LANE_COUNT && x + first < glow->target->width; first += BLOOM_BLOCK_SIZE) {
        vec3s sum = {};
        for (int lane = first; lane < MIN(first + BLOOM_BLOCK_SIZE, glow->target->width - x); lane++)
            sum = glms_vec3_add(sum, get_lane3(sums, lane));
        bloom_add_source(bloom, x + first, y, sum);
    }
}

/* A screen blend, which approaches white without clipping. */
LANES_INLINE f32v screen_channel(f32v encoded, f32v radiance) {
    constexpr float WHITE = (1 + GLOW_ENCODING_OFFSET) * (1 + GLOW_ENCODING_OFFSET);
    const f32v linear = (encoded + GLOW_ENCODING_OFFSET) * (encoded + GLOW_ENCODING_OFFSET);
    return square_root(linear + (WHITE - linear) * radiance) - GLOW_ENCODING_OFFSET;
}

/* An emitter gains only the part of the halo that exceeds its own emission, so that it keeps its color and its detail.
 */
static void blend_halo(const bloom_span *span, void *context) {
    const glow_target *glow = context;
    uint32_t *row = &glow->target->pixels[span->y * glow->target->width + span->x];
    const uint32_t *emission_row = &glow->emissions->pixels[span->y * glow->emissions->tiled_rect.width + span->x];
    const bloom_span halo = *span;
    for (int i = 0; i < halo.count; i += LANE_COUNT) {
        i32v pixels, emissions;
        memcpy(&pixels, &row[i], sizeof pixels);
        memcpy(&emissions, &emission_row[i], sizeof emissions);
        const vec3v blurred = {load_lanes(&halo.red[i]), load_lanes(&halo.green[i]), load_lanes(&halo.blue[i])};
        const f32v peak = get_max_channel(blurred);
        f32v gain = GLOW_STRENGTH / (1.0F + GLOW_STRENGTH * peak);
        if (has_any(emissions != 0))
            gain *= saturate(1.0F - get_max_channel(decode_emission(emissions)) / at_least(peak, MIN_VISIBLE_GLOW));
        const vec3v encoded = unpack_color(pixels), added = scale3(blurred, gain);
        const vec3v color = {screen_channel(encoded.x, added.x), screen_channel(encoded.y, added.y),
                             screen_channel(encoded.z, added.z)};
        pixels = choose_int(get_lane_indices() < halo.count - i,
                            with_surface_id(pack_color(color), get_surface_id(pixels)), pixels);
        memcpy(&row[i], &pixels, sizeof pixels);
    }
}

static void draw_glow(bloom_filter **bloom, const emission_buffer *emissions, const frame_target *target) {
    if (emissions->tiles.count == 0) return;
    if (!*bloom) *bloom = bloom_create(target->width, target->height);
    glow_target glow = {emissions, target};
    for (int i = 0; i < emissions->tiles.count; i++) {
        const pixel_rect tile = emissions->tiles.items[i];
        for (int y = tile.y; y < tile.y + TILE_HEIGHT; y += BLOOM_BLOCK_SIZE)
            for (int x = tile.x; x < tile.x + TILE_WIDTH; x += LANE_COUNT) add_glow_sources(*bloom, &glow, x, y);
    }
    bloom_resolve(*bloom, MIN_VISIBLE_GLOW, blend_halo, &glow);
}
