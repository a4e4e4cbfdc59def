/* Tone mapping, the sRGB transfer function, and the packing of pixels. */
#pragma once

#include "core/math/lanes.h"
#include "render/shading/emission_buffer.h"

constexpr int SURFACE_ID_SHIFT = 24;

/* Within two levels of the sRGB curve. */
LANES_INLINE f32v encode_srgb(f32v linear) {
    return square_root(1.5914F * linear + 0.00096F) - (0.2381F * linear + 0.031F);
}

/* The exact inverse of encode_srgb, so that decoding and encoding a pixel again adds no error. */
LANES_INLINE f32v invert_encoding(f32v encoded) {
    const f32v shifted = encoded + 0.031F;
    const f32v linear_term = 1.5914F - (2 * 0.2381F) * shifted, constant_term = shifted * shifted - 0.00096F;
    return 2.0F * constant_term /
           (linear_term + square_root(linear_term * linear_term - (4 * 0.2381F * 0.2381F) * constant_term));
}

/* Within a third of a level of the inverse curve. */
LANES_INLINE f32v decode_srgb(f32v encoded) {
    const f32v curve =
        (((-0.102547F * encoded + 0.501087F) * encoded + 0.574506F) * encoded + 0.025785F) * encoded + 0.001168F;
    return choose(encoded < 0.04045F, encoded * (1 / 12.92F), curve);
}

/* Khronos PBR Neutral, with its toe and its shoulder evaluated side by side. */
LANES_INLINE vec3v compress_highlights(vec3v radiance) {
    constexpr float WHITE = 8; /* Neither curve holds far past it. */
    const vec3v color = {clamp(radiance.x, 0, WHITE), clamp(radiance.y, 0, WHITE), clamp(radiance.z, 0, WHITE)};
    const f32v darkest = minimum(at_most(color.x, 0.08F), minimum(color.y, color.z));
    const f32v excess = maximum(at_least(color.x, 0.8F), maximum(color.y, color.z)) - 0.8F;
    const f32v toe = darkest - 6.25F * darkest * darkest;
    if (!has_any(excess > 0)) return subtract3(color, (vec3v){toe, toe, toe});
    const f32v desaturation = 0.11F * excess * excess, denominator = excess * excess + (excess + 0.1824F);
    const f32v gain = (excess + 0.1824F - desaturation) / denominator;
    const f32v offset = desaturation * (excess + 0.76F) / denominator - toe * gain;
    return add_scaled3((vec3v){offset, offset, offset}, color, gain);
}

LANES_INLINE f32v get_max_channel(vec3v color) {
    return maximum(color.x, maximum(color.y, color.z));
}

/* Returns the radiance that the toe of compress_highlights maps to `color`. */
LANES_INLINE vec3v invert_toe(vec3v color) {
    const f32v darkest = clamp(minimum(color.x, minimum(color.y, color.z)), 0, 0.04F);
    const f32v offset = square_root(darkest * (1 / 6.25F)) - darkest;
    return add3(color, (vec3v){offset, offset, offset});
}

/* The inverse of compress_highlights, for a peak below 0.97. A brighter one is treated as that. */
LANES_INLINE vec3v expand_highlights(vec3v color) {
    const f32v peak = clamp(get_max_channel(color), 0.76F, 0.97F);
    const f32v original_peak = 0.0576F / (1.0F - peak) + 0.52F, desaturation = 0.15F * (original_peak - peak);
    const f32v gain = original_peak / peak, offset = -desaturation * original_peak;
    const vec3v result = add_scaled3((vec3v){offset, offset, offset}, color, gain * (1.0F + desaturation));
    return invert_toe((vec3v){at_least(result.x, 0), at_least(result.y, 0), at_least(result.z, 0)});
}

/* Returns the radiance that is displayed as the sRGB color `encoded`. */
LANES_INLINE vec3v decode_radiance(vec3v encoded) {
    return expand_highlights(
        (vec3v){invert_encoding(encoded.x), invert_encoding(encoded.y), invert_encoding(encoded.z)});
}

LANES_INLINE vec3v encode_srgb3(vec3v linear) {
    return (vec3v){encode_srgb(linear.x), encode_srgb(linear.y), encode_srgb(linear.z)};
}

LANES_INLINE vec3v decode_srgb3(vec3v encoded) {
    return (vec3v){decode_srgb(encoded.x), decode_srgb(encoded.y), decode_srgb(encoded.z)};
}

LANES_INLINE i32v quantize(f32v channel) {
    return to_int(saturate(channel) * 255.0F + 0.5F);
}

LANES_INLINE i32v pack_color(vec3v color) {
    return quantize(color.x) | quantize(color.y) << 8 | quantize(color.z) << 16;
}

LANES_INLINE vec3v unpack_color(i32v pixels) {
    const vec3v bytes = {to_float(pixels & 0xff), to_float(pixels >> 8 & 0xff), to_float(pixels >> 16 & 0xff)};
    return scale3(bytes, splat(1.0F / 255));
}

LANES_INLINE vec3v compute_square_root3(vec3v color) {
    return (vec3v){square_root(at_least(color.x, 0)), square_root(at_least(color.y, 0)),
                   square_root(at_least(color.z, 0))};
}

LANES_INLINE i32v encode_emission(vec3v radiance) {
    return pack_color(
        compute_square_root3(scale3(radiance, 1.0F / at_least(get_max_channel(radiance), MAX_STORED_EMISSION))));
}

/* Returns the radiance of pixels of an emission_buffer. */
LANES_INLINE vec3v decode_emission(i32v pixels) {
    const vec3v roots = unpack_color(pixels);
    return scale3(multiply3(roots, roots), splat(MAX_STORED_EMISSION));
}

LANES_INLINE i32v with_surface_id(i32v colors, i32v surface_ids) {
    return colors | (i32v)((u32v)surface_ids << SURFACE_ID_SHIFT);
}

LANES_INLINE i32v get_surface_id(i32v pixels) {
    return (i32v)((u32v)pixels >> SURFACE_ID_SHIFT);
}
