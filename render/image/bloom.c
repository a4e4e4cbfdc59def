/* The sum of two separable Gaussians, at a fraction of the image's resolution. Each pass scatters from the texels that
 * are not zero, and the result is upsampled bilinearly. */
#include "render/image/bloom.h"

#include "core/base/memory.h"
#include "core/base/numeric.h"
#include "core/math/pixel_rect.h"
#include "render/image/simd.h"

#include <string.h>

typedef float float4 [[gnu::vector_size(16), gnu::aligned(4)]];

static constexpr int LOBE_COUNT = 2;
static constexpr int MAX_RADIUS = 20; /* Texels. */
/* A texel grows by a block for each this many pixels of the image's shorter side, which bounds the radius. */
static constexpr int PIXELS_PER_TEXEL_STEP = 1200;

typedef struct {
    int radius;
    float energy;                      /* Its fraction of the halo. */
    float weights[2 * MAX_RADIUS + 1]; /* From -`radius` to `radius`. They sum to 1. */
} gaussian_lobe;

/* Its texels are red, green, blue and the maximum of those, and are zero outside the `ranges` of their rows. An
 * empty range has an `end` of 0. */
typedef struct {
    float4 *texels;
    pixel_range *ranges;
} sparse_image;

/* Texel coordinates include a margin on every side, so that no pass clips. */
struct bloom_filter {
    int width, height;
    int texel_size, margin, column_count, row_count;
    gaussian_lobe lobes[LOBE_COUNT]; /* The last is the widest. */
    sparse_image sources, halos;
    float4 *blurred_row;
    /* For each channel, a row of pixels: on a row of texels, the change to the next, and on the row of a span. */
    float *upper_rows[3], *row_differences[3], *span_rows[3];
};

/* `sigma` is in texels. The weights are lowered to reach zero, so that a bright halo has no edge. */
static gaussian_lobe make_lobe(float sigma, float energy) {
    constexpr float RADIUS_PER_SIGMA = 2.8F;
    gaussian_lobe lobe = {MIN((int)ceilf(RADIUS_PER_SIGMA * sigma), MAX_RADIUS), energy, {}};
    const float exponent_scale = -0.5F / (sigma * sigma);
    const float end_weight = expf(exponent_scale * (float)((lobe.radius + 1) * (lobe.radius + 1)));
    float sum = 0;
    for (int i = -lobe.radius; i <= lobe.radius; i++) {
        lobe.weights[i + lobe.radius] = expf(exponent_scale * (float)(i * i)) - end_weight;
        sum += lobe.weights[i + lobe.radius];
    }
    for (int i = 0; i <= 2 * lobe.radius; i++) lobe.weights[i] /= sum;
    return lobe;
}

static sparse_image create_sparse_image(int column_count, int row_count) {
    return (sparse_image){MEM_NEW(float4, column_count * row_count), MEM_NEW(pixel_range, row_count)};
}

bloom_filter *bloom_create(int width, int height) {
    /* Standard deviations as fractions of the image's shorter side. In a small image, the minimum keeps texels from
     * showing. */
    constexpr float NARROW_SIGMA = 0.007F;
    constexpr float WIDE_SIGMA = 0.019F;
    constexpr float MIN_TEXEL_SIGMA = 1.25F;
    constexpr float NARROW_ENERGY = 0.45F;
    bloom_filter *bloom = MEM_NEW(bloom_filter, 1);
    const int shorter_side = MIN(width, height);
    const int texel_size = BLOOM_BLOCK_SIZE * (1 + shorter_side / PIXELS_PER_TEXEL_STEP);
    const float side_texels = (float)shorter_side / (float)texel_size;
    *bloom = (bloom_filter){width, height, texel_size,
                            .lobes = {make_lobe(MAX(NARROW_SIGMA * side_texels, MIN_TEXEL_SIGMA), NARROW_ENERGY),
                                      make_lobe(MAX(WIDE_SIGMA * side_texels, MIN_TEXEL_SIGMA), 1 - NARROW_ENERGY)}};
    bloom->margin = bloom->lobes[LOBE_COUNT - 1].radius + 1;
    bloom->column_count = (width + texel_size - 1) / texel_size + 2 * bloom->margin;
    bloom->row_count = (height + texel_size - 1) / texel_size + 2 * bloom->margin;
    bloom->sources = create_sparse_image(bloom->column_count, bloom->row_count);
    bloom->halos = create_sparse_image(bloom->column_count, bloom->row_count);
    bloom->blurred_row = MEM_NEW(float4, bloom->column_count);
    const int row_length = bloom->column_count * texel_size + BLOOM_SPAN_PADDING;
    for (int channel = 0; channel < 3; channel++) {
        bloom->upper_rows[channel] = MEM_NEW(float, row_length);
        bloom->row_differences[channel] = MEM_NEW(float, row_length);
        bloom->span_rows[channel] = MEM_NEW(float, row_length);
    }
    return bloom;
}

