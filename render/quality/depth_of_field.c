#include "render/quality/depth_of_field.h"

#include "render/image/simd.h"
#include "render/trace/pixel_storage.h"

/* Of a circle of confusion, as a fraction of the shorter side of the image. */
static constexpr float MAX_RADIUS_FRACTION = 0.02F;
/* Every pixel within this radius is a tap. Beyond it, the taps are this many times closer to each other than to the
 * center. */
static constexpr int DENSE_RADIUS = 4;
/* A first blur, of this fraction of the radius, fills the gaps between those taps. */
static constexpr float PREFILTER_FRACTION = 0.2F;
/* A sample is in the background if its signed radius exceeds that of the nearest surface by this many pixels. */
static constexpr float MIN_BACKGROUND_SEPARATION = 1;
static constexpr float RANK_PER_PIXEL = 0.5F;
static constexpr int COLOR_CHANNEL_COUNT = 3;
static constexpr int COVERAGE_CHANNEL = 3;

typedef struct {
    blur_tap_list taps; /* Sorted by distance. Every tile uses the first of them, so no seam shows between tiles. */
    float *tile_radii;  /* The greatest in each tile. */
    int column_count, row_count;
} disc_kernel;

typedef struct {
    depth_of_field *effect;
    variable_blur *blur;
    const geometry_buffer *geometry;
    const frame_target *image;
    disc_kernel *kernel;
    float radius_fraction;
} lens_job;

static int compare_taps(const void *first, const void *second) {
    const blur_tap *a = first, *b = second;
    if (a->distance != b->distance) return THREE_WAY_COMPARE(a->distance, b->distance);
    return a->y != b->y ? THREE_WAY_COMPARE(a->y, b->y) : THREE_WAY_COMPARE(a->x, b->x);
}

static void make_taps(float max_radius, blur_tap_list *taps) {
    constexpr float DENSE_EDGE = DENSE_RADIUS + 0.5F;
    constexpr double RING_PHASE = 0.382; /* It keeps the taps from lining up in rows or columns. */
    constexpr int TAPS_PER_RING = 6 * DENSE_RADIUS;
    for (int y = -DENSE_RADIUS; y <= DENSE_RADIUS; y++) {
        for (int x = -DENSE_RADIUS; x <= DENSE_RADIUS; x++) {
            const float distance = sqrtf((float)(x * x + y * y));
            if (distance > 0 && distance < DENSE_EDGE) taps->items[taps->count++] = (blur_tap){x, y, distance, 1, 1};
        }
    }
    float inner = DENSE_EDGE;
    for (int ring = 0; inner < max_radius && taps->count + TAPS_PER_RING <= BLUR_MAX_TAPS; ring++) {
        const float width = inner / DENSE_RADIUS, radius = inner + width / 2;
        for (int i = 0; i < TAPS_PER_RING; i++) {
            const double angle = TAU * (i + RING_PHASE * (ring + 1)) / TAPS_PER_RING;
            taps->items[taps->count++] =
                (blur_tap){(int)lround(radius * scalar_cos(angle)), (int)lround(radius * scalar_sin(angle)), radius,
                           width, (float)TAU * radius * width / TAPS_PER_RING};
        }
        inner += width;
    }
    mem_sort(taps->items, taps->count, sizeof *taps->items, compare_taps);
}

static void append_tile_taps(const void *context, int column, int row, blur_tap_list *taps) {
    const disc_kernel *kernel = context;
    const int tile_radius = variable_blur_count_tiles((int)kernel->taps.items[kernel->taps.count - 1].distance + 1);
    float radius = 0;
    for (int y = MAX(row - tile_radius, 0); y <= MIN(row + tile_radius, kernel->row_count - 1); y++)
        for (int x = MAX(column - tile_radius, 0); x <= MIN(column + tile_radius, kernel->column_count - 1); x++)
            radius = MAX(radius, kernel->tile_radii[y * kernel->column_count + x]);
    for (const blur_tap *tap = kernel->taps.items;
         taps->count < kernel->taps.count && tap->distance - tap->width / 2 < radius; tap++)
        taps->items[taps->count++] = *tap;
}

bool depth_of_field_is_enabled(const frame_camera *camera, const view_frustum *view) {
    return camera->aperture > 0 && !view->is_orthographic;
}

