/* Ponds and puddles: a bed under a surface that reflects, with rings where rain falls. */
#pragma once

#include "render/shading/kernel/local_weather.h"
#include "render/shading/kernel/pattern.h"

/* The greatest slopes of the slow waves on water. */
constexpr float POND_SWELL_TILT = 0.04F;
constexpr float PUDDLE_SWELL_TILT = 0.008F;
constexpr float RAIN_SWELL_TILT = 0.025F; /* Added in full rain. */

constexpr float MIN_WATER_REFLECTANCE = 0.33F;

typedef struct {
    f32v brightness, x_tilt, z_tilt;
} ripple_packet;

/* Returns a hash of `key` from -1 to 1. */
LANES_INLINE f32v scramble(u32v key) {
    return to_float((i32v)((key ^ (key >> 15)) * HASH_MIX)) * HASH_TO_SIGNED_UNIT;
}

/* Returns the slope of the two waves that follow a ring's crest, at `distance` outside the crest. */
LANES_INLINE f32v compute_wave_slope(f32v distance) {
    constexpr float HALF_WIDTH = 0.1F;
    constexpr float CENTER = -0.06F;
    constexpr float GAIN = 3;
    const f32v x = (distance - CENTER) * (1 / HALF_WIDTH), envelope = at_least(1.0F - x * x, 0);
    return GAIN * envelope * envelope * x * (x * x - 0.3F);
}

/* Two layers of squares, in each of which one ring at a time spreads from a random point. */
static ripple_packet evaluate_ripples(const shading_constants *constants, vec3v position, f32v footprint) {
    constexpr float MAX_RADIUS = 0.33F;
    constexpr float MAX_JITTER = 0.13F;
    constexpr float MIN_WIDTH = 0.02F;
    constexpr float MAX_COORDINATE = 1 << 30;
    constexpr uint32_t DROP_PERIOD = 16;
    constexpr uint32_t LAYER_KEY_OFFSET = 977;
    const f32v inverse_width = 1.0F / (MIN_WIDTH + footprint * constants->ripple_density);
    /* Waves fade out before they are too narrow to sample. */
    const f32v wave_gain = saturate(1.2F - 16.0F * footprint * constants->ripple_density);
    ripple_packet ripples = {};
    for (uint32_t layer = 0; layer < 2; layer++) {
        const f32v x =
            clamp(position.x * constants->ripple_density + 0.5F * (float)layer, -MAX_COORDINATE, MAX_COORDINATE);
        const f32v z =
            clamp(position.z * constants->ripple_density + 0.37F * (float)layer, -MAX_COORDINATE, MAX_COORDINATE);
        const f32v column = round_down(x), row = round_down(z);
        const u32v key = (((u32v)to_int(column) + LAYER_KEY_OFFSET * layer) * HASH_X) ^
                         (((u32v)to_int(row) + LAYER_KEY_OFFSET * layer) * HASH_Y);
        const f32v clock = constants->ripple_clock + 0.5F * scramble(key) + 0.5F, age = clock - round_down(clock);
        const u32v drop = key + (u32v)to_int(clock) % DROP_PERIOD;
        const f32v dx = x - column - 0.5F - MAX_JITTER * scramble(drop * HASH_X),
                   dz = z - row - 0.5F - MAX_JITTER * scramble(drop * HASH_Y);
        const f32v radius = compute_length(dx, dz) + 1e-4F, past_crest = (radius - MAX_RADIUS * age) * inverse_width;
        const f32v crest = saturate(1.0F - absolute(past_crest)) * (1.0F - age) * (2 * MIN_WIDTH) * inverse_width;
        const f32v slope =
            compute_wave_slope(radius - MAX_RADIUS * age) * (1.0F - age) * wave_gain / (radius + MIN_WIDTH);
        ripples = (ripple_packet){ripples.brightness + crest, ripples.x_tilt + dx * slope, ripples.z_tilt + dz * slope};
    }
    return ripples;
}

