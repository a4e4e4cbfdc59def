/* The values that are the same for every pixel of a frame, in the form that the kernel uses. */
#pragma once

#include "render/shading/light_culling.h"

/* smoothstep(0, 1, x * `scale` + `offset`) */
typedef struct {
    float scale, offset;
} smooth_ramp;

/* Consecutive footprints are near each other, and are culled in groups of this many. */
constexpr int FOOTPRINT_GROUP_SIZE = 16;

/* Returns the box outside which `footprint` changes nothing. */
static inline aabb footprint_get_bounds(const frame_footprint *footprint) {
    constexpr float RADIUS_PER_LENGTH = 0.95F;
    return aabb_make_from_sphere(vec3_make(footprint->position.x, 0, footprint->position.y),
                                 RADIUS_PER_LENGTH * footprint->length);
}

typedef struct {
    uint32_t seed;
    float seconds;

    /* Light colors are divided by pi. */
    vec3s sun_direction, sun_color;
    vec3s ambient, ambient_gradient; /* On a vertical face; and its change with the normal's y. */
    float sun_pixels_per_texel;      /* The greatest width in pixels of a texel of the sun's shadow map. */
    bool has_torch;
    shading_light torch;

    vec3s horizon_color, horizon_root; /* The second is the square root of the first. */
    vec3s mirrored_sky;     /* The radiance that metal and glass reflect from above, beyond the ambient light. */
    float haze_density;     /* Per meter. */
    float fixed_haze_depth; /* Meters; 0 to use each pixel's depth. */
    bool has_twilight;
    float camera_exposure;

    bool has_weather;
    bool has_water;   /* Rain, wetness or puddles. It implies `has_weather`. */
    bool has_puddles; /* Those of `weather.puddles`. It implies `has_weather`. */
    float wetness, snow_cover, puddle_level, puddle_area;
    float snow_gain; /* A factor on the color of snow. */
    float snowfall;  /* From 0 to 1. */
    aabb footprint_bounds[FRAME_MAX_FOOTPRINTS / FOOTPRINT_GROUP_SIZE];
    float precipitation_brightness;
    float ripple_density, ripple_clock, ripple_strength;
    float puddle_alpha;

    smooth_ramp cone_near, cone_far, cone_side;
} shading_constants;

shading_constants shading_constants_compute(const frame_data *frame, const view_frustum *view);
