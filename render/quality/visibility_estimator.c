#include "render/quality/visibility_estimator.h"

#include "render/image/simd.h"

static constexpr int PROBE_SPACING = 2; /* Pixels. */
static constexpr int PROBE_PATTERN_WIDTH = 8;
static constexpr uint8_t NO_PROBE = 1; /* The result of one ray is 0 or UINT8_MAX. */
static constexpr int MAX_RAYS_PER_PIXEL = 4;
/* A pixel of a narrow surface has too few neighbors, and traces a whole pattern of this size. */
static constexpr int NARROW_PATTERN_SIZE = 16;
static constexpr int BATCH_SIZE = 128;

/* The bits of a block's state. */
typedef enum : uint8_t { BLOCK_UNREACHED = 0, BLOCK_LIT = 1, BLOCK_SHADOWED = 2, BLOCK_REACHED = 4 } block_state;

typedef struct {
    const traced_frame *frame;
    const surface_links *links;
    int light_index;
    int column_count;            /* Of blocks in the image. */
    pixel_rect blocks, bordered; /* The blocks that the light reaches; and those with their neighbors. */
    uint8_t *block_states, *samples, *filtered_rows;
    visibility_map map;
} light_job;

/* Receivers that wait to be traced with the same range of samples. */
typedef struct {
    const light_job *job;
    sample_range samples;
    int count;
    light_receiver receivers[BATCH_SIZE];
    uint8_t *outputs[BATCH_SIZE];
} receiver_batch;

static void flush_batch(receiver_batch *batch) {
    float visibilities[BATCH_SIZE];
    light_tracer_compute_visibilities(&batch->job->frame->tracer, batch->job->light_index, batch->samples,
                                      batch->receivers, batch->count, visibilities);
    for (int i = 0; i < batch->count; i++) *batch->outputs[i] = (uint8_t)(visibilities[i] * UINT8_MAX + 0.5F);
    batch->count = 0;
}

static void begin_batch(receiver_batch *batch, const light_job *job, sample_range samples) {
    batch->job = job;
    batch->samples = samples;
    batch->count = 0;
}

/* The result will be in `job->samples`. */
static inline void add_receiver(receiver_batch *batch, int x, int y, int first_sample) {
    const light_job *job = batch->job;
    batch->receivers[batch->count] = traced_frame_make_receiver(job->frame, x, y, first_sample);
    batch->outputs[batch->count] = &job->samples[y * job->frame->geometry.width + x];
    batch->count++;
    if (batch->count == BATCH_SIZE) flush_batch(batch);
}

static int count_rays_for_irradiance(float irradiance) {
    constexpr float IRRADIANCE_PER_RAY = 0.2F;
    return irradiance > 2 * IRRADIANCE_PER_RAY ? MAX_RAYS_PER_PIXEL : irradiance > IRRADIANCE_PER_RAY ? 2 : 1;
}

/* Under a dim sky, as at night, the steps between half as many samples are invisible. */
static int count_ambient_rays(const frame_data *frame) {
    constexpr float MAX_DIM_IRRADIANCE = 0.5F;
    const bool is_dim = glms_vec3_max(frame->lighting.sky_ambient) < MAX_DIM_IRRADIANCE;
    return is_dim ? MAX_RAYS_PER_PIXEL / 2 : MAX_RAYS_PER_PIXEL;
}

/* A penumbra that is only a few filters wide needs fewer samples. */
static int count_sun_rays(const traced_frame *frame, const traced_light *sun, const aabb *bounds) {
    constexpr float CASTER_HEIGHT = 3; /* Meters, for a typical shadow. */
    constexpr float MIN_WIDE_PENUMBRA_PIXELS = 24;
    const view_frustum *view = &frame->view;
    const int count = count_rays_for_irradiance(glms_vec3_max(frame->tracer.frame->lighting.sun_color));
    const float penumbra_width = 2 * sun->radius * CASTER_HEIGHT / MAX(sun->position.y, sun->radius);
    const float pixels_per_meter =
        frustum_compute_pixels_per_meter(view, aabb_get_closest_point(bounds, view->position));
    return penumbra_width * pixels_per_meter < MIN_WIDE_PENUMBRA_PIXELS ? MIN(count, MAX_RAYS_PER_PIXEL / 2) : count;
}

/* Returns how many rays a pixel of a block needs for the steps between its samples to be invisible, or 0 if the light
 * does not reach the block. */
