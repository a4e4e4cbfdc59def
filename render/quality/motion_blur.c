#include "render/quality/motion_blur.h"

/* Of a streak on each side of its pixel, as a fraction of the shorter side of the image. */
static constexpr float MAX_RADIUS_FRACTION = 0.04F;
static constexpr int MAX_TAPS_PER_SIDE = 48;

typedef struct {
    const motion_blur *motion;
    const variable_blur *blur;
    const frame_data *frame;
    const traced_frame *traced;
    float max_radius;
    affine_transform *to_screen; /* For each mover: from the world now to the screen of the later view. */
    vec2s *tile_velocities;      /* The longest in each tile: pixels in half the time of the shutter. */
    int column_count, row_count;
} velocity_field;

/* Returns the element of `motion_blur.movers` for the primitive `id`. */
static int find_mover(const frame_data *frame, const draw_list *draws, uint32_t id) {
    const int source_index = draws->primitives.items[id].source;
    if (source_index < 0) return 0;
    const draw_source *source = &draws->sources.items[source_index];
    if (source->instance) return 1 + (int)(source->instance - frame->instances);
    return 1 + frame->instance_count + (int)(source->fragment - frame->shatter.fragments);
}

void motion_blur_record_movers(motion_blur *motion, const frame_data *frame, const traced_frame *traced,
                               const uint32_t *ids, const draw_list *draws) {
    const int pixel_count = traced->geometry.width * traced->geometry.height;
    VEC_RESERVE(motion->movers, pixel_count);
    for (int i = 0; i < pixel_count; i++) {
        /* The ground is not rasterized, so it can hide a surface that has an id. */
        const int x = i % traced->geometry.width, y = i / traced->geometry.width;
        const bool is_ground = fabsf(traced_frame_unproject(&traced->view, x, y, traced->geometry.depths[i]).y) < 1e-4F;
        motion->movers.items[i] = is_ground ? 0 : find_mover(frame, draws, ids[i]);
    }
}

static affine_transform *create_screen_transforms(const frame_data *frame, const view_frustum *view) {
    const frame_motion *motion = &frame->motion;
    frame_camera camera = frame->camera;
    camera.position = motion->camera_position;
    camera.target = motion->camera_target;
    camera.fov += motion->fov_change;
    const view_frustum later = frustum_make_from_camera(&camera, view->width, view->height);
    affine_transform *transforms = MEM_NEW(affine_transform, 1 + motion->step_count);
    transforms[0] = frustum_make_screen_transform(&later, &TRANSFORM_IDENTITY);
    for (int i = 0; i < motion->step_count; i++)
        transforms[1 + i] = frustum_make_screen_transform(&later, &motion->steps[i]);
    return transforms;
}

static void compute_velocities(void *context, int row, int) {
    constexpr float SKY_DEPTH = 1e4F;
    constexpr float RANK_PER_OCTAVE = 12; /* Of depth. */
    const velocity_field *field = context;
    const variable_blur *blur = field->blur;
    const view_frustum *view = &field->traced->view;
    const float scale = field->frame->motion.steps_per_shutter / 2;
    for (int y = row * BLUR_TILE_SIZE; y < MIN((row + 1) * BLUR_TILE_SIZE, blur->height); y++) {
        for (int x = 0; x < blur->width; x++) {
            const int index = variable_blur_find_nearest(&field->traced->geometry, x, y);
            const bool has_surface = field->traced->geometry.depths[index] > 0;
            const float depth = has_surface ? field->traced->geometry.depths[index] : SKY_DEPTH;
            const vec3s later =
                transform_apply_to_point(&field->to_screen[has_surface ? field->motion->movers.items[index] : 0],
                                         traced_frame_unproject(view, x, y, depth));
            const float w = view->is_orthographic ? 1 : MAX(later.z, view->near);
            const vec2s velocity = {{scale * (later.x / w - (float)x - 0.5F), scale * (later.y / w - (float)y - 0.5F)}};
            vec2s *longest = &field->tile_velocities[row * field->column_count + x / BLUR_TILE_SIZE];
            if (glms_vec2_norm2(velocity) > glms_vec2_norm2(*longest)) *longest = velocity;
            blur->radii[variable_blur_get_index(blur, x, y)] =
                CLAMP(glms_vec2_norm(velocity), BLUR_SHARP_RADIUS, field->max_radius);
            blur->ranks[variable_blur_get_index(blur, x, y)] =
                view->is_orthographic ? RANK_PER_OCTAVE * depth : RANK_PER_OCTAVE * log2f(depth);
        }
    }
}

