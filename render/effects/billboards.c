/* Sprites that face the camera: the sun, the moon and stars, flames with their halos, and sparks. */
#include "core/base/hash.h"
#include "render/effects/overlay_pass.h"

static constexpr float SPARK_RADIUS = 0.06F; /* Meters. */
static constexpr float SUN_RADIUS = 0.08F;   /* Radians, with its halo. */

static const vec3s HALO_COLOR = {{0.42F, 0.2F, 0.05F}}, SPARK_COLOR = {{3.2F, 2.1F, 0.9F}},
                   MOON_COLOR = {{0.92F, 0.92F, 0.85F}};

static void draw_billboard(const overlay_pass *pass, overlay_style style, vec3s center, float half_width,
                           float half_height) {
    const view_frustum *view = pass->context->view;
    if (!frustum_may_sample_sphere(view, center, half_width + half_height)) return;
    overlay_pass_draw_quad(pass, &style, center, glms_vec3_scale(view->right, half_width),
                           glms_vec3_scale(view->up, half_height));
}

static void draw_halo(const overlay_pass *pass, vec3s color, vec3s center, float radius) {
    draw_billboard(pass, (overlay_style){OVERLAY_HALO, .color = color}, center, radius, radius);
}

static void draw_flame(const overlay_pass *pass, const frame_light *source) {
    constexpr float MAX_LEAN = 0.35F;
    constexpr float LEAN_RATE = 7;
    const view_frustum *view = pass->context->view;
    const scene_light *light = &source->light;
    const float height = light->flame_height;
    if (height == 0 || source->flame_visibility == 0) return;
    const double phase = LEAN_RATE * pass->context->frame->seconds + light->position.x + light->position.z;
    const overlay_style flame = {OVERLAY_FLAME, glms_vec3_broadcast(source->flame_visibility),
                                 .parameter = MAX_LEAN * light->flicker * (float)scalar_sin(phase)};
    const vec3s base = {{light->position.x, light->position.y - height / 3, light->position.z}};
    draw_billboard(pass, flame, glms_vec3_add(base, glms_vec3_scale(view->up, 0.42F * height)), 0.28F * height,
                   0.5F * height);
    /* The halo is nearer the viewer, so that a wall behind the flame does not cut a line through it. */
    const vec3s offset = glms_vec3_scale_as(frustum_compute_view_vector(view, light->position), 1.5F * height);
    draw_halo(pass, glms_vec3_scale(HALO_COLOR, source->flame_visibility), glms_vec3_add(light->position, offset),
              1.6F * height);
}

static float get_sky_distance(const view_frustum *view) {
    return 0.9F * view->far;
}

static vec3s compute_sky_position(const view_frustum *view, vec3s direction) {
    return glms_vec3_add(view->position, glms_vec3_scale(direction, get_sky_distance(view)));
}

/* Between day and night the sun fades out before the moon fades in, so that the two are never visible together. */
static void draw_sun(const overlay_pass *pass) {
    constexpr float BRIGHTNESS_PER_GLARE = 9;
    constexpr float MOON_RADIUS = 0.022F; /* Radians. */
    constexpr float FADE_RATE = 5;
    constexpr float HORIZON_FADE_SINE = 0.03F;
    const view_frustum *view = pass->context->view;
    const frame_lighting *lighting = &pass->context->frame->lighting;
    const vec3s center = compute_sky_position(view, lighting->sun_direction);
    const float distance = get_sky_distance(view);
    const float above_horizon = glm_clamp_zo(lighting->sun_direction.y / HORIZON_FADE_SINE);
    const vec3s color =
        glms_vec3_scale(lighting->glare_color, above_horizon * sqrtf(pass->context->constants.camera_exposure));
    const float sun = glm_clamp_zo(1 - FADE_RATE * lighting->night_fraction);
    const float moon = glm_clamp_zo(1 - FADE_RATE * (1 - lighting->night_fraction));
    /* A high sun is too bright to show its color, and a low one has less glare. */
    const float twilight = glms_vec3_max(lighting->twilight_color), radius = SUN_RADIUS * (1 - 0.45F * twilight);
    const vec3s sun_color = glms_vec3_lerp(glms_vec3_broadcast(glms_vec3_max(color)), color, twilight);
    if (sun > 0) draw_halo(pass, glms_vec3_scale(sun_color, BRIGHTNESS_PER_GLARE * sun), center, radius * distance);
    if (moon == 0) return;
    const float brightness = moon * glms_vec3_max(color);
    draw_halo(pass, glms_vec3_scale(color, 0.3F * moon), center, 5 * MOON_RADIUS * distance);
    draw_billboard(pass, (overlay_style){OVERLAY_MOON, .color = glms_vec3_scale(MOON_COLOR, brightness)}, center,
                   MOON_RADIUS * distance, MOON_RADIUS * distance);
}

/* A star is a few pixels wide at any size of image, so that it does not flicker as the camera turns. */
static void draw_stars(const overlay_pass *pass) {
    constexpr int STAR_COUNT = 1500;
    constexpr float MIN_PIXEL_RADIUS = 2.4F;
    constexpr float RADIUS_PER_IMAGE_HEIGHT = 0.0026F;
    constexpr float HAZE_DISTANCE = 40;
    const view_frustum *view = pass->context->view;
    const frame_data *frame = pass->context->frame;
    const float night = frame->lighting.night_fraction;
    const float clarity = MAX(0.0F, 1 - 2 * (frame->weather.rain + frame->weather.snow)) *
                          overlay_pass_compute_transmittance(pass, HAZE_DISTANCE);
    const float pixel_radius = RADIUS_PER_IMAGE_HEIGHT * (float)MIN(view->width, view->height);
    const float drawn_radius = MAX(pixel_radius, MIN_PIXEL_RADIUS);
    const float strength =
        night * night * night * clarity * pixel_radius / drawn_radius * sqrtf(pass->context->constants.camera_exposure);
    for (int i = 0; i < STAR_COUNT && strength > 0.004F; i++) {
        const uint64_t key = hash_add(frame->seed, (uint64_t)i);
        const float height = (float)hash_get_random_unit(key, 0), angle = (float)(TAU * hash_get_random_unit(key, 1));
        const float horizontal = sqrtf(1 - height * height), rank = (float)hash_get_random_unit(key, 2);
        const vec3s center =
            compute_sky_position(view, vec3_make(horizontal * cosf(angle), height, horizontal * sinf(angle)));
        const float brightness = strength * (0.2F + 0.9F * rank * rank * rank) * MIN(1.0F, 5 * height);
        const float radius = drawn_radius * frustum_compute_depth(view, center) / view->focal_length;
        if (radius > 0) draw_halo(pass, glms_vec3_scale(MOON_COLOR, brightness), center, radius);
    }
}

void billboards_draw(const overlay_pass *pass) {
    const frame_data *frame = pass->context->frame;
    if (frame->lighting.has_sky && !pass->context->view->is_orthographic) {
        draw_stars(pass);
        draw_sun(pass);
    }
    if (frame->hero.has_torch) draw_flame(pass, &frame->hero.torch);
    for (int i = 0; i < frame->point_light_count; i++) draw_flame(pass, &frame->point_lights[i]);
    for (int i = 0; i < frame->shatter.spark_count; i++) {
        const frame_spark *spark = &frame->shatter.sparks[i];
        draw_halo(pass, glms_vec3_scale(SPARK_COLOR, spark->brightness), spark->position, SPARK_RADIUS);
    }
}