static int count_rays_per_pixel(const light_job *job, int column, int row) {
    const aabb *bounds = &job->links->block_bounds.items[row * job->column_count + column];
    const traced_light *light = &job->frame->tracer.lights.items[job->light_index];
    if (aabb_is_empty(bounds)) return 0;
    if (job->light_index == TRACED_AMBIENT) return count_ambient_rays(job->frame->tracer.frame);
    if (job->light_index == TRACED_SUN) return count_sun_rays(job->frame, light, bounds);
    const float squared_distance =
        glms_vec3_distance2(aabb_get_closest_point(bounds, light->position), light->position);
    const float range_fraction = squared_distance / (light->source->range * light->source->range);
    if (range_fraction >= 1) return 0;
    const float window = 1 - range_fraction * range_fraction;
    return count_rays_for_irradiance(glms_vec3_max(light->source->color) * window * window *
                                     powf(squared_distance + 0.01F, -light->source->decay / 2));
}

/* Rows of probes are staggered, so that each column of pixels has some. */
static inline void get_probe_position(int column, int row, int index, int *x, int *y) {
    constexpr int PROBES_PER_ROW = TRACE_BLOCK_SIZE / PROBE_SPACING;
    const int across = index % PROBES_PER_ROW, down = index / PROBES_PER_ROW;
    *x = column * TRACE_BLOCK_SIZE + across * PROBE_SPACING + (down & 1);
    *y = row * TRACE_BLOCK_SIZE + down * PROBE_SPACING + (across & 1);
}

/* A point that faces away gets no light from the kernel, so it says nothing about the shadows around it. */
static inline bool faces_light(const light_job *job, int x, int y) {
    const traced_light *light = &job->frame->tracer.lights.items[job->light_index];
    if (job->light_index == TRACED_AMBIENT) return true;
    const light_receiver receiver = traced_frame_make_receiver(job->frame, x, y, 0);
    return glms_vec3_dot(receiver.normal,
                         light->source ? glms_vec3_sub(light->position, receiver.position) : light->position) > 0;
}

SIMD_TARGET_CLONES static void probe_block_row(void *context, int job_index, int) {
    constexpr int PROBE_COUNT = TRACE_BLOCK_SIZE * TRACE_BLOCK_SIZE / (PROBE_SPACING * PROBE_SPACING);
    const light_job *job = context;
    const geometry_buffer *geometry = &job->frame->geometry;
    const int row = job->blocks.y + job_index;
    uint8_t *states = &job->block_states[row * job->column_count];
    receiver_batch batch;
    begin_batch(&batch, job, (sample_range){PROBE_PATTERN_WIDTH * PROBE_PATTERN_WIDTH, 1});
    for (int column = job->blocks.x; column < job->blocks.x + job->blocks.width; column++) {
        states[column] = count_rays_per_pixel(job, column, row) > 0 ? BLOCK_REACHED : BLOCK_UNREACHED;
        for (int i = 0, x, y; i < PROBE_COUNT && states[column]; i++) {
            get_probe_position(column, row, i, &x, &y);
            uint8_t *sample = &job->samples[y * geometry->width + x];
            *sample = NO_PROBE;
            if (geometry->depths[y * geometry->width + x] == 0 || !faces_light(job, x, y)) continue;
            add_receiver(&batch, x, y,
                         sample_pattern_get_rank(x / PROBE_SPACING, y / PROBE_SPACING, PROBE_PATTERN_WIDTH));
        }
    }
    flush_batch(&batch);
    for (int column = job->blocks.x; column < job->blocks.x + job->blocks.width; column++) {
        for (int i = 0, x, y; i < PROBE_COUNT && states[column]; i++) {
            get_probe_position(column, row, i, &x, &y);
            const uint8_t sample = job->samples[y * geometry->width + x];
            if (sample != NO_PROBE) states[column] |= sample ? BLOCK_LIT : BLOCK_SHADOWED;
        }
    }
}

static bool contains_block(pixel_rect blocks, int column, int row) {
    return column >= blocks.x && column < blocks.x + blocks.width && row >= blocks.y && row < blocks.y + blocks.height;
}

/* Returns the union of the states of a block and of its neighbors, or 0 if the light does not reach it. */
static unsigned get_dilated_state(const light_job *job, int column, int row) {
    if (!contains_block(job->blocks, column, row) || !job->block_states[row * job->column_count + column])
        return BLOCK_UNREACHED;
    unsigned state = 0;
    for (int y = row - 1; y <= row + 1; y++)
        for (int x = column - 1; x <= column + 1; x++)
            if (contains_block(job->blocks, x, y)) state |= job->block_states[y * job->column_count + x];
    return state;
}

/* Traces the blocks of `row` whose element of `ray_counts` is `ray_count`. The rays of a packet have the same samples,
 * which keeps them coherent. */