/* Returns the longest velocity of the tiles whose streaks can reach the one at (`column`, `row`). */
static vec2s find_dominant_velocity(const velocity_field *field, int column, int row) {
    constexpr float TILE_DIAGONAL = 1.42F * BLUR_TILE_SIZE;
    const int tile_radius = variable_blur_count_tiles((int)field->max_radius + 1);
    vec2s longest = {};
    for (int y = MAX(row - tile_radius, 0); y <= MIN(row + tile_radius, field->row_count - 1); y++) {
        for (int x = MAX(column - tile_radius, 0); x <= MIN(column + tile_radius, field->column_count - 1); x++) {
            const vec2s velocity = field->tile_velocities[y * field->column_count + x];
            const vec2s offset = {{(float)((column - x) * BLUR_TILE_SIZE), (float)((row - y) * BLUR_TILE_SIZE)}};
            const float length = glms_vec2_norm(velocity);
            const bool covers_tile = fabsf(glms_vec2_cross(offset, velocity)) <= TILE_DIAGONAL * length &&
                                     glms_vec2_norm(offset) <= length + TILE_DIAGONAL;
            if (covers_tile && length > glms_vec2_norm(longest)) longest = velocity;
        }
    }
    return longest;
}

/* The taps are an integer number of pixels apart along the axis on which the velocity is greater. */
static void append_tile_taps(const void *context, int column, int row, blur_tap_list *taps) {
    const velocity_field *field = context;
    const vec2s velocity = find_dominant_velocity(field, column, row);
    const float radius = MIN(glms_vec2_norm(velocity), field->max_radius);
    if (!(radius > BLUR_SHARP_RADIUS)) return;
    const vec2s step =
        glms_vec2_scale(velocity, ceilf(radius / MAX_TAPS_PER_SIDE) / MAX(fabsf(velocity.x), fabsf(velocity.y)));
    const float width = glms_vec2_norm(step);
    for (int i = 1; i <= MAX_TAPS_PER_SIDE && ((float)i - 0.5F) * width < radius; i++) {
        const int x = (int)lroundf((float)i * step.x), y = (int)lroundf((float)i * step.y);
        taps->items[taps->count++] = (blur_tap){x, y, (float)i * width, width, width};
        taps->items[taps->count++] = (blur_tap){-x, -y, (float)i * width, width, width};
    }
}

void motion_blur_apply(const motion_blur *motion, variable_blur *blur, const frame_data *frame,
                       const traced_frame *traced, const frame_target *image, thread_pool *threads) {
    constexpr float MIN_MAX_RADIUS = 8;
    velocity_field field = {motion,
                            blur,
                            frame,
                            traced,
                            MAX(MAX_RADIUS_FRACTION * (float)MIN(image->width, image->height), MIN_MAX_RADIUS),
                            create_screen_transforms(frame, &traced->view),
                            .column_count = variable_blur_count_tiles(image->width),
                            .row_count = variable_blur_count_tiles(image->height)};
    field.tile_velocities = MEM_NEW(vec2s, field.column_count * field.row_count);
    variable_blur_begin(blur, BLUR_LINE, image,
                        (int)(field.max_radius + ceilf(field.max_radius / MAX_TAPS_PER_SIDE)) + 1);
    thread_pool_run_jobs(threads, field.row_count, compute_velocities, &field);
    variable_blur_apply(blur, image, append_tile_taps, &field, threads);
    mem_free(field.to_screen);
    mem_free(field.tile_velocities);
}
