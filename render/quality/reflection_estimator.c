#include "render/quality/reflection_estimator.h"

#include "render/image/simd.h"
#include "render/trace/pixel_storage.h"

static constexpr int TILE_AREA = TILE_WIDTH * TILE_HEIGHT;
/* A mirror's reflection is aliased where neighbors differ by this many levels of the image. */
static constexpr int MIN_ALIASED_CONTRAST = 18;
/* Each of the two boxes that blur a rough reflection has this radius, as a fraction of that of the lobe. */
static constexpr float BLUR_PER_LOBE_RADIUS = 0.85F;
static constexpr int BLUR_PASS_COUNT = 2;

typedef struct {
    reflection_estimator *estimator;
    const reflection_sources *sources;
    const geometry_buffer *geometry;
    int column_count, row_count; /* Of tiles. */
} reflection_job;

/* A row or a column of the image. */
typedef struct {
    int first, step, count; /* Indices of pixels. */
    link_direction direction;
} pixel_line;

static inline int get_reflectance_byte(const geometry_buffer *geometry, int index) {
    return geometry->depths[index] > 0 ? (int)(geometry->reflector_z[index] >> REFLECTANCE_SHIFT) : 0;
}

static inline reflector_point make_reflector(const traced_frame *frame, int x, int y) {
    const geometry_buffer *geometry = &frame->geometry;
    const int index = y * geometry->width + x;
    const uint32_t xy = geometry->reflector_xy[index];
    const vec3s steps = {{(int16_t)xy, (int16_t)(xy >> 16), (int16_t)geometry->reflector_z[index]}};
    const float depth = geometry->reflector_depths[index];
    reflector_point point = {.receiver = traced_frame_make_receiver(frame, x, y, 0),
                             .depth = depth,
                             .roughness = geometry_buffer_get_roughness(geometry, index)};
    point.receiver.position = traced_frame_unproject(&frame->view, x, y, depth);
    point.receiver.normal = glms_vec3_scale(steps, 1 / REFLECTOR_NORMAL_STEPS);
    point.to_viewer = glms_vec3_normalize(frustum_compute_view_vector(&frame->view, point.receiver.position));
    return point;
}

static bool has_reflectance(const geometry_buffer *geometry, int left, int top) {
    int bytes = 0;
    for (int y = top; y < top + TILE_HEIGHT; y++)
        for (int x = left; x < left + TILE_WIDTH; x++) bytes |= get_reflectance_byte(geometry, y * geometry->width + x);
    return bytes != 0;
}

/* Returns the mean pixels per radian of the rough reflections of the tile, or 0 if it has none. */
static float trace_tile(const reflection_job *job, int left, int top, const shading_context *context) {
    constexpr int PIXELS_PER_PHASE = TILE_AREA / INTERLEAVE_AREA;
    constexpr float MAX_ORTHOGRAPHIC_DISTANCE = 10;
    const traced_frame *frame = job->sources->frame;
    reflector_point points[TILE_AREA];
    int indices[TILE_AREA], count = 0;
    for (int i = 0; i < TILE_AREA; i++) {
        const int phase = i / PIXELS_PER_PHASE, square = i % PIXELS_PER_PHASE;
        const int x = left + square / 2 * INTERLEAVE_SIZE + phase % INTERLEAVE_SIZE;
        const int y = top + square % 2 * INTERLEAVE_SIZE + phase / INTERLEAVE_SIZE;
        if (job->geometry->depths[y * job->geometry->width + x] == 0) continue;
        indices[count] = y * job->geometry->width + x;
        points[count] = make_reflector(frame, x, y);
        points[count].receiver.first_sample = sample_pattern_get_rank(x, y, INTERLEAVE_SIZE);
        count++;
    }
    reflection_sample samples[TILE_AREA];
    job->sources->kernel->trace_reflections(context, points, count, INTERLEAVE_AREA, samples);
    float scale_sum = 0;
    int rough_count = 0;
    for (int i = 0; i < count; i++) {
        const reflection_color color = samples[i].color;
        const float reflectance = (float)get_reflectance_byte(job->geometry, indices[i]) / UINT8_MAX;
        const float brightness = sqrtf(MIN((color[0] + 2 * color[1] + color[2]) / 4, 1.0F) * reflectance);
        job->estimator->colors.items[indices[i]] = color;
        job->estimator->statuses.items[indices[i]] = REFLECTION_STORED;
        if (points[i].roughness <= MAX_MIRROR_ROUGHNESS) {
            job->estimator->mirror_levels.items[indices[i]] = (uint8_t)(1 + brightness * (UINT8_MAX - 1));
            continue;
        }
        const float distance = samples[i].distance;
        scale_sum += frame->view.is_orthographic ? MIN(distance, MAX_ORTHOGRAPHIC_DISTANCE)
                                                 : distance / (distance + points[i].depth);
        rough_count++;
    }
    return rough_count > 0 ? frame->view.focal_length * scale_sum / (float)rough_count + FLT_MIN : 0;
}