static inline void trace_blocks(const light_job *job, int row, const uint8_t *ray_counts, int ray_count) {
    const geometry_buffer *geometry = &job->frame->geometry;
    receiver_batch wide, narrow;
    begin_batch(&wide, job, (sample_range){INTERLEAVE_AREA * ray_count, ray_count});
    const int narrow_size = NARROW_PATTERN_SIZE * ray_count / MAX_RAYS_PER_PIXEL;
    begin_batch(&narrow, job, (sample_range){narrow_size, narrow_size});
    for (int phase = 0; phase < INTERLEAVE_AREA; phase++) {
        const int left = phase % INTERLEAVE_SIZE, top = row * TRACE_BLOCK_SIZE + phase / INTERLEAVE_SIZE;
        const int first_sample = ray_count * sample_pattern_get_rank(left, top, INTERLEAVE_SIZE);
        for (int column = job->blocks.x; column < job->blocks.x + job->blocks.width; column++) {
            for (int i = 0; i < 4 && ray_counts[column] == ray_count; i++) {
                const int x = column * TRACE_BLOCK_SIZE + left + i % 2 * INTERLEAVE_SIZE;
                const int y = top + i / 2 * INTERLEAVE_SIZE, index = y * geometry->width + x;
                if (geometry->depths[index] > 0 && !surface_links_is_narrow(job->links->extents.items[index]))
                    add_receiver(&wide, x, y, first_sample);
            }
        }
    }
    flush_batch(&wide);
    for (int column = job->blocks.x; column < job->blocks.x + job->blocks.width; column++) {
        for (int i = 0; i < TRACE_BLOCK_SIZE * TRACE_BLOCK_SIZE && ray_counts[column] == ray_count; i++) {
            const int x = column * TRACE_BLOCK_SIZE + i % TRACE_BLOCK_SIZE;
            const int y = row * TRACE_BLOCK_SIZE + i / TRACE_BLOCK_SIZE, index = y * geometry->width + x;
            if (geometry->depths[index] > 0 && surface_links_is_narrow(job->links->extents.items[index]))
                add_receiver(&narrow, x, y, 0);
        }
    }
    flush_batch(&narrow);
}

/* Averages one pixel of each phase of the pattern along an axis, from the nearest that are on the same surface.
 * Consecutive pixels on that axis are `step` apart in `input`, and `shift` selects its extents. */
static inline void filter_row(const uint8_t *input, int step, const uint8_t *extents, int shift, int count,
                              uint8_t *restrict output) {
    for (int x = 0; x < count; x++) {
        const uint8_t before = extents[x] >> shift & MAX_EXTENT, after = extents[x] >> (shift + 2) & MAX_EXTENT;
        const uint8_t back_1 = input[x - step], back_2 = input[x - 2 * step], back_3 = input[x - 3 * step];
        const uint8_t ahead_1 = input[x + step], ahead_2 = input[x + 2 * step], ahead_3 = input[x + 3 * step];
        const uint8_t next = after >= 1 ? ahead_1 : back_3, previous = before >= 1 ? back_1 : ahead_3;
        const int opposite = (before >= 2 ? back_2 : ahead_2) + (after >= 2 ? ahead_2 : back_2);
        const uint8_t mean = (uint8_t)((2 * (input[x] + next + previous) + opposite + 4) >> 3);
        output[x] = before + after >= MAX_EXTENT ? mean : input[x];
    }
}

SIMD_TARGET_CLONES static void trace_block_row(void *context, int job_index, int) {
    const light_job *job = context;
    const int row = job->bordered.y + job_index, width = job->frame->geometry.width;
    uint8_t *ray_counts = MEM_NEW(uint8_t, job->column_count);
    unsigned used_counts = 0;
    for (int column = job->bordered.x; column < job->bordered.x + job->bordered.width; column++) {
        const unsigned state = get_dilated_state(job, column, row);
        const bool is_lit = state & BLOCK_LIT, is_shadowed = state & BLOCK_SHADOWED;
        if (state != 0 && is_lit == is_shadowed) ray_counts[column] = (uint8_t)count_rays_per_pixel(job, column, row);
        used_counts |= ray_counts[column];
        for (int y = row * TRACE_BLOCK_SIZE; y < (row + 1) * TRACE_BLOCK_SIZE; y++)
            memset(&job->samples[y * width + column * TRACE_BLOCK_SIZE], is_shadowed && !is_lit ? 0 : UINT8_MAX,
                   TRACE_BLOCK_SIZE);
    }
    for (int ray_count = 1; ray_count <= MAX_RAYS_PER_PIXEL; ray_count *= 2)
        if (used_counts & (unsigned)ray_count) trace_blocks(job, row, ray_counts, ray_count);
    mem_free(ray_counts);
}

SIMD_TARGET_CLONES static void filter_horizontally(void *context, int job_index, int) {
    const light_job *job = context;
    for (int i = 0; i < TRACE_BLOCK_SIZE; i++) {
        const int y = (job->bordered.y + job_index) * TRACE_BLOCK_SIZE + i;
        const int index = y * job->frame->geometry.width + job->map.rect.x;
        filter_row(&job->samples[index], 1, &job->links->extents.items[index], EXTENT_LEFT, job->map.rect.width,
                   &job->filtered_rows[index]);
    }
}

