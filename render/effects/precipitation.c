/* Rain and snow in the air, as stateless particles. They fill a box that follows the camera, but wrap within it, so
 * each stays on its own path in the world. */
#include "core/base/hash.h"
#include "render/effects/overlay_pass.h"

static constexpr float MIN_STRENGTH = 0.01F;
static constexpr float MIN_OPACITY = 0.004F;
static constexpr int BATCH_SIZE = 128;

/* The kind seeds the positions, so goldens rely on these values. */
typedef enum { PRECIPITATION_RAIN, PRECIPITATION_SNOW } precipitation_kind;

typedef struct {
    precipitation_kind kind;
    double count; /* The last particle is as faint as its fraction, so that none appears at once. */
    vec3s box_min, box_size;
    vec3s shift; /* How far all particles have moved, as fractions of the box. */
    vec3s velocity;
} particle_field;

typedef struct {
    overlay_style style;
    overlay_vertex vertices[3];
} particle;

static float get_fraction(double value) {
    return (float)(value - floor(value));
}

/* `own_velocity` is that in still air. */
static particle_field make_field(const overlay_pass *pass, precipitation_kind kind, double count, vec3s own_velocity) {
    const frame_data *frame = pass->context->frame;
    const frame_weather *weather = &frame->weather;
    /* A camera that fits the whole scene has rain over all of it. */
    const vec3s scene_size = glms_vec3_sub(frame->camera.focus_bounds.max, frame->camera.focus_bounds.min);
    const double scene_width =
        frame->camera.projection == PROJECTION_PERSPECTIVE ? 0 : MAX(scene_size.x, scene_size.z) + 2.0;
    const double width = MAX(weather->render_params.fall_width, scene_width),
                 height = weather->render_params.fall_height;
    const vec3s focus = frustum_get_focus(pass->context->view, &frame->camera);
    const vec3s min = vec3_make(focus.x - width / 2, MAX(0, focus.y - height / 2), focus.z - width / 2);
    const vec3s shift = {{get_fraction((own_velocity.x * frame->seconds + weather->drift.x - min.x) / width),
                          get_fraction((own_velocity.y * frame->seconds - min.y) / height),
                          get_fraction((weather->drift.z - min.z) / width)}};
    return (particle_field){kind,  count,
                            min,   vec3_make(width, height, width),
                            shift, glms_vec3_add(own_velocity, vec3_make(weather->wind.x, 0, weather->wind.z))};
}

/* Returns the position of the particle that starts at `start`, in the unit box, and fades `opacity` near the box's
 * faces. */
static vec3s compute_particle_position(const particle_field *field, vec3s start, float *opacity) {
    vec3s offset, margin;
    for (int axis = 0; axis < 3; axis++) {
        const float sum = start.raw[axis] + field->shift.raw[axis];
        offset.raw[axis] = (sum - (float)(int)sum) * field->box_size.raw[axis];
        margin.raw[axis] = MIN(offset.raw[axis], field->box_size.raw[axis] - offset.raw[axis]);
    }
    *opacity *=
        MIN(3 * margin.y, 1.0F) * MIN(0.5F * (field->box_size.y - offset.y), 1.0F) * MIN(MIN(margin.x, margin.z), 1.0F);
    return glms_vec3_add(field->box_min, offset);
}

vec3s precipitation_get_rain_color(const overlay_pass *pass) {
    static const vec3s RAIN_COLOR = {{0.84F, 0.9F, 1}};
    return glms_vec3_scale(RAIN_COLOR, pass->context->constants.precipitation_brightness);
}

/* Nothing is drawn thinner than a pixel or two; it is made fainter instead. `variation` is from 0 to 1. */
static void set_particle_shape(const overlay_pass *pass, const particle_field *field, vec3s center, float variation,
                               particle *result) {
    static const vec2s STREAK_UVS[] = {{{-1, 0}}, {{1, 0}}, {{0, 1}}};
    const view_frustum *view = pass->context->view;
    const bool is_snow = field->kind == PRECIPITATION_SNOW;
    const float pixel_size = (view->is_orthographic ? 1 : frustum_compute_depth(view, center)) / view->focal_length;
    const float radius = is_snow ? 0.022F + 0.026F * variation : 0.011F;
    const float drawn_radius = MAX(radius, (is_snow ? 1.3F : 1.5F) * pixel_size), ratio = radius / drawn_radius;
    const vec3s to_viewer = glms_vec3_normalize(frustum_compute_view_vector(view, center));
    const vec3s across = glms_vec3_scale_as(
        glms_vec3_add(glms_vec3_cross(field->velocity, to_viewer), vec3_make(1e-3, 0, 0)), drawn_radius);
    vec3s along = glms_vec3_cross(to_viewer, across);
    if (!is_snow) {
        const float exposure_seconds = 0.022F + 0.014F * variation;
        along = glms_vec3_negate(
            glms_vec3_add(glms_vec3_scale(field->velocity, exposure_seconds), glms_vec3_scale(along, 2)));
    }
    result->style.shape = is_snow ? OVERLAY_FLAKE : OVERLAY_STREAK;
    result->style.color = is_snow ? glms_vec3_broadcast(pass->context->constants.precipitation_brightness)
                                  : precipitation_get_rain_color(pass);
    result->style.opacity *= is_snow ? ratio * ratio : (0.45F + 0.5F * variation) * sqrtf(ratio);
    for (int i = 0; i < 3; i++) {
        const vec2s uv = is_snow ? OVERLAY_FLAKE_UVS[i] : STREAK_UVS[i];
        result->vertices[i] = (overlay_vertex){
            glms_vec3_add(center, glms_vec3_add(glms_vec3_scale(across, uv.x), glms_vec3_scale(along, uv.y))), uv};
    }
}

