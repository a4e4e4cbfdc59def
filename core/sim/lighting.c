/* Derives the outdoor and dungeon lighting from the weather. */
#include "core/sim/lighting.h"

static constexpr float DUNGEON_HAZE_BRIGHTNESS = 0.12F; /* Relative to the haze outdoors. */
static constexpr double CLEAR_SUN = 2.7;
static constexpr double CLEAR_AMBIENT = 1.1; /* The intensities of the built-in clear preset. */

static vec3s make_light_color(uint32_t srgb, float intensity) {
    return glms_vec3_scale(color_from_srgb(srgb), intensity);
}

static float compute_smoothstep(double start, double end, double value) {
    return (float)scalar_ease_in_out(CLAMP((value - start) / (end - start), 0.0, 1.0));
}

static float compute_luminance(vec3s color) {
    return 0.2126F * color.x + 0.7152F * color.y + 0.0722F * color.z;
}

static sun_params get_preset_sun(const preset_spec *preset) {
    return (sun_params){PRESET_SUN_VALUES(RULE_COPY_MEMBER, *preset)};
}

/* The weighted means of the qualities of the presets' skies. Each is from 0 to 1. */
typedef struct {
    float clarity;  /* The visibility of the sun through the clouds. */
    float darkness; /* 0 by day, and 1 at night. */
    float tint;     /* The weight of the sky's hue in the ambient light. */
} sky_qualities;

/* Under the default sun only the clear preset shows the sun, and every sky is a daylight one. */
static sky_qualities compute_sky_qualities(const sim_state *sim, const weather_state *weather) {
    constexpr double NIGHT_LUMINANCE = 0.045;
    constexpr double DAY_LUMINANCE = 0.12;
    constexpr float PRECIPITATION_DIMMING = 0.7F;
    sky_qualities mean = {};
    for (int k = 0; k < sim->scenario->preset_count; k++) {
        const int i = sim->scenario->preset_blend_order[k];
        const preset_spec *preset = &sim->settings.weather.resolved_presets[i];
        const float weight = (float)weather->weights[i];
        if (weight == 0) continue;
        const sun_params sun = get_preset_sun(preset);
        if (sun_is_default(&sun)) {
            mean.clarity += i == 0 ? weight : 0;
            continue;
        }
        const float luminance = compute_luminance(glms_vec3_lerp(preset->sky, preset->horizon, 0.5F));
        const float darkness = compute_smoothstep(DAY_LUMINANCE, NIGHT_LUMINANCE, luminance);
        const float brightness = MAX(darkness, (float)MIN(1.0, preset->sun / CLEAR_SUN));
        mean.clarity += weight * brightness * (1 - PRECIPITATION_DIMMING * (float)MAX(preset->rain, preset->snow));
        mean.darkness += weight * darkness;
        mean.tint += weight;
    }
    return mean;
}

/* Returns the color of the light from the sky, at an intensity of 1. `tint` moves it toward the hue of `sky`. */
static vec3s compute_ambient_color(vec3s sky, float tint) {
    constexpr float MIN_LUMINANCE = 1e-4F;
    const vec3s daylight = make_light_color(0xcfe6ff, 1);
    const vec3s hue = glms_vec3_scale(sky, compute_luminance(daylight) / MAX(compute_luminance(sky), MIN_LUMINANCE));
    return glms_vec3_lerp(daylight, hue, tint);
}