SIMD_TARGET_CLONES static void filter_vertically(void *context, int job_index, int) {
    const light_job *job = context;
    const pixel_rect rect = job->map.rect;
    const int width = job->frame->geometry.width;
    for (int y = job_index * TRACE_BLOCK_SIZE; y < (job_index + 1) * TRACE_BLOCK_SIZE; y++) {
        const int index = (rect.y + y) * width + rect.x;
        filter_row(&job->filtered_rows[index], width, &job->links->extents.items[index], EXTENT_UP, rect.width,
                   &job->map.values[y * rect.width]);
    }
}

/* Returns the bounding rectangle of the blocks that the light of `job` reaches. */
static pixel_rect find_reached_blocks(const light_job *job) {
    const traced_frame *frame = job->frame;
    const traced_light *light = &frame->tracer.lights.items[job->light_index];
    pixel_rect pixels = {0, 0, frame->view.width, frame->view.height};
    if (light->source) {
        const aabb bounds = aabb_make_from_sphere(light->position, light->source->range);
        pixels = frustum_project_aabb(&frame->view, &bounds);
    }
    int left = INT32_MAX, top = INT32_MAX, right = 0, bottom = 0;
    for (int row = pixels.y / TRACE_BLOCK_SIZE; row * TRACE_BLOCK_SIZE < pixels.y + pixels.height; row++) {
        for (int column = pixels.x / TRACE_BLOCK_SIZE; column * TRACE_BLOCK_SIZE < pixels.x + pixels.width; column++) {
            if (count_rays_per_pixel(job, column, row) == 0) continue;
            left = MIN(left, column);
            top = MIN(top, row);
            right = MAX(right, column + 1);
            bottom = row + 1;
        }
    }
    return right > 0 ? (pixel_rect){left, top, right - left, bottom - top} : (pixel_rect){};
}

static visibility_map estimate_light(visibility_estimator *estimator, light_job job, thread_pool *threads) {
    if (!job.frame->tracer.lights.items[job.light_index].casts_shadows) return (visibility_map){};
    const pixel_rect blocks = find_reached_blocks(&job);
    if (blocks.width == 0) return (visibility_map){};
    const pixel_rect all = {0, 0, job.column_count, job.frame->geometry.height / TRACE_BLOCK_SIZE};
    job.blocks = blocks;
    job.bordered =
        pixel_rect_intersect((pixel_rect){blocks.x - 1, blocks.y - 1, blocks.width + 2, blocks.height + 2}, all);
    job.map.rect = (pixel_rect){blocks.x * TRACE_BLOCK_SIZE, blocks.y * TRACE_BLOCK_SIZE,
                                blocks.width * TRACE_BLOCK_SIZE, blocks.height * TRACE_BLOCK_SIZE};
    job.map.values = ARENA_NEW(&estimator->maps, uint8_t, job.map.rect.width *job.map.rect.height);
    thread_pool_run_jobs(threads, blocks.height, probe_block_row, &job);
    thread_pool_run_jobs(threads, job.bordered.height, trace_block_row, &job);
    thread_pool_run_jobs(threads, job.bordered.height, filter_horizontally, &job);
    thread_pool_run_jobs(threads, blocks.height, filter_vertically, &job);
    return job.map;
}

void visibility_estimator_run(visibility_estimator *estimator, traced_frame *frame, const surface_links *links,
                              thread_pool *threads) {
    /* A filter reads, but does not use, up to MAX_EXTENT rows outside the image. */
    const int width = frame->geometry.width, pixel_count = width * frame->geometry.height, margin = MAX_EXTENT * width;
    VEC_RESERVE(estimator->block_states, pixel_count / (TRACE_BLOCK_SIZE * TRACE_BLOCK_SIZE));
    VEC_RESERVE(estimator->samples, pixel_count + 2 * margin);
    VEC_RESERVE(estimator->filtered_rows, pixel_count + 2 * margin);
    arena_free(&estimator->maps);
    frame->visibility_maps.count = 0;
    for (int i = 0; i < frame->tracer.lights.count; i++) {
        const light_job job = {.frame = frame,
                               .links = links,
                               .light_index = i,
                               .column_count = width / TRACE_BLOCK_SIZE,
                               .block_states = estimator->block_states.items,
                               .samples = &estimator->samples.items[margin],
                               .filtered_rows = &estimator->filtered_rows.items[margin]};
        const visibility_map map = estimate_light(estimator, job, threads);
        VEC_PUSH(frame->visibility_maps, map);
    }
}

void visibility_estimator_free(visibility_estimator *estimator) {
    mem_free(estimator->block_states.items);
    mem_free(estimator->samples.items);
    mem_free(estimator->filtered_rows.items);
    arena_free(&estimator->maps);
}