/* A puddle grows from its center as it fills. Its texture coordinates are the unit disc. */
LANES_INLINE f32v compute_puddle_coverage(const shading_constants *constants, const surface_packet *surface,
                                          weather_packet weather) {
    const f32v noise = sample_noise(3.1F * surface->position.x, 3.1F * surface->position.z);
    const f32v shore = compute_length(surface->u, surface->v) * (1.12F + 0.12F * noise);
    const f32v opacity = constants->puddle_alpha * weather.puddle_level * (1.0F - weather.snow_cover);
    return opacity * saturate(8.0F * (0.6F + 0.4F * weather.puddle_level - shore));
}

/* Where water stands over a packet. */
typedef struct {
    f32v coverage, exposure; /* Both are from 0 to 1. */
    vec3v to_viewer;         /* A unit vector. */
    float swell_tilt;
} water_layer;

/* Puts `water` over `bed`, whose normal is that of still water. Returns the fraction of the light that it mirrors. */
static f32v cover_with_water(const shading_context *context, const surface_packet *surface, const water_layer *water,
                             material_packet *bed) {
    constexpr float SPECULAR = 0.06F;
    constexpr float MIN_WATER_ROUGHNESS = 0.16F;
    constexpr float CREST_BRIGHTNESS = 0.3F;
    const shading_constants *constants = &context->constants;
    const vec3v position = surface->position;
    ripple_packet ripples = {};
    if (constants->ripple_strength > 0) {
        /* A pixel is stretched along the ground by the slant of the view. */
        const f32v stretch = 0.5F / at_least(absolute(water->to_viewer.y), 0.05F);
        ripples = evaluate_ripples(constants, position,
                                   compute_pixel_size(context->view, surface->depth) * (0.25F + stretch));
    }
    const f32v rain = constants->ripple_strength * water->exposure, drift = splat(0.4F * constants->seconds);
    const f32v swell = (water->swell_tilt + RAIN_SWELL_TILT * rain) *
                       sample_noise(2.5F * position.x + drift, 5.0F * position.z + drift);
    const vec3v tilt = {ripples.x_tilt * rain + swell, swell, ripples.z_tilt * rain + swell};
    bed->normal =
        choose3(water->coverage > 0, normalize3(add_scaled3(bed->normal, tilt, water->coverage)), bed->normal);
    const f32v grazing = 1.0F - saturate(dot3(bed->normal, water->to_viewer));
    const f32v reflectance =
        (MIN_WATER_REFLECTANCE + (1 - MIN_WATER_REFLECTANCE) * grazing * grazing) * water->coverage;
    const vec3s crest_color =
        glms_vec3_scale(glms_vec3_add(constants->horizon_color, constants->ambient), CREST_BRIGHTNESS);
    bed->diffuse = scale3(bed->diffuse, 1.0F - reflectance);
    bed->emission = add_scaled3(scale3(bed->emission, 1.0F - reflectance), splat3(crest_color),
                                ripples.brightness * rain * water->coverage);
    bed->specular = mix3(bed->specular, splat3(glms_vec3_broadcast(SPECULAR)), water->coverage);
    bed->roughness = mix(bed->roughness, at_least(bed->roughness, MIN_WATER_ROUGHNESS), water->coverage);
    return reflectance;
}

/* Returns the bed of a pond or a puddle of `material`. */
LANES_INLINE material_packet make_water_bed(const shading_constants *constants, const shading_material *material,
                                            const surface_packet *surface, weather_packet weather) {
    const vec3v normal = normalize3(surface->normal);
    const vec3v ambient = compute_ambient(constants, normal.y);
    const bool is_puddle = material->water == WATER_PUDDLE;
    return (material_packet){.diffuse = splat3(material->color),
                             .emission = multiply3(splat3(material->color), ambient),
                             .normal = normal,
                             .roughness = splat(material->roughness),
                             .alpha = is_puddle ? compute_puddle_coverage(constants, surface, weather) : splat(1)};
}