void bloom_destroy(bloom_filter *bloom) {
    if (!bloom) return;
    mem_free(bloom->sources.texels);
    mem_free(bloom->sources.ranges);
    mem_free(bloom->halos.texels);
    mem_free(bloom->halos.ranges);
    mem_free(bloom->blurred_row);
    for (int channel = 0; channel < 3; channel++) {
        mem_free(bloom->upper_rows[channel]);
        mem_free(bloom->row_differences[channel]);
        mem_free(bloom->span_rows[channel]);
    }
    mem_free(bloom);
}

static pixel_range merge_ranges(pixel_range a, pixel_range b) {
    if (a.end == 0 || b.end == 0) return a.end == 0 ? b : a;
    return (pixel_range){MIN(a.first, b.first), MAX(a.end, b.end)};
}

void bloom_add_source(bloom_filter *bloom, int x, int y, vec3s radiance) {
    const int column = x / bloom->texel_size + bloom->margin, row = y / bloom->texel_size + bloom->margin;
    bloom->sources.texels[row * bloom->column_count + column] +=
        (float4){radiance.x, radiance.y, radiance.z, glms_vec3_max(radiance)};
    bloom->sources.ranges[row] = merge_ranges(bloom->sources.ranges[row], (pixel_range){column, column + 1});
}

/* Returns the first run in `range` of columns in which `upper` or `lower` exceeds `threshold`. It bridges gaps of up to
 * `max_gap` columns. */
static pixel_range find_run(const float4 *upper, const float4 *lower, pixel_range range, float threshold, int max_gap) {
    pixel_range run = {};
    for (int column = range.first; column < range.end && (run.end == 0 || column <= run.end + max_gap); column++) {
        if (MAX(upper[column][3], lower[column][3]) <= threshold) continue;
        if (run.end == 0) run.first = column;
        run.end = column + 1;
    }
    return run;
}

/* Adds the halo of the sources in `run` of `row`. */
static void scatter_run(bloom_filter *bloom, const gaussian_lobe *lobe, int row, pixel_range run) {
    const float4 *sources = &bloom->sources.texels[row * bloom->column_count];
    const pixel_range extent = {run.first - lobe->radius, run.end + lobe->radius};
    const float scale = lobe->energy / (float)(bloom->texel_size * bloom->texel_size);
    const int tap_count = 2 * lobe->radius + 1;
    float4 *restrict blurred = bloom->blurred_row;
    memset(&blurred[extent.first], 0, (size_t)(extent.end - extent.first) * sizeof *blurred);
    for (int column = run.first; column < run.end; column++) {
        const float4 source = sources[column] * scale;
        if (source[3] == 0) continue;
        for (int tap = 0; tap < tap_count; tap++) blurred[column - lobe->radius + tap] += source * lobe->weights[tap];
    }
    for (int tap = 0; tap < tap_count; tap++) {
        const int halo_row = row - lobe->radius + tap;
        const float weight = lobe->weights[tap];
        float4 *restrict halos = &bloom->halos.texels[halo_row * bloom->column_count];
        for (int column = extent.first; column < extent.end; column++) halos[column] += blurred[column] * weight;
        bloom->halos.ranges[halo_row] = merge_ranges(bloom->halos.ranges[halo_row], extent);
    }
}

static void blur_row(bloom_filter *bloom, int row) {
    const float4 *sources = &bloom->sources.texels[row * bloom->column_count];
    for (pixel_range remaining = bloom->sources.ranges[row];;) {
        const pixel_range run = find_run(sources, sources, remaining, 0, bloom->margin);
        if (run.end == 0) return;
        for (int i = 0; i < LOBE_COUNT; i++) scatter_run(bloom, &bloom->lobes[i], row, run);
        remaining.first = run.end;
    }
}