/* Returns false if particle `index` cannot be seen. */
static bool make_particle(const overlay_pass *pass, const particle_field *field, int index, particle *result) {
    const shading_constants *constants = &pass->context->constants;
    const view_frustum *view = pass->context->view;
    const uint64_t key = hash_add(hash_add(pass->context->frame->seed, field->kind), (uint64_t)index);
    const vec3s start =
        vec3_make(hash_get_random_unit(key, 0), hash_get_random_unit(key, 1), hash_get_random_unit(key, 2));
    float opacity = (float)MIN(1.0, field->count - index);
    vec3s center = compute_particle_position(field, start, &opacity);
    constexpr float MAX_SWAY = 0.6F;
    constexpr float MAX_STREAK_SECONDS = 0.04F;
    const float extent = MAX_SWAY + MAX_STREAK_SECONDS * glms_vec3_norm(field->velocity);
    if (!frustum_may_sample_sphere(view, center, extent + 3 / frustum_compute_pixels_per_meter(view, center)))
        return false;
    if (field->kind == PRECIPITATION_SNOW) {
        center.x += 0.45F * sinf(1.1F * constants->seconds + 54 * start.z);
        center.z += 0.3F * sinf(0.9F * constants->seconds + 36 * start.x);
    }
    const float depth = overlay_pass_compute_haze_depth(pass, center);
    result->style.opacity =
        opacity * CLAMP(0.5F * depth - 0.6F, 0.0F, 1.0F) * overlay_pass_compute_transmittance(pass, depth);
    if (result->style.opacity <= MIN_OPACITY) return false;
    set_particle_shape(pass, field, center, (float)hash_get_random_unit(key, 3), result);
    return result->style.opacity > MIN_OPACITY;
}

/* A particle is drawn only as far as all its vertices are in the open, so that none extends through a wall or a roof,
 * or into a hidden cell. */
static void draw_batch(const overlay_pass *pass, particle *particles, int count) {
    air_sample samples[3 * BATCH_SIZE];
    for (int i = 0; i < 3 * count; i++)
        samples[i] = (air_sample){.position = particles[i / 3].vertices[i % 3].position};
    pass->kernel->sample_air(pass->context, samples, 3 * count);
    for (int i = 0; i < count; i++) {
        const air_sample *a = &samples[3 * i], *b = a + 1, *c = a + 2;
        const float visibility = MIN(MIN(a->visibility, b->visibility), c->visibility);
        const float exposure = MIN(MIN(a->exposure, b->exposure), c->exposure);
        overlay_style *style = &particles[i].style;
        style->opacity *= visibility * MAX(2 * exposure - 1, 0.0F);
        if (style->opacity > MIN_OPACITY) overlay_pass_draw_polygon(pass, style, particles[i].vertices, 3);
    }
}

static void draw_field(const overlay_pass *pass, particle_field field) {
    particle particles[BATCH_SIZE];
    int count = 0;
    for (int index = 0; index < field.count; index++) {
        count += make_particle(pass, &field, index, &particles[count]);
        if (count < BATCH_SIZE) continue;
        draw_batch(pass, particles, count);
        count = 0;
    }
    draw_batch(pass, particles, count);
}

void precipitation_draw(const overlay_pass *pass) {
    const frame_weather *weather = &pass->context->frame->weather;
    const weather_render_params *params = &weather->render_params;
    const vec3s rain_velocity = vec3_make(-params->rain_slant * params->rain_speed, -params->rain_speed, 0);
    if (weather->rain >= MIN_STRENGTH)
        draw_field(pass, make_field(pass, PRECIPITATION_RAIN, params->rain_count * weather->rain, rain_velocity));
    if (weather->snow >= MIN_STRENGTH)
        draw_field(pass, make_field(pass, PRECIPITATION_SNOW, params->snow_count * weather->snow,
                                    vec3_make(0, -params->snow_speed, 0)));
}