SIMD_TARGET_CLONES static void trace_tile_row(void *context, int row, int thread_index) {
    const reflection_job *job = context;
    const int width = job->geometry->width, top = row * TILE_HEIGHT;
    memset(&job->estimator->statuses.items[top * width], REFLECTION_ABSENT, (size_t)width * TILE_HEIGHT);
    memset(&job->estimator->mirror_levels.items[top * width], 0, (size_t)width * TILE_HEIGHT);
    for (int column = 0; column < job->column_count; column++) {
        const bool is_traced = has_reflectance(job->geometry, column * TILE_WIDTH, top);
        job->estimator->tile_scales.items[row * job->column_count + column] =
            is_traced ? trace_tile(job, column * TILE_WIDTH, top, &job->sources->contexts[thread_index]) : 0;
    }
}

/* Interpolates between the centers of the tiles that have a scale, among which is that of the pixel itself. */
static inline float interpolate_scale(const reflection_job *job, int x, int y) {
    const float across = ((float)x + 0.5F) / TILE_WIDTH + 0.5F, down = ((float)y + 0.5F) / TILE_HEIGHT + 0.5F;
    const int right = (int)across, bottom = (int)down;
    float sum = 0, weight_sum = FLT_MIN;
    for (int i = 0; i < 4; i++) {
        const int column = CLAMP(right - i % 2, 0, job->column_count - 1),
                  row = CLAMP(bottom - i / 2, 0, job->row_count - 1);
        const float scale = job->estimator->tile_scales.items[row * job->column_count + column];
        const float weight = fabsf((float)(right + i % 2) - across) * fabsf((float)(bottom + (i >> 1)) - down);
        sum += weight * scale;
        weight_sum += scale > 0 ? weight : 0;
    }
    return sum / weight_sum;
}

/* Returns the radius in pixels of the blur at `offset` along `run`. On a curved surface, the rays diverge faster. */
static inline float compute_blur_radius(const reflection_job *job, pixel_line run, int offset) {
    constexpr int CURVATURE_RADIUS = 6;
    constexpr float MIN_ASPECT_RATIO = 0.35F; /* Squared. */
    const geometry_buffer *geometry = job->geometry;
    const view_frustum *view = &job->sources->frame->view;
    const int index = run.first + offset * run.step;
    const int before = MAX(offset - CURVATURE_RADIUS, 0), after = MIN(offset + CURVATURE_RADIUS, run.count - 1);
    const float curvature =
        glms_vec3_distance(geometry_buffer_unpack_normal(geometry->normals[run.first + before * run.step]),
                           geometry_buffer_unpack_normal(geometry->normals[run.first + after * run.step])) /
        (float)(after - before);
    /* At a grazing angle the lobe is narrow across the plane of incidence. */
    const float slant = glms_vec3_dot(geometry_buffer_unpack_normal(geometry->normals[index]),
                                      run.direction == LINK_RIGHT ? view->up : view->right);
    const float angle = BLUR_PER_LOBE_RADIUS * sqrtf(MAX(1 - slant * slant, MIN_ASPECT_RATIO)) *
                        hit_table_compute_lobe_radius(geometry_buffer_get_roughness(geometry, index));
    const float scale = interpolate_scale(job, index % geometry->width, index / geometry->width);
    return angle * scale / (1 + curvature * scale);
}

