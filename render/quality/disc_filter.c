#include "render/quality/disc_filter.h"

#include "render/image/simd.h"

#include <string.h>

static int compute_extent(float radius) {
    return (int)ceilf(radius - 0.5F);
}

float *float_plane_resize(float_plane *plane, pixel_rect rect) {
    plane->rect = rect;
    return VEC_RESERVE(plane->values, pixel_rect_get_area(rect));
}

pixel_rect disc_filter_expand_rect(pixel_rect rect, float radius) {
    const int extent = compute_extent(radius);
    return (pixel_rect){rect.x - extent, rect.y - extent, rect.width + 2 * extent, rect.height + 2 * extent};
}

/* Returns half the mean chord of the disc over the pixel row `row`, counted from its center. */
static float compute_half_width(float radius, int row) {
    constexpr int SAMPLE_COUNT = 4;
    float sum = 0;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        const float y = (float)row + ((float)i + 0.5F) / SAMPLE_COUNT - 0.5F;
        sum += sqrtf(MAX(radius * radius - y * y, 0.0F));
    }
    return sum / SAMPLE_COUNT;
}

/* Adds to each of `output` the integral of a row over `half_width` on both sides of its center. `sums`[x] is the
 * integral up to the left edge of pixel x. */
static inline void add_chords(const float *sums, float half_width, int count, float *restrict output) {
    const int offset = (int)(half_width + 0.5F);
    const float fraction = half_width + 0.5F - (float)offset;
    const float *right = sums + offset, *left = sums + 1 - offset;
    for (int x = 0; x < count; x++)
        output[x] += right[x] - left[x] + fraction * ((right[x + 1] - right[x]) + (left[x] - left[x - 1]));
}

SIMD_TARGET_CLONES void disc_filter_apply(const float_plane *input, float radius, pixel_rect rect,
                                          float_plane *output) {
    const int extent = compute_extent(radius), margin = extent + 1, sum_count = rect.width + 2 * margin + 1;
    float *values = memset(float_plane_resize(output, rect), 0, (size_t)pixel_rect_get_area(rect) * sizeof(float));
    float *half_widths = MEM_NEW(float, extent + 1), *sums = MEM_NEW(float, sum_count);
    float area = 0;
    for (int row = 0; row <= extent; row++) {
        half_widths[row] = compute_half_width(radius, row);
        area += (row > 0 ? 4.0F : 2.0F) * half_widths[row];
    }
    const pixel_rect source = input->rect;
    const int first = source.x - rect.x + margin + 1;
    for (int y = source.y; y < source.y + source.height; y++) {
        const float *row_values = &input->values.items[(y - source.y) * source.width];
        float sum = 0;
        for (int x = 0; x < source.width; x++) {
            sum += row_values[x] * (1 / area);
            sums[first + x] = sum;
        }
        if (sum == 0) continue;
        for (int x = first + source.width; x < sum_count; x++) sums[x] = sum;
        for (int row = MAX(y - extent, rect.y); row <= MIN(y + extent, rect.y + rect.height - 1); row++)
            add_chords(&sums[margin], half_widths[abs(row - y)], rect.width, &values[(row - rect.y) * rect.width]);
    }
    mem_free(half_widths);
    mem_free(sums);
}