/* Interpolates the texels of `upper`, and of the next row, from the center of column `run.first` to that of `run.end`.
 */
static void upsample_columns(bloom_filter *bloom, const float4 *upper, pixel_range run) {
    const float4 *lower = upper + bloom->column_count;
    const float step = 1 / (float)bloom->texel_size;
    for (int offset = 0; offset < bloom->texel_size; offset += BLOOM_BLOCK_SIZE) {
        const float4 fractions = ((float4){0.5F, 1.5F, 2.5F, 3.5F} + (float)offset) * step;
        for (int column = run.first; column < run.end; column++) {
            const float4 left = upper[column], slope = upper[column + 1] - left;
            const float4 difference = lower[column] - left,
                         difference_slope = lower[column + 1] - lower[column] - slope;
            const int index = (column - run.first) * bloom->texel_size + offset;
#pragma GCC unroll 3
            for (int channel = 0; channel < 3; channel++) {
                const float4 values = left[channel] + slope[channel] * fractions;
                const float4 differences = difference[channel] + difference_slope[channel] * fractions;
                memcpy(&bloom->upper_rows[channel][index], &values, sizeof values);
                memcpy(&bloom->row_differences[channel][index], &differences, sizeof differences);
            }
        }
    }
}

static void interpolate_rows(const float *upper, const float *differences, float fraction, int count, float *result) {
    for (int i = 0; i < count; i += BLOOM_BLOCK_SIZE) {
        float4 values, changes;
        memcpy(&values, &upper[i], sizeof values);
        memcpy(&changes, &differences[i], sizeof changes);
        values += changes * fraction;
        memcpy(&result[i], &values, sizeof values);
    }
}

/* Visits the pixels from the center of texel (`run.first`, `row`) to that of (`run.end`, `row` + 1). */
static void visit_run(bloom_filter *bloom, int row, pixel_range run, bloom_span_visitor visit, void *context) {
    const int size = bloom->texel_size, pixel_count = (run.end - run.first) * size;
    const int left = (run.first - bloom->margin) * size + size / 2, top = (row - bloom->margin) * size + size / 2;
    const int first = MAX(0, -left), end = MIN(pixel_count, bloom->width - left);
    if (first >= end) return;
    upsample_columns(bloom, &bloom->halos.texels[row * bloom->column_count], run);
    float *const *rows = bloom->span_rows;
    for (int y = MAX(top, 0); y < MIN(top + size, bloom->height); y++) {
        const float fraction = ((float)(y - top) + 0.5F) / (float)size;
        for (int channel = 0; channel < 3; channel++)
            interpolate_rows(bloom->upper_rows[channel], bloom->row_differences[channel], fraction, pixel_count,
                             rows[channel]);
        visit(&(bloom_span){left + first, y, end - first, &rows[0][first], &rows[1][first], &rows[2][first]}, context);
    }
}

static void clear_sparse_image(const bloom_filter *bloom, const sparse_image *image) {
    for (int row = 0; row < bloom->row_count; row++) {
        const pixel_range range = image->ranges[row];
        memset(&image->texels[row * bloom->column_count + range.first], 0,
               (size_t)(range.end - range.first) * sizeof(float4));
        image->ranges[row] = (pixel_range){};
    }
}

SIMD_TARGET_CLONES void bloom_resolve(bloom_filter *bloom, float min_radiance, bloom_span_visitor visit,
                                      void *context) {
    for (int row = 0; row < bloom->row_count; row++) blur_row(bloom, row);
    for (int row = bloom->margin - 1; row < bloom->row_count - bloom->margin; row++) {
        const float4 *upper = &bloom->halos.texels[row * bloom->column_count];
        for (pixel_range remaining = merge_ranges(bloom->halos.ranges[row], bloom->halos.ranges[row + 1]);;) {
            const pixel_range run = find_run(upper, upper + bloom->column_count, remaining, min_radiance, 0);
            if (run.end == 0) break;
            visit_run(bloom, row, (pixel_range){run.first - 1, run.end}, visit, context);
            remaining.first = run.end;
        }
    }
    clear_sparse_image(bloom, &bloom->sources);
    clear_sparse_image(bloom, &bloom->halos);
}
