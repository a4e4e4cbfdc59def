#include "render/quality_renderer.h"

#include "render/image/rgb_packing.h"
#include "render/quality/accumulation_buffer.h"
#include "render/quality/depth_of_field.h"
#include "render/quality/highlight_bloom.h"
#include "render/quality/lens_sprites.h"
#include "render/quality/motion_blur.h"
#include "render/quality/reflection_estimator.h"
#include "render/quality/visibility_estimator.h"
#include "render/trace/pixel_storage.h"

#include <pthread.h>
#include <stdatomic.h>

/* Each thread has a renderer of its own, and more than there are passes would be idle for much of a frame. */
static constexpr int MAX_THREAD_COUNT = TRACED_PASS_COUNT;

/* Offsets from the center of a pixel, in twelfths: at most one in each row, column and diagonal of a 6 x 6 grid. */
static const int8_t PASS_OFFSETS[TRACED_PASS_COUNT][2] = {{-5, -3}, {1, -5}, {-1, 5}, {5, 3}, {-3, 1}, {3, -1}};
static constexpr float PIXELS_PER_OFFSET = 1.1F / 12;

typedef struct {
    frame_renderer *renderer;
    hit_table hits;
    traced_pass pass;
    error_info error;
} thread_state;

struct quality_renderer {
    quality_renderer_owner owner;
    thread_pool *threads;
    thread_state thread_states[MAX_THREAD_COUNT];
    shading_context hit_contexts[MAX_THREAD_COUNT];
    ray_scene scene;

    /* Rebuilt for each frame; only their memory is kept. */
    const frame_data *frame;
    const frame_data *pass_frame; /* What the passes draw: `frame`, or under depth of field `spriteless.frame`. */
    spriteless_frame spriteless;
    traced_frame traced;
    atomic_bool has_geometry_image;
    pass_image geometry_image; /* Of any thread, since all have the same surfaces and depths. */
    surface_links links;
    visibility_estimator visibilities;
    reflection_estimator reflections;
    accumulation_buffer sums;
    VEC(uint32_t) pixels; /* The mean of the passes, in RGBA. */
    depth_of_field defocus;
    motion_blur motion;
    variable_blur blur;
    highlight_bloom bloom;
};

/* Moves the first error of any thread to `error`. Returns true if there is none. */
static bool collect_errors(quality_renderer *renderer, error_info *error) {
    bool has_error = false;
    for (int i = 0; i < MAX_THREAD_COUNT; i++) {
        error_info *own = &renderer->thread_states[i].error;
        has_error |= !error_is_none(own);
        if (!error_is_none(own)) error_set(error, own->kind, "%s", own->message);
        *own = (error_info){};
    }
    return !has_error;
}

static void create_helper(void *context, int index, int) {
    /* Starting a GL context sets environment variables. */
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    quality_renderer *renderer = context;
    thread_state *state = &renderer->thread_states[index];
    pthread_mutex_lock(&mutex);
    state->renderer =
        index == 0 ? renderer->owner.renderer : renderer_create_helper(renderer->owner.renderer, &state->error);
    pthread_mutex_unlock(&mutex);
}

quality_renderer *quality_renderer_create(quality_renderer_owner owner, error_info *error) {
    quality_renderer *renderer = MEM_NEW(quality_renderer, 1);
    renderer->owner = owner;
    renderer->threads = thread_pool_create(CLAMP(owner.thread_count, 1, MAX_THREAD_COUNT));
    thread_pool_run_on_each_thread(renderer->threads, create_helper, renderer);
    if (collect_errors(renderer, error)) return renderer;
    quality_renderer_destroy(renderer);
    return nullptr;
}

static void destroy_helper(void *context, int index, int) {
    thread_state *state = &((quality_renderer *)context)->thread_states[index];
    if (index > 0) renderer_destroy(state->renderer);
    hit_table_free(&state->hits);
}