/* Replaces each of `colors` by its mean over `radii` + 0.5 pixels on both sides. `sums` is scratch space. */
static inline void blur_boxes(reflection_color *colors, const float *radii, int count, reflection_color *sums) {
    sums[0] = (reflection_color){};
    for (int i = 0; i < count; i++) sums[i + 1] = sums[i] + colors[i];
    sums[count + 1] = sums[count];
    for (int i = 0; i < count; i++) {
        const float start = MAX((float)i - radii[i], 0.0F), end = MIN((float)i + 1 + radii[i], (float)count);
        const int first = (int)start, last = (int)end;
        const reflection_color sum = sums[last] + (sums[last + 1] - sums[last]) * (end - (float)last) -
                                     (sums[first] + (sums[first + 1] - sums[first]) * (start - (float)first));
        colors[i] = sum * (1 / (end - start));
    }
}

typedef struct {
    reflection_color *colors, *sums;
    float *radii;
} line_buffers;

/* `run` is on one rough surface, and has at least INTERLEAVE_SIZE pixels. */
static inline void filter_run(const reflection_job *job, pixel_line run, const line_buffers *buffers) {
    reflection_color *pixels = &job->estimator->colors.items[run.first], *samples = buffers->sums;
    for (int i = 0; i < run.count; i++) samples[i] = pixels[i * run.step];
    for (int i = 0; i < run.count; i++) {
        /* The mean of the two windows of INTERLEAVE_SIZE that are nearest to being centered. */
        const reflection_color *a = &samples[CLAMP(i - 2, 0, run.count - INTERLEAVE_SIZE)];
        const reflection_color *b = &samples[CLAMP(i - 1, 0, run.count - INTERLEAVE_SIZE)];
        buffers->colors[i] = (((a[0] + a[1]) + (a[2] + a[3])) + ((b[0] + b[1]) + (b[2] + b[3]))) * 0.125F;
    }
    /* The radius changes slowly, so every second pixel has that of its neighbor. */
    for (int i = 0; i < run.count; i++)
        buffers->radii[i] = i % 2 ? buffers->radii[i - 1] : compute_blur_radius(job, run, i);
    for (int pass = 0; pass < BLUR_PASS_COUNT; pass++)
        blur_boxes(buffers->colors, buffers->radii, run.count, buffers->sums);
    for (int i = 0; i < run.count; i++) pixels[i * run.step] = buffers->colors[i];
}

static inline bool is_rough(const reflection_job *job, int index) {
    return job->estimator->statuses.items[index] != REFLECTION_ABSENT &&
           geometry_buffer_get_roughness(job->geometry, index) > MAX_MIRROR_ROUGHNESS;
}

static inline void filter_line(const reflection_job *job, pixel_line line, const line_buffers *buffers) {
    const uint8_t *links = job->sources->links->links.items;
    for (int start = 0, end; start < line.count; start = end) {
        const int first = line.first + start * line.step;
        end = start + 1;
        if (!is_rough(job, first)) continue;
        for (int index = first; links[index] & line.direction && is_rough(job, index + line.step); index += line.step)
            end++;
        const pixel_line run = {first, line.step, end - start, line.direction};
        if (run.count >= INTERLEAVE_SIZE) filter_run(job, run, buffers);
        for (int i = 0; run.count < INTERLEAVE_SIZE && i < run.count; i++)
            job->estimator->statuses.items[first + i * run.step] = REFLECTION_ALIASED;
    }
}

