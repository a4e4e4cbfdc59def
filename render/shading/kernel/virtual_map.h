/* Samples a virtual shadow map for the pixels of a tile: selects their levels and pages, and filters those. */
#pragma once

#include "render/shading/kernel/shadow_filter.h"

/* Receivers in the space of a virtual shadow map. */
typedef struct {
    vec3v position;  /* Meters. */
    vec3v offset;    /* Texels, at whichever level is read. */
    f32v texel_size; /* The map is read at the level whose texels are between a half and the whole of this. */
} map_receiver;

LANES_INLINE float get_texel_size(int level) {
    return ((f32v)(splat_int(127 + level) << 23))[0];
}

/* Returns where `receiver` reads `level`: `x` and `y` in texels of the whole map, and a depth in meters. */
LANES_INLINE page_lookup project_receiver(const map_receiver *receiver, int level) {
    constexpr float MAX_TEXEL = 1 << 30;
    const float texel_size = get_texel_size(level), texels_per_meter = get_texel_size(-level);
    return (page_lookup){clamp(receiver->position.x * texels_per_meter + receiver->offset.x, -MAX_TEXEL, MAX_TEXEL),
                         clamp(receiver->position.y * texels_per_meter + receiver->offset.y, -MAX_TEXEL, MAX_TEXEL),
                         receiver->position.z + receiver->offset.z * texel_size};
}

/* Returns the level that `receiver` reads. Toward the next level it blends into that, so that no line shows where they
 * meet; the fraction is that level's weight. */
LANES_INLINE f32v compute_map_lod(const map_receiver *receiver) {
    constexpr int32_t MANTISSA = 0x7fffff;
    constexpr float BLEND_START = 0.9F;
    const i32v bits = (i32v)receiver->texel_size;
    const f32v blend = (to_float(bits & MANTISSA) * (1.0F / (float)MANTISSA) - BLEND_START) * (1 / (1 - BLEND_START));
    return to_float((bits >> 23) - 127) + at_least(blend, 0);
}

/* Adds `weights` times the occlusion at `level` to `occlusions`, and empties `pending`. */
STAGE void sample_level(virtual_shadow_map *map, int level, const map_receiver receivers[], pixel_set *pending,
                        const f32v weights[], f32v occlusions[]) {
    page_lookup lookups[TILE_PACKET_COUNT];
    i32v columns[TILE_PACKET_COUNT], rows[TILE_PACKET_COUNT], keys[TILE_PACKET_COUNT];
    f32v depths[TILE_PACKET_COUNT];
    FOR_EACH_PACKET(i, pending->packets) {
        const page_lookup lookup = project_receiver(&receivers[i], level);
        const f32v page_x = round_down(lookup.x * (1.0F / VIRTUAL_PAGE_STRIDE)),
                   page_y = round_down(lookup.y * (1.0F / VIRTUAL_PAGE_STRIDE));
        lookups[i].x = lookup.x - page_x * (float)VIRTUAL_PAGE_STRIDE + (float)SHADOW_PAGE_BORDER;
        lookups[i].y = lookup.y - page_y * (float)VIRTUAL_PAGE_STRIDE + (float)SHADOW_PAGE_BORDER;
        depths[i] = lookup.depth;
        columns[i] = to_int(page_x);
        rows[i] = to_int(page_y);
        keys[i] = (i32v)((u32v)rows[i] << 16) ^ columns[i]; /* The pages of a tile are far fewer than 65,536 apart. */
    }
    while (pending->packets != 0) {
        const int first = find_first_packet(pending->packets), lane = find_first_lane(pending->masks[first]);
        const shadow_page *page =
            virtual_shadow_map_get_page(map, (page_key){level, columns[first][lane], rows[first][lane]});
        pixel_set pixels;
        take_equal_keys(pending, keys, &pixels);
        if (page->is_empty) continue;
        const float near = page->view.near, scale = 1 / (page->view.far - near);
        FOR_EACH_PACKET(i, pixels.packets) lookups[i].depth = at_most((depths[i] - near) * scale, 1);
        filter_page(page, lookups, &pixels, weights, occlusions);
    }
}

/* Sets the `occlusions` of `pixels`. */
STAGE void sample_virtual_map(virtual_shadow_map *map, const map_receiver receivers[], const pixel_set *pixels,
                              f32v occlusions[]) {
    if (pixels->packets == 0) return;
    f32v lods[TILE_PACKET_COUNT], weights[TILE_PACKET_COUNT], min = splat(INFINITY), max = splat(-INFINITY);
    FOR_EACH_PACKET(i, pixels->packets) {
        /* Lanes outside the mask become NaN, which fails every comparison. */
        lods[i] = (f32v)((i32v)compute_map_lod(&receivers[i]) | ~pixels->masks[i]);
        min = minimum(lods[i], min);
        max = maximum(lods[i], max);
        occlusions[i] = (f32v){};
    }
    const float max_lod = reduce_maximum(max);
    for (int level = (int)floorf(reduce_minimum(min)); (float)level < max_lod + 1; level++) {
        pixel_set pending;
        packet_set packets = 0;
        FOR_EACH_PACKET(i, pixels->packets) {
            weights[i] = 1.0F - absolute(lods[i] - (float)level);
            pending.masks[i] = weights[i] > 0;
            packets |= mark_packet(i, pending.masks[i]);
        }
        pending.packets = packets;
        sample_level(map, level, receivers, &pending, weights, occlusions);
    }
}