static frame_lighting compute_outdoor_lighting(const sim_state *sim, const weather_state *weather,
                                               const sun_params *sun) {
    /* Elevations in degrees. The direct light ends just above the horizon, where shadows would have no end. */
    constexpr double SUNSET_END = 0.5;
    constexpr double SUNSET_START = 4;
    constexpr double TWILIGHT_START = 30;
    constexpr double TWILIGHT_PEAK = 8;
    constexpr double TWILIGHT_END = -12;
    constexpr float MAX_AMBIENT_TINT = 0.6F;
    const weather_preset *current = &weather->current;
    const float flash = weather->is_flashing, ambient = (float)current->ambient;
    const vec3s ground =
        glms_vec3_lerp(make_light_color(0x6a5a40, 1), make_light_color(0xdfe6f0, 1), (float)weather->snow_cover);
    const sky_qualities sky = compute_sky_qualities(sim, weather);
    const double elevation = sun->sun_elevation;
    const float direct = compute_smoothstep(SUNSET_END, SUNSET_START, elevation);
    const float low_sun = compute_smoothstep(TWILIGHT_START, TWILIGHT_PEAK, elevation);
    const float afterglow = compute_smoothstep(TWILIGHT_END, 0, elevation);
    const float sunlit_sky = sky.clarity * afterglow * (1 - sky.darkness);
    const vec3s relative_color = glms_vec3_div(sun->sun_color, sun_get_default().sun_color);
    const vec3s ambient_color = compute_ambient_color(glms_vec3_add(current->sky, current->horizon),
                                                      MAX_AMBIENT_TINT * sky.tint * MAX(low_sun, sky.darkness));
    return (frame_lighting){
        .sun_direction = sun_compute_direction(sun),
        .sun_color = glms_vec3_scale(sun->sun_color, (float)current->sun * direct),
        .sky_ambient = glms_vec3_scale(ambient_color, ambient),
        .ground_ambient = glms_vec3_scale(ground, ambient),
        .sun_casts_shadows = direct > 0,
        .has_sky = true,
        .zenith_color = glms_vec3_lerp(current->sky, make_light_color(0xc8d4ff, 1), 0.5F * flash),
        .horizon_color = glms_vec3_lerp(current->horizon, make_light_color(0xffffff, 1), 0.4F * flash),
        .glare_color = glms_vec3_mul(make_light_color(0xfff2d0, 0.7F * sky.clarity * afterglow), relative_color),
        .haze_density = (float)current->fog_density,
        .twilight_color = glms_vec3_scale(sun->sun_color, sunlit_sky * low_sun),
        .night_fraction = sky.darkness};
}

/* The key light is the torch if there is one, and otherwise the directional light. Weather scales it as it does
 * outdoors. */
static frame_lighting compute_dungeon_lighting(const sim_state *sim, const weather_state *weather) {
    const bool has_torch = scenario_has_hero(sim->scenario) && sim->settings.hero.torch.enabled;
    const float sun = (float)(weather->current.sun / CLEAR_SUN),
                ambient = (float)(weather->current.ambient / CLEAR_AMBIENT);
    return (frame_lighting){.sun_direction = glms_vec3_normalize(vec3_make(-4, 10, 6)),
                            .sun_color = make_light_color(0xffdcb8, sun * (has_torch ? 0.55F : 1.9F)),
                            .sky_ambient = make_light_color(0xa3acc8, 0.92F * ambient),
                            .ground_ambient = make_light_color(0x40362c, 0.92F * ambient),
                            .sun_casts_shadows = !has_torch,
                            .horizon_color = glms_vec3_scale(weather->current.horizon, DUNGEON_HAZE_BRIGHTNESS),
                            .haze_density = (float)weather->current.fog_density};
}

frame_lighting lighting_compute_for_frame(const sim_state *sim) {
    const preset_spec *clear = &sim->settings.weather.resolved_presets[0];
    const weather_state clear_weather = {
        .weights = {1}, .current = {clear->sun, clear->ambient, .sky = clear->sky, .horizon = clear->horizon}};
    const weather_state *weather = sim_is_weather_enabled(sim) ? &sim->weather : &clear_weather;
    const sun_params sun = sim_is_weather_enabled(sim) ? sim->sun.current : get_preset_sun(clear);
    return sim->settings.stage == STAGE_OUTDOORS ? compute_outdoor_lighting(sim, weather, &sun)
                                                 : compute_dungeon_lighting(sim, weather);
}
