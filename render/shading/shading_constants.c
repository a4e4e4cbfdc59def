#include "render/shading/shading_constants.h"

#include "render/shading/material.h"

/* A camera that is far away to fit the scene has the haze of this depth, in meters. */
static constexpr float OVERVIEW_HAZE_DEPTH = 10;
/* The ripples repeat after this many drops, which keeps their clock small. */
static constexpr double RIPPLE_PERIOD = 16;
/* The ambient light has the rest of the radiance of the sky. */
static constexpr float MIRRORED_SKY_FRACTION = 0.5F;
static constexpr float MIN_VISIBLE_RADIANCE = 1e-4F;

static smooth_ramp make_ramp(smoothstep_range range) {
    constexpr double MIN_WIDTH = 1e-4;
    const double width = MAX(range.end - range.start, MIN_WIDTH);
    return (smooth_ramp){(float)(1 / width), (float)(1 - range.end / width)};
}

static void set_footprint_bounds(shading_constants *constants, const frame_weather *weather) {
    for (int i = 0; i < weather->footprint_count; i++) {
        aabb *group = &constants->footprint_bounds[i / FOOTPRINT_GROUP_SIZE];
        const aabb bounds = footprint_get_bounds(&weather->footprints[i]);
        if (i % FOOTPRINT_GROUP_SIZE == 0) *group = bounds;
        aabb_include_box(group, &bounds);
    }
}

static void set_weather(shading_constants *constants, const frame_data *frame) {
    const frame_weather *weather = &frame->weather;
    const weather_render_params *params = &weather->render_params;
    /* The eye adapts to a dull day and still sees snow as white, so its color is raised as the light falls. */
    constexpr float SNOW_BRIGHTNESS = 0.95F;
    constexpr float MAX_SNOW_GAIN = 2.3F;
    const float ground_light =
        constants->ambient.y + constants->ambient_gradient.y + constants->sun_color.y * constants->sun_direction.y;
    constants->snow_gain = CLAMP(SNOW_BRIGHTNESS / (ground_light + 0.001F), 1.0F, MAX_SNOW_GAIN);
    const float night_dimming = 1 - 0.25F * frame->lighting.night_fraction;
    constants->precipitation_brightness =
        MIN(1.0F, (0.5F + 2 * ground_light) * night_dimming * sqrtf(frame->camera.exposure));
    constants->has_weather = material_is_weather_visible(weather);
    constants->wetness = weather->wetness;
    constants->snow_cover = weather->snow_cover;
    constants->puddle_level = weather->puddle_level;
    constants->snowfall = MIN(weather->snow, 1.0F);
    set_footprint_bounds(constants, weather);
    constants->puddle_area = weather->puddle_area;
    constants->has_water = material_is_water_visible(weather);
    constants->has_puddles = material_has_puddles(weather);
    constants->ripple_density = (float)params->ring_density;
    constants->ripple_clock = (float)fmod(params->ring_rate * frame->seconds, RIPPLE_PERIOD);
    constants->ripple_strength = MIN(weather->rain, 1.0F);
    constants->puddle_alpha = (float)params->puddle_alpha;
}

/* Shadows are softer where the sun is weak beside the sky, as under clouds. */
static float compute_sun_pixels_per_texel(const frame_lighting *lighting) {
    constexpr float SHARP = 1.5F;
    constexpr float SOFT = 3.5F;
    constexpr float SOFT_SUN_RATIO = 1;
    constexpr float SHARP_SUN_RATIO = 2;
    const float sun_ratio = glms_vec3_max(lighting->sun_color) / (glms_vec3_max(lighting->sky_ambient) + FLT_MIN);
    return glm_lerp(SOFT, SHARP, glm_smoothstep(SOFT_SUN_RATIO, SHARP_SUN_RATIO, sun_ratio));
}

shading_constants shading_constants_compute(const frame_data *frame, const view_frustum *view) {
    const frame_lighting *lighting = &frame->lighting;
    const view_cone *cone = &frame->fog.rooms.cone;
    const float distance = glms_vec3_distance(view->position, frame->camera.target);
    const bool is_fitted = frame->camera.projection == PROJECTION_FITTED;
    shading_constants constants = {
        .seed = builtin_materials_get_pattern_seed(frame->seed),
        .seconds = (float)frame->seconds,
        .sun_direction = lighting->sun_direction,
        .sun_color = glms_vec3_divs(lighting->sun_color, GLM_PIf),
        .ambient = glms_vec3_divs(glms_vec3_add(lighting->sky_ambient, lighting->ground_ambient), 2 * GLM_PIf),
        .ambient_gradient = glms_vec3_divs(glms_vec3_sub(lighting->sky_ambient, lighting->ground_ambient), 2 * GLM_PIf),
        .has_torch = frame->hero.has_torch,
        .horizon_color = lighting->horizon_color,
        .horizon_root = glms_vec3_sqrt(lighting->horizon_color),
        .haze_density = lighting->haze_density * (is_fitted ? MIN(1.0F, OVERVIEW_HAZE_DEPTH / distance) : 1),
        .fixed_haze_depth = view->is_orthographic ? OVERVIEW_HAZE_DEPTH : 0,
        .has_twilight = glms_vec3_max(lighting->twilight_color) > MIN_VISIBLE_RADIANCE,
        .camera_exposure = frame->camera.exposure,
        .cone_near = make_ramp(cone->near_fade),
        .cone_far = make_ramp(cone->far_fade),
        .cone_side = make_ramp(cone->side_fade)};
    if (frame->hero.has_torch) constants.torch = light_culling_convert(&frame->hero.torch.light);
    if (lighting->has_sky) constants.mirrored_sky = glms_vec3_scale(lighting->horizon_color, MIRRORED_SKY_FRACTION);
    constants.sun_pixels_per_texel = compute_sun_pixels_per_texel(lighting);
    set_weather(&constants, frame);
    return constants;
}
