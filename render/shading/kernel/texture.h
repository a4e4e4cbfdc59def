/* Trilinear sampling of mipmapped RGBA8 textures. Texels are filtered as they are stored, and decoded afterward. */
#pragma once

#include "render/shading/kernel/color.h"
#include "render/shading/kernel/tile.h"

typedef struct {
    vec3v rgb;
    f32v alpha;
} texel_packet;

LANES_INLINE texel_packet mix_texels(texel_packet from, texel_packet to, f32v fraction) {
    return (texel_packet){mix3(from.rgb, to.rgb, fraction), mix(from.alpha, to.alpha, fraction)};
}

/* The two texels on one axis that a coordinate lies between. */
typedef struct {
    i32v first, second;
    f32v fraction;
} texel_span;

/* Maps `coordinate` into [0, 1]. */
LANES_INLINE f32v wrap_coordinate(f32v coordinate, texture_wrap wrap) {
    if (wrap == WRAP_CLAMP) return saturate(coordinate);
    if (wrap == WRAP_REPEAT) return coordinate - round_down(coordinate);
    return absolute(coordinate - 2.0F * round_down(0.5F * coordinate + 0.5F));
}

/* The indices are from -1 to `size`. */
LANES_INLINE texel_span locate_texels(f32v coordinate, f32v size) {
    const f32v position = coordinate * size - 0.5F, start = round_down(position);
    return (texel_span){to_int(start), to_int(start) + 1, position - start};
}

LANES_INLINE texel_span wrap_texels(texel_span span, i32v size, texture_wrap wrap, lane_mask is_nearest) {
    const i32v last = size - 1;
    const bool repeats = wrap == WRAP_REPEAT;
    return (texel_span){choose_int(span.first < 0, repeats ? last : (i32v){}, span.first),
                        choose_int(span.second > last, repeats ? (i32v){} : last, span.second),
                        choose(is_nearest, zero_unless(span.fraction >= 0.5F, splat(1)), span.fraction)};
}

/* The four texels that each lane interpolates. */
typedef struct {
    i32v upper, lower; /* The indices of the left texels. */
    i32v right_step;   /* From a left texel to the right one: 1, except at an edge. */
    u16v x_weight;     /* From 0 to 256, in both halves of a lane. */
    f32v y_fraction;
} texel_quad;

LANES_INLINE u16v make_byte_weight(f32v fraction) {
    const i32v steps = to_int(fraction * 256.0F + 0.5F);
    return (u16v)(steps | steps << 16);
}

LANES_INLINE texel_quad locate_quad(const material_map *map, i32v levels, f32v u, f32v v, lane_mask is_nearest) {
    const mipmap *texture = map->texture;
    const f32v scale = (f32v)((127 - levels) << 23);
    const i32v widths = to_int(at_least(scale * (float)texture->levels[0].width, 1)),
               heights = to_int(at_least(scale * (float)texture->levels[0].height, 1));
    texel_span x = locate_texels(u, to_float(widths)), y = locate_texels(v, to_float(heights));
    const lane_mask is_interior = ((x.first | y.first) >= 0) & (x.second < widths) & (y.second < heights);
    if (!has_all(is_interior & ~is_nearest)) {
        x = wrap_texels(x, widths, map->sampler.wrap_u, is_nearest);
        y = wrap_texels(y, heights, map->sampler.wrap_v, is_nearest);
    }
    const i32v left = look_up(texture->offsets, levels) + x.first;
    return (texel_quad){left + y.first * widths, left + y.second * widths, x.second - x.first,
                        make_byte_weight(x.fraction), y.fraction};
}

/* Interpolates the two channels in the low bytes of each lane's 16-bit halves, with `weight` from 0 to 256 in both. */
LANES_INLINE u16v mix_bytes(u16v from, u16v to, u16v weight) {
    return (from << 8) + (to - from) * weight;
}

LANES_INLINE texel_packet sample_row(const uint8_t *texels, i32v indices, const texel_quad *quad, bool is_contiguous) {
    i32v pair[2];
    if (is_contiguous) {
        gather_pairs(texels, indices, pair);
    } else {
        pair[0] = gather(texels, indices);
        pair[1] = gather(texels, indices + quad->right_step);
    }
    const u16v left = (u16v)pair[0], right = (u16v)pair[1], weight = quad->x_weight;
    const u32v red_blue = (u32v)mix_bytes(left & 0xff, right & 0xff, weight),
               green_alpha = (u32v)mix_bytes(left >> 8, right >> 8, weight);
    return (texel_packet){
        {to_float((i32v)(red_blue & 0xffff)), to_float((i32v)(green_alpha & 0xffff)), to_float((i32v)(red_blue >> 16))},
        to_float((i32v)(green_alpha >> 16))};
}