void quality_renderer_destroy(quality_renderer *renderer) {
    if (!renderer) return;
    thread_pool_run_on_each_thread(renderer->threads, destroy_helper, renderer);
    thread_pool_destroy(renderer->threads);
    ray_scene_free(&renderer->scene);
    traced_frame_free(&renderer->traced);
    surface_links_free(&renderer->links);
    visibility_estimator_free(&renderer->visibilities);
    reflection_estimator_free(&renderer->reflections);
    accumulation_buffer_free(&renderer->sums);
    highlight_bloom_free(&renderer->bloom);
    depth_of_field_free(&renderer->defocus);
    mem_free(renderer->spriteless.lights.items);
    mem_free(renderer->pixels.items);
    mem_free(renderer->motion.movers.items);
    mem_free(renderer->blur.storage.items);
    mem_free(renderer);
}

static void invalidate_helper(void *context, int index, int) {
    if (index > 0) renderer_invalidate_caches(((quality_renderer *)context)->thread_states[index].renderer);
}

void quality_renderer_invalidate_caches(quality_renderer *renderer) {
    if (!renderer) return;
    thread_pool_run_on_each_thread(renderer->threads, invalidate_helper, renderer);
    ray_scene_invalidate(&renderer->scene);
}

static bool draw_pass(quality_renderer *renderer, thread_state *state, int pass_index, pass_image *image) {
    view_frustum view = renderer->traced.view;
    if (pass_index != TRACED_GEOMETRY_PASS) {
        view.center.x += PIXELS_PER_OFFSET * PASS_OFFSETS[pass_index][0];
        view.center.y += PIXELS_PER_OFFSET * PASS_OFFSETS[pass_index][1];
        frustum_update_planes(&view);
    }
    state->pass = (traced_pass){&renderer->traced, pass_index, .hits = &state->hits};
    return renderer_draw_pass(state->renderer, renderer->pass_frame, &view, LAYER_COLOR, &state->pass, image,
                              &state->error);
}

static bool has_depth_of_field(const quality_renderer *renderer) {
    return depth_of_field_is_enabled(&renderer->frame->camera, &renderer->traced.view);
}

static bool has_motion_blur(const frame_data *frame) {
    return frame->motion.steps_per_shutter > 0;
}

/* Thread 0 builds the BVH. Every thread that is idle before the geometry pass has ended takes rows of it. */
static void prepare_geometry(void *context, int thread_index, int) {
    quality_renderer *renderer = context;
    thread_state *state = &renderer->thread_states[thread_index];
    if (thread_index == 0) {
        if (!ray_scene_build(&renderer->scene, renderer->frame, &renderer->traced.view, renderer->owner.mipmaps,
                             &state->error))
            return;
        light_tracer_begin(&renderer->traced.tracer, &renderer->scene, renderer->frame);
    }
    if (renderer->has_geometry_image) return;
    pass_image image;
    if (draw_pass(renderer, state, TRACED_GEOMETRY_PASS, &image) &&
        !atomic_exchange(&renderer->has_geometry_image, true))
        renderer->geometry_image = image;
}

static void begin_hit_shading(void *context, int index, int) {
    quality_renderer *renderer = context;
    thread_state *state = &renderer->thread_states[index];
    state->pass = (traced_pass){&renderer->traced, .hits = &state->hits};
    renderer->hit_contexts[index] = renderer_begin_hit_shading(state->renderer, renderer->frame, &state->pass);
    hit_table_begin(&state->hits, &renderer->scene, renderer->hit_contexts[index].surfaces->inputs);
}

static void accumulate_pass(void *context, int pass_index, int thread_index) {
    quality_renderer *renderer = context;
    pass_image image;
    if (!draw_pass(renderer, &renderer->thread_states[thread_index], pass_index, &image)) return;
    accumulation_buffer_add(&renderer->sums, image.target.pixels);
    if (has_depth_of_field(renderer)) depth_of_field_add_pass(&renderer->defocus, &image.target);
}