/* Filters `line_count` lines, which are `spacing` pixels apart, from `line` on. */
static inline void filter_lines(const reflection_job *job, pixel_line line, int spacing, int line_count) {
    const line_buffers buffers = {MEM_NEW(reflection_color, line.count), MEM_NEW(reflection_color, line.count + 2),
                                  MEM_NEW(float, line.count)};
    for (int i = 0; i < line_count; i++, line.first += spacing) filter_line(job, line, &buffers);
    mem_free(buffers.colors);
    mem_free(buffers.sums);
    mem_free(buffers.radii);
}

SIMD_TARGET_CLONES static void filter_tile_row(void *context, int row, int) {
    const reflection_job *job = context;
    const int width = job->geometry->width;
    filter_lines(job, (pixel_line){row * TILE_HEIGHT * width, 1, width, LINK_RIGHT}, width, TILE_HEIGHT);
}

SIMD_TARGET_CLONES static void filter_tile_column(void *context, int column, int) {
    const reflection_job *job = context;
    const pixel_line line = {column * TILE_WIDTH, job->geometry->width, job->geometry->height, LINK_DOWN};
    filter_lines(job, line, 1, TILE_WIDTH);
}

/* Returns true if a linked pixel of the same mirror has a very different reflection. */
static inline bool is_aliased(const reflection_job *job, int index) {
    const uint8_t extents = job->sources->links->extents.items[index], *levels = job->estimator->mirror_levels.items;
    const int width = job->geometry->width;
    const int neighbors[][2] = {{EXTENT_LEFT, -1}, {EXTENT_RIGHT, 1}, {EXTENT_UP, -width}, {EXTENT_DOWN, width}};
    for (int i = 0; i < COUNT_OF(neighbors); i++) {
        const int other = index + neighbors[i][1];
        if ((extents >> neighbors[i][0] & MAX_EXTENT) == 0) continue;
        if (levels[other] != 0 && abs(levels[other] - levels[index]) >= MIN_ALIASED_CONTRAST) return true;
    }
    return false;
}

static void mark_aliased_pixels(void *context, int row, int) {
    const reflection_job *job = context;
    const int count = job->geometry->width * TILE_HEIGHT;
    for (int index = row * count; index < (row + 1) * count; index++)
        if (job->estimator->mirror_levels.items[index] != 0 && is_aliased(job, index))
            job->estimator->statuses.items[index] = REFLECTION_ALIASED;
}

void reflection_estimator_run(reflection_estimator *estimator, const reflection_sources *sources,
                              thread_pool *threads) {
    const geometry_buffer *geometry = &sources->frame->geometry;
    const int pixel_count = geometry->width * geometry->height;
    reflection_job job = {estimator, sources, geometry, geometry->width / TILE_WIDTH, geometry->height / TILE_HEIGHT};
    VEC_RESERVE(estimator->statuses, pixel_count);
    VEC_RESERVE(estimator->tile_scales, pixel_count / TILE_AREA);
    VEC_RESERVE(estimator->mirror_levels, pixel_count);
    PIXEL_VEC_RESERVE(estimator->colors, pixel_count);
    thread_pool_run_jobs(threads, job.row_count, trace_tile_row, &job);
    thread_pool_run_jobs(threads, job.row_count, filter_tile_row, &job);
    thread_pool_run_jobs(threads, job.column_count, filter_tile_column, &job);
    thread_pool_run_jobs(threads, job.row_count, mark_aliased_pixels, &job);
    sources->frame->reflection_statuses = estimator->statuses.items;
    sources->frame->reflections = estimator->colors.items;
}

void reflection_estimator_free(reflection_estimator *estimator) {
    mem_free(estimator->statuses.items);
    mem_free(estimator->tile_scales.items);
    mem_free(estimator->mirror_levels.items);
    mem_free(estimator->colors.items);
}