void depth_of_field_begin(depth_of_field *effect, const traced_frame *traced, const frame_camera *camera,
                          const frame_target *geometry_target) {
    const view_frustum *view = &traced->view;
    const int pixel_count = view->width * view->height;
    const float focus =
        camera->focus_distance > 0 ? camera->focus_distance : frustum_compute_depth(view, camera->target);
    effect->lens = (thin_lens){camera->aperture / 2 * view->focal_length, 1 / MAX(focus, view->near),
                               MAX(MAX_RADIUS_FRACTION * (float)MIN(view->width, view->height), DENSE_RADIUS + 1)};
    PIXEL_VEC_RESERVE(effect->depths, pixel_count + KERNEL_MAX_LANES);
    PIXEL_VEC_RESERVE(effect->min_inverse_depths, pixel_count);
    PIXEL_VEC_RESERVE(effect->foregrounds, pixel_count);
    memcpy(effect->depths.items, geometry_target->depths, (size_t)(pixel_count + KERNEL_MAX_LANES) * sizeof(float));
    accumulation_buffer_begin(&effect->foreground_sums, pixel_count);
    const float margin = MIN_BACKGROUND_SEPARATION / effect->lens.scale;
    for (int y = 0; y < view->height; y++) {
        for (int x = 0; x < view->width; x++) {
            const float depth = traced->geometry.depths[variable_blur_find_nearest(&traced->geometry, x, y)];
            effect->min_inverse_depths.items[y * view->width + x] = depth > 0 ? 1 / depth - margin : 0;
        }
    }
}

SIMD_TARGET_CLONES void depth_of_field_add_pass(depth_of_field *effect, const frame_target *pass) {
    constexpr uint32_t FULL_COVERAGE = 0xff000000;
    const float *depths = pass->depths, *min_inverse_depths = effect->min_inverse_depths.items;
    uint32_t *restrict pixels = pass->pixels;
    const int pixel_count = pass->width * pass->height;
    for (int i = 0; i < pixel_count; i++)
        pixels[i] = 1 / depths[i] < min_inverse_depths[i] ? 0 : pixels[i] | FULL_COVERAGE;
    accumulation_buffer_add(&effect->foreground_sums, pixels);
}

/* The accumulation buffer sums squares, so a byte is the square root of a linear value. */
static float decode_byte(uint8_t byte) {
    return (float)(byte * byte) * (1.0F / (UINT8_MAX * UINT8_MAX));
}

static uint8_t encode_byte(float linear) {
    return (uint8_t)(sqrtf(CLAMP(linear, 0.0F, 1.0F)) * UINT8_MAX + 0.5F);
}

static const uint8_t *get_foreground(const lens_job *job, int x, int y) {
    return (const uint8_t *)&job->effect->foregrounds.items[y * job->image->width + x];
}

static uint8_t *get_pixel(const lens_job *job, int x, int y) {
    return (uint8_t *)&job->image->pixels[y * job->image->width + x];
}

static float get_rank(const lens_job *job, int x, int y) {
    return job->blur->ranks[variable_blur_get_index(job->blur, x, y)];
}

static bool is_on_silhouette(const lens_job *job, int x, int y) {
    const uint8_t coverage = get_foreground(job, x, y)[COVERAGE_CHANNEL];
    return coverage > 0 && coverage < UINT8_MAX;
}

static void set_row_ranks(void *context, int y, int) {
    const lens_job *job = context;
    for (int x = 0; x < job->image->width; x++) {
        const bool has_foreground = get_foreground(job, x, y)[COVERAGE_CHANNEL] > 0;
        const int index =
            has_foreground ? variable_blur_find_nearest(job->geometry, x, y) : y * job->geometry->width + x;
        job->blur->ranks[variable_blur_get_index(job->blur, x, y)] =
            RANK_PER_PIXEL * thin_lens_compute_signed_radius(&job->effect->lens, job->geometry->depths[index]);
    }
}

