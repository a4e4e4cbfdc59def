/* The wetness, snow cover and puddle level of each pixel, from the roofs that are and were above it. */
#pragma once

#include "render/shading/kernel/shadow.h"

/* The state of the weather on a surface. Each member is from 0 to 1. */
typedef struct {
    f32v wetness, snow_cover, puddle_level;
    /* Less than 1 where the snow has yet to catch up with `snow_cover`. It then lies in an even, translucent layer. */
    f32v snow_depth;
} weather_packet;

LANES_INLINE weather_packet scale_weather(weather_packet weather, f32v factor) {
    return (weather_packet){weather.wetness * factor, weather.snow_cover * factor, weather.puddle_level * factor,
                            weather.snow_depth};
}

LANES_INLINE weather_packet get_open_weather(const shading_constants *constants) {
    return (weather_packet){splat(constants->wetness), splat(constants->snow_cover), splat(constants->puddle_level),
                            splat(1)};
}

/* Ground under a restored object loses its snow in patches, and uncovered ground gains it evenly. */
LANES_INLINE weather_packet get_shelter_weather(const shading_constants *constants, const frame_shelter *shelter) {
    const float snow_cover =
        shelter->is_present ? shelter->snow_cover : MAX(shelter->snow_cover, constants->snow_cover);
    return (weather_packet){splat(shelter->wetness), splat(snow_cover), splat(shelter->puddle_level),
                            splat(snow_cover > 0 ? shelter->snow_cover / snow_cover : 1)};
}

LANES_INLINE weather_packet mix_weather(weather_packet from, weather_packet to, f32v weight) {
    return (weather_packet){mix(from.wetness, to.wetness, weight), mix(from.snow_cover, to.snow_cover, weight),
                            mix(from.puddle_level, to.puddle_level, weight),
                            mix(from.snow_depth, to.snow_depth, weight)};
}

/* Returns true if the boxes are at most `margin` apart along x and z. */
LANES_INLINE bool is_near_on_ground(const aabb *first, const aabb *second, float margin) {
    return first->min.x <= second->max.x + margin && second->min.x <= first->max.x + margin &&
           first->min.z <= second->max.z + margin && second->min.z <= first->max.z + margin;
}

STAGE void apply_shelters(const shading_context *context, const surface_packet surfaces[], const pixel_set *pixels,
                          const f32v exposures[], weather_packet weathers[restrict]) {
    constexpr float MAX_FILTER_RADIUS = 16; /* In texels, with the normal offset and the next coarser level. */
    const frame_weather *weather = &context->frame->weather;
    map_receiver receivers[TILE_PACKET_COUNT];
    f32v occlusions[TILE_PACKET_COUNT], texel_size = {};
    FOR_EACH_PACKET(i, pixels->packets) {
        receivers[i] = make_surface_rain_receiver(context, &surfaces[i]);
        texel_size = maximum(zero_unless(pixels->masks[i], receivers[i].texel_size), texel_size);
        weathers[i] = get_open_weather(&context->constants);
    }
    const aabb bounds = compute_bounds(surfaces, pixels);
    const float margin = MAX_FILTER_RADIUS * reduce_maximum(texel_size);
    bool is_near_present_shelter = false;
    for (int index = 0; index < weather->shelter_count; index++) {
        const frame_shelter *shelter = &weather->shelters[index];
        shelter_map *map = context->shelters->maps[index];
        if (!is_near_on_ground(&bounds, &map->bounds, margin)) continue;
        is_near_present_shelter |= shelter->is_present;
        sample_virtual_map(&map->map, receivers, pixels, occlusions);
        const weather_packet sheltered = get_shelter_weather(&context->constants, shelter);
        FOR_EACH_PACKET(i, pixels->packets) weathers[i] = mix_weather(weathers[i], sheltered, occlusions[i]);
    }
    if (is_near_present_shelter) sample_virtual_map(&context->shelters->settled.map, receivers, pixels, occlusions);
    FOR_EACH_PACKET(i, pixels->packets)
        weathers[i] = scale_weather(weathers[i], is_near_present_shelter ? 1.0F - occlusions[i] : exposures[i]);
}

/* Sets the `weathers` of `pixels`. `exposures` are from compute_exposures. */
LANES_INLINE void compute_local_weather(const shading_context *context, const surface_packet surfaces[],
                                        const pixel_set *pixels, const f32v exposures[],
                                        weather_packet weathers[restrict]) {
    if (context->shelters) {
        apply_shelters(context, surfaces, pixels, exposures, weathers);
        return;
    }
    const weather_packet open = get_open_weather(&context->constants);
    FOR_EACH_PACKET(i, pixels->packets) weathers[i] = scale_weather(open, exposures[i]);
}