constexpr float FILTERED_TEXEL_SCALE = 1.0F / (255 * 256);

/* Returns channels from 0 to 255 * 256. */
LANES_INLINE texel_packet sample_bilinear(const uint8_t *texels, const texel_quad *quad) {
    const bool is_contiguous = has_all(quad->right_step == 1);
    const texel_packet upper = sample_row(texels, quad->upper, quad, is_contiguous);
    const texel_packet lower = sample_row(texels, quad->lower, quad, is_contiguous);
    return mix_texels(upper, lower, quad->y_fraction);
}

/* Where a packet reads a texture. */
typedef struct {
    f32v u, v;
    i32v levels;
    f32v blend; /* Toward the next level. */
    lane_mask is_nearest;
} texture_lookup;

/* Returns the weight of the next level at `fraction` of the way to it. Two levels are blended over the middle half,
 * which saves half of the second reads. */
LANES_INLINE f32v compute_level_blend(f32v fraction) {
    return saturate((fraction - 0.25F) * 2.0F);
}

LANES_INLINE texture_lookup prepare_lookup(const material_map *map, const surface_packet *surface) {
    const mipmap *texture = map->texture;
    const float width = (float)texture->levels[0].width, height = (float)texture->levels[0].height;
    const f32v du_dx = surface->du_dx * width, dv_dx = surface->dv_dx * height, du_dy = surface->du_dy * width,
               dv_dy = surface->dv_dy * height;
    const f32v footprint = clamp(maximum(du_dx * du_dx + dv_dx * dv_dx, du_dy * du_dy + dv_dy * dv_dy), 1, 1e12F);
    const f32v lod = clamp(0.5F * approximate_log2(footprint), 0, (float)(texture->level_count - 1));
    const i32v levels = to_int(lod);
    const f32v blend = compute_level_blend(lod - to_float(levels));
    const lane_mask is_next = blend >= 1;
    return (texture_lookup){wrap_coordinate(surface->u, map->sampler.wrap_u),
                            wrap_coordinate(1.0F - surface->v, map->sampler.wrap_v), levels - is_next,
                            zero_unless(~is_next, blend), map->sampler.is_nearest ? footprint == 1 : (lane_mask){}};
}

/* Sets `texels` to channels from 0 to 1 for `pixels`, in linear light if the texture is sRGB. */
STAGE void sample_map(const material_map *restrict map, const surface_packet surfaces[], const pixel_set *pixels,
                      texel_packet texels[restrict]) {
    const packet_set packets = pixels->packets;
    texture_lookup lookups[TILE_PACKET_COUNT];
    texel_quad quads[TILE_PACKET_COUNT];
    const uint8_t *levels = map->texture->texels;
    packet_set blended = 0;
    FOR_EACH_PACKET(i, packets) {
        lookups[i] = prepare_lookup(map, &surfaces[i]);
        blended |= mark_packet(i, pixels->masks[i] & (lookups[i].blend > 0));
    }
    FOR_EACH_PACKET(i, packets)
        quads[i] = locate_quad(map, lookups[i].levels, lookups[i].u, lookups[i].v, lookups[i].is_nearest);
    FOR_EACH_PACKET(i, packets) texels[i] = sample_bilinear(levels, &quads[i]);
    FOR_EACH_PACKET(i, blended)
        quads[i] = locate_quad(map, lookups[i].levels - (lookups[i].blend > 0), lookups[i].u, lookups[i].v,
                               lookups[i].is_nearest);
    FOR_EACH_PACKET(i, blended) texels[i] = mix_texels(texels[i], sample_bilinear(levels, &quads[i]), lookups[i].blend);
    const bool is_srgb = map->texture->encoding == TEXELS_SRGB;
    FOR_EACH_PACKET(i, packets) {
        const vec3v rgb = scale3(texels[i].rgb, splat(FILTERED_TEXEL_SCALE));
        texels[i].rgb = is_srgb ? decode_srgb3(rgb) : rgb;
        texels[i].alpha *= FILTERED_TEXEL_SCALE;
    }
}