/* Sets `mean` to the blurred background at (`x`, `y`), in linear light. Returns false if no pixel nearby shows it. */
static bool estimate_background(const lens_job *job, int x, int y, vec3s *mean) {
    const int last_column = job->image->width - 1, last_row = job->image->height - 1;
    float rank = -INFINITY;
    for (int row = MAX(y - 1, 0); row <= MIN(y + 1, last_row); row++)
        for (int column = MAX(x - 1, 0); column <= MIN(x + 1, last_column); column++)
            rank = MAX(rank, get_rank(job, column, row));
    const float radius = thin_lens_clamp_radius(&job->effect->lens, rank / RANK_PER_PIXEL);
    const float min_rank = MAX(rank - 1, get_rank(job, x, y) + RANK_PER_PIXEL * MIN_BACKGROUND_SEPARATION);
    const blur_tap_list *taps = &job->kernel->taps;
    vec3s sum = {};
    float weight_sum = 0;
    for (const blur_tap *tap = taps->items; tap < &taps->items[taps->count] && tap->distance < radius; tap++) {
        const int column = CLAMP(x + tap->x, 0, last_column), row = CLAMP(y + tap->y, 0, last_row);
        if (get_rank(job, column, row) < min_rank || is_on_silhouette(job, column, row)) continue;
        const uint8_t *pixel = get_pixel(job, column, row);
        const vec3s color = {{decode_byte(pixel[0]), decode_byte(pixel[1]), decode_byte(pixel[2])}};
        const float weight = tap->measure / (BLUR_HIGHLIGHT_LIMIT - glms_vec3_max(color));
        sum = glms_vec3_muladds(color, weight, sum);
        weight_sum += weight;
    }
    if (weight_sum == 0) return false;
    *mean = glms_vec3_divs(sum, weight_sum);
    return true;
}

/* It writes only pixels on silhouettes, and reads only others, so rows are independent. */
static void replace_row_backgrounds(void *context, int y, int) {
    const lens_job *job = context;
    for (int x = 0; x < job->image->width; x++) {
        vec3s background;
        if (!is_on_silhouette(job, x, y) || !estimate_background(job, x, y, &background)) continue;
        const uint8_t *foreground = get_foreground(job, x, y);
        const float transparency = 1 - decode_byte(foreground[COVERAGE_CHANNEL]);
        for (int channel = 0; channel < COLOR_CHANNEL_COUNT; channel++)
            get_pixel(job, x, y)[channel] =
                encode_byte(decode_byte(foreground[channel]) + transparency * background.raw[channel]);
    }
}

static void set_tile_row_radii(void *context, int row, int) {
    const lens_job *job = context;
    const variable_blur *blur = job->blur;
    float *tile_radii = &job->kernel->tile_radii[row * job->kernel->column_count];
    memset(tile_radii, 0, (size_t)job->kernel->column_count * sizeof *tile_radii);
    for (int y = row * BLUR_TILE_SIZE; y < MIN((row + 1) * BLUR_TILE_SIZE, blur->height); y++) {
        for (int x = 0; x < blur->width; x++) {
            const int index = variable_blur_get_index(blur, x, y);
            const float radius = thin_lens_clamp_radius(&job->effect->lens, blur->ranks[index] / RANK_PER_PIXEL);
            blur->radii[index] = MAX(job->radius_fraction * radius, BLUR_SHARP_RADIUS);
            tile_radii[x / BLUR_TILE_SIZE] = MAX(tile_radii[x / BLUR_TILE_SIZE], blur->radii[index]);
        }
    }
}

static void blur_image(lens_job job, float radius_fraction, thread_pool *threads) {
    job.radius_fraction = radius_fraction;
    thread_pool_run_jobs(threads, job.kernel->row_count, set_tile_row_radii, &job);
    variable_blur_apply(job.blur, job.image, append_tile_taps, job.kernel, threads);
}

void depth_of_field_apply(depth_of_field *effect, variable_blur *blur, const traced_frame *traced,
                          const frame_target *image, thread_pool *threads) {
    disc_kernel kernel = {.column_count = variable_blur_count_tiles(image->width),
                          .row_count = variable_blur_count_tiles(image->height)};
    kernel.tile_radii = MEM_NEW(float, kernel.column_count *kernel.row_count);
    make_taps(effect->lens.max_radius, &kernel.taps);
    variable_blur_begin(blur, BLUR_DISC, image, (int)kernel.taps.items[kernel.taps.count - 1].distance + 1);
    accumulation_buffer_resolve(&effect->foreground_sums,
                                &(image_buffer){image->width, image->height, 4, (uint8_t *)effect->foregrounds.items});
    lens_job job = {effect, blur, &traced->geometry, image, .kernel = &kernel};
    thread_pool_run_jobs(threads, image->height, set_row_ranks, &job);
    thread_pool_run_jobs(threads, image->height, replace_row_backgrounds, &job);
    blur_image(job, PREFILTER_FRACTION, threads);
    blur_image(job, 1, threads);
    mem_free(kernel.tile_radii);
}

void depth_of_field_free(depth_of_field *effect) {
    mem_free(effect->depths.items);
    mem_free(effect->min_inverse_depths.items);
    mem_free(effect->foregrounds.items);
    accumulation_buffer_free(&effect->foreground_sums);
}