/* Blurs `image`, and draws what lens_sprites_remove has omitted from the passes. */
static void apply_depth_of_field(quality_renderer *renderer, frame_target image) {
    image.depths = renderer->defocus.depths.items;
    begin_hit_shading(renderer, 0, 0);
    const overlay_pass overlays = {renderer->owner.kernel, &renderer->hit_contexts[0], &image};
    rain_splashes_draw(&overlays);
    depth_of_field_apply(&renderer->defocus, &renderer->blur, &renderer->traced, &image, renderer->threads);
    lens_sprites_draw(&overlays, &renderer->defocus.lens, renderer->threads);
}

/* Averages the passes, and applies the effects of the lens and the shutter. */
static void finish_image(quality_renderer *renderer, const image_buffer *output) {
    const frame_data *frame = renderer->frame;
    PIXEL_VEC_RESERVE(renderer->pixels, output->width * output->height + KERNEL_MAX_LANES);
    const frame_target image = {output->width, output->height, .pixels = renderer->pixels.items};
    const image_buffer rgba = frame_target_get_image(&image);
    accumulation_buffer_resolve(&renderer->sums, &rgba);
    if (has_depth_of_field(renderer)) apply_depth_of_field(renderer, image);
    highlight_bloom_apply(&renderer->bloom, renderer->owner.kernel, &image);
    if (has_motion_blur(frame))
        motion_blur_apply(&renderer->motion, &renderer->blur, frame, &renderer->traced, &image, renderer->threads);
    image_drop_alpha(&rgba, output);
}

bool quality_renderer_draw(quality_renderer *renderer, const frame_data *frame, const image_buffer *output,
                           zone_profiler *profiler, error_info *error) {
    thread_pool *threads = renderer->threads;
    traced_frame *traced = &renderer->traced;
    const pixel_rect tiles = kernel_expand_to_tiles((pixel_rect){0, 0, output->width, output->height});
    renderer->frame = frame;
    traced_frame_begin(traced, frustum_make_from_camera(&frame->camera, output->width, output->height), tiles);
    renderer->pass_frame = has_depth_of_field(renderer) ? lens_sprites_remove(&renderer->spriteless, frame) : frame;
    renderer->has_geometry_image = false;
    thread_pool_run_on_each_thread(threads, prepare_geometry, renderer);
    if (!collect_errors(renderer, error)) return false;
    const pass_image *geometry = &renderer->geometry_image;
    if (has_depth_of_field(renderer))
        depth_of_field_begin(&renderer->defocus, traced, &frame->camera, &geometry->target);
    if (has_motion_blur(frame))
        motion_blur_record_movers(&renderer->motion, frame, traced, geometry->ids, geometry->draws);
    profiler_end_zone(profiler, PROFILE_ZONE_OBJECTS);

    surface_links_compute(&renderer->links, traced, threads);
    visibility_estimator_run(&renderer->visibilities, traced, &renderer->links, threads);
    profiler_end_zone(profiler, PROFILE_ZONE_SHADOWS);

    thread_pool_run_on_each_thread(threads, begin_hit_shading, renderer);
    const reflection_sources sources = {traced, &renderer->links, renderer->owner.kernel, renderer->hit_contexts};
    reflection_estimator_run(&renderer->reflections, &sources, threads);
    profiler_end_zone(profiler, PROFILE_ZONE_REFLECTIONS);

    accumulation_buffer_begin(&renderer->sums, output->width * output->height);
    thread_pool_run_jobs(threads, TRACED_PASS_COUNT, accumulate_pass, renderer);
    if (!collect_errors(renderer, error)) return false;
    profiler_end_zone(profiler, PROFILE_ZONE_SHADING);

    finish_image(renderer, output);
    profiler_end_zone(profiler, PROFILE_ZONE_ANTIALIAS);
    return true;
}
