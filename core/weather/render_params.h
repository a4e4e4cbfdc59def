/* The rendering parameters of weather. They have no effect on the simulation. */
#pragma once

#include "core/base/rule_macros.h"

/* name, default, min, max, help. */
#define WEATHER_RENDER_PARAMS(X, ...) \
    X(__VA_ARGS__, rain_count, 2600, 0, 100000, "The number of streaks in full rain.") \
    X(__VA_ARGS__, rain_speed, 14, 0.1, 100, "The fall speed of rain, in m/s.") \
    X(__VA_ARGS__, rain_slant, 0.08, -10, 10, "The drift of rain toward -x per meter of fall, without wind.") \
    X(__VA_ARGS__, splash_density, 1, 0, 1, "A factor on the number of splashes where rain lands.") \
    X(__VA_ARGS__, snow_count, 900, 0, 100000, "The number of flakes in full snow.") \
    X(__VA_ARGS__, snow_speed, 1.3, 0.1, 100, "The fall speed of snow, in m/s.") \
    X(__VA_ARGS__, fall_width, 18, 1, 5000, \
      "The width of the precipitation volume around the camera's target, in meters.") \
    X(__VA_ARGS__, fall_height, 12, 1, 1000, "The height of the precipitation volume, in meters.") \
    X(__VA_ARGS__, wet_grass_roughness, 0.45, 0, 1, "The roughness of fully wet grass.") \
    X(__VA_ARGS__, wet_grass_tint, 0.6, 0, 1, "The blend of fully wet grass toward #4f8f3e.") \
    X(__VA_ARGS__, wet_stone_roughness, 0.2, 0, 1, "The roughness of fully wet stone and roofs.") \
    X(__VA_ARGS__, wet_stone_darkening, 0.35, 0, 1, \
      "The darkening of fully wet stone and roofs; other surfaces get half of it.") \
    X(__VA_ARGS__, puddle_alpha, 0.92, 0, 1, "The opacity of a full puddle.") \
    X(__VA_ARGS__, ring_density, 2.2, 0.1, 100, "The number of rain ripples on water per meter.") \
    X(__VA_ARGS__, ring_rate, 1.3, 0, 100, "The frequency of rain ripples on water, per second.") \
    X(__VA_ARGS__, snow_on_grass, 0.95, 0, 1, "The whitening of grass by full snow cover.") \
    X(__VA_ARGS__, snow_on_stone, 0.8, 0, 1, "The whitening of stone by full snow cover.") \
    X(__VA_ARGS__, snow_on_roofs, 0.75, 0, 1, "The whitening of roofs and `plain` surfaces by full snow cover.") \
    X(__VA_ARGS__, snow_on_leaves, 0.45, 0, 1, "The whitening of leaves by full snow cover.") \
    X(__VA_ARGS__, window_glow, 1.1, 0, 100, "The emission that windows gain when fully overcast.") \
    X(__VA_ARGS__, lamp_glow, 2, 0, 100, "The emission that lamps gain when fully overcast.")

typedef struct {
    WEATHER_RENDER_PARAMS(RULE_MEMBER, )
} weather_render_params;
