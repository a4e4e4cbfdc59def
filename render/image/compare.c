/* Single-pass image difference statistics, with a sliding window for outlier clusters and tiles for mean shifts. */
#include "render/image/compare.h"

#include "core/base/memory.h"
#include "core/math/scalar.h"
#include "render/image/pixel_difference.h"
#include "render/image/simd.h"

#include <string.h>

static constexpr int TILE_AREA = COMPARE_TILE_SIZE * COMPARE_TILE_SIZE;

/* The state of one top-to-bottom pass. Sums are per column, so that they vectorize, and are reduced once per row of
 * tiles. */
typedef struct {
    int width, height;
    uint8_t threshold;
    pixel_rect_list ignored_rects;
    uint8_t *ignored_flags;         /* Per pixel of the current row: 1 if it is ignored. */
    uint8_t *ignored_column_counts; /* The sum of `ignored_flags` in each column of this row of tiles. */
    uint8_t *substituted_row;       /* See substitute_ignored_pixels. */
    uint8_t *masked_row;            /* See mask_transparent_pixels. */
    uint8_t *channel_flags;         /* Per channel of the current row: 1 if the difference exceeds `threshold`. */
    uint8_t *outliers;              /* A ring buffer of COMPARE_WINDOW_SIZE rows: 1 for each outlier pixel. */
    uint8_t *column_counts;         /* The sum of `outliers` in each column. */
    int row_outlier_counts[COMPARE_WINDOW_SIZE], window_rows_outlier_count;
    /* Per column and channel in this row of tiles: the sum of all differences, and of those of non-outliers. */
    int16_t *sums, *inlier_sums;
    int64_t totals[4];
    image_comparison result;
} scan_state;

/* Counts the ignored pixels of row `y`, and returns the row `actual` with those of `expected` in their place. */
static const uint8_t *substitute_ignored_pixels(scan_state *scan, const uint8_t *restrict expected,
                                                const uint8_t *restrict actual, int y) {
    const int width = scan->width;
    const int ignored_count = pixel_rect_list_rasterize_row(scan->ignored_rects, y, width, scan->ignored_flags);
    if (ignored_count == 0) return actual;
    scan->result.ignored_pixel_count += ignored_count;
    for (int x = 0; x < width; x++) {
        scan->ignored_column_counts[x] += scan->ignored_flags[x];
        memcpy(scan->substituted_row + 4 * x, (scan->ignored_flags[x] ? expected : actual) + 4 * x, 4);
    }
    return scan->substituted_row;
}

/* Copies the row `actual` to `scan->masked_row`, but takes the pixel of `expected` where both have alpha 0, so that
 * those compare equal. Returns the number of pixels that still differ. */
static int mask_transparent_pixels(scan_state *scan, const uint8_t *restrict expected, const uint8_t *restrict actual) {
    uint8_t *restrict masked_row = scan->masked_row;
    const int width = scan->width;
    uint32_t alpha_mask;
    memcpy(&alpha_mask, (uint8_t[4]){[ALPHA_CHANNEL] = UINT8_MAX}, 4);
    int changed_count = 0;
    for (int x = 0; x < width; x++) {
        uint32_t expected_pixel, actual_pixel;
        memcpy(&expected_pixel, expected + 4 * x, 4);
        memcpy(&actual_pixel, actual + 4 * x, 4);
        const uint32_t pixel = (expected_pixel | actual_pixel) & alpha_mask ? actual_pixel : expected_pixel;
        changed_count += pixel != expected_pixel;
        memcpy(masked_row + 4 * x, &pixel, 4);
    }
    return changed_count;
}

static void threshold_differences(scan_state *scan, const uint8_t *restrict expected, const uint8_t *restrict actual) {
    uint8_t *restrict channel_flags = scan->channel_flags, max_difference = 0;
    const uint8_t threshold = scan->threshold;
    const int width = scan->width;
    for (int i = 0; i < 4 * width; i++) {
        const uint8_t difference = compute_channel_difference(expected[i], actual[i]);
        max_difference = MAX(max_difference, difference);
        channel_flags[i] = difference > threshold;
    }
    scan->result.max_difference = MAX(scan->result.max_difference, max_difference);
}

/* Sets `outlier_flags` for the row and returns the outlier count. Converts `scan->channel_flags` to a mask that is 0
 * for outliers and 255 for other pixels. */
static int mark_outliers(scan_state *scan, uint8_t *restrict outlier_flags) {
    uint8_t *restrict channel_flags = scan->channel_flags;
    const int width = scan->width;
    int count = 0;
    for (int x = 0; x < width; x++) {
        uint32_t pixel;
        memcpy(&pixel, channel_flags + 4 * x, 4);
        outlier_flags[x] = pixel != 0;
        count += pixel != 0;
        pixel = pixel ? 0 : UINT32_MAX;
        memcpy(channel_flags + 4 * x, &pixel, 4);
    }
    return count;
}

static void accumulate_differences(scan_state *scan, const uint8_t *restrict expected, const uint8_t *restrict actual) {
    int16_t *restrict sums = scan->sums, *restrict inlier_sums = scan->inlier_sums;
    const uint8_t *restrict inlier_mask = scan->channel_flags;
    const int count = 4 * scan->width;
    for (int i = 0; i < count; i++) {
        sums[i] = (int16_t)(sums[i] + actual[i] - expected[i]);
        inlier_sums[i] = (int16_t)(inlier_sums[i] + (actual[i] & inlier_mask[i]) - (expected[i] & inlier_mask[i]));
    }
}

static void update_column_counts(scan_state *scan, const uint8_t *restrict outlier_flags, int sign) {
    uint8_t *restrict counts = scan->column_counts;
    const int width = scan->width;
    for (int x = 0; x < width; x++) counts[x] = (uint8_t)(counts[x] + sign * outlier_flags[x]);
}

/* Updates the maximum outlier count from the windows whose last row is `y`. */
static void update_max_window(scan_state *scan, int y) {
    int max_count = scan->result.max_window_outliers;
    if (max_count >= MIN(scan->window_rows_outlier_count, COMPARE_WINDOW_SIZE * COMPARE_WINDOW_SIZE)) return;
    for (int x = 0, count = 0; x < scan->width; x++) {
        count += scan->column_counts[x] - (x >= COMPARE_WINDOW_SIZE ? scan->column_counts[x - COMPARE_WINDOW_SIZE] : 0);
        if (count <= max_count) continue;
        max_count = count;
        scan->result.max_window_outliers = count;
        scan->result.window_center =
            (pixel_position){MAX(0, x - COMPARE_WINDOW_SIZE / 2), MAX(0, y - COMPARE_WINDOW_SIZE / 2)};
    }
}

SIMD_TARGET_CLONES static void scan_row(scan_state *scan, const uint8_t *expected, const uint8_t *actual, int y) {
    uint8_t *outlier_flags = scan->outliers + y % COMPARE_WINDOW_SIZE * scan->width;
    int *count = &scan->row_outlier_counts[y % COMPARE_WINDOW_SIZE];
    if (*count) update_column_counts(scan, outlier_flags, -1);
    scan->window_rows_outlier_count -= *count;
    *count = 0;
    if (scan->ignored_rects.count > 0) actual = substitute_ignored_pixels(scan, expected, actual, y);
    if (memcmp(expected, actual, 4 * (size_t)scan->width) == 0) return;
    const int changed_count = mask_transparent_pixels(scan, expected, actual);
    if (changed_count == 0) return;
    scan->result.changed_pixel_count += changed_count;
    threshold_differences(scan, expected, scan->masked_row);
    *count = mark_outliers(scan, outlier_flags);
    accumulate_differences(scan, expected, scan->masked_row);
    if (!*count) return;
    scan->result.overall.outlier_count += *count;
    scan->window_rows_outlier_count += *count;
    update_column_counts(scan, outlier_flags, 1);
    update_max_window(scan, y);
}

static mean_shift compute_mean_shift(const int64_t sums[4], int pixel_count) {
    mean_shift shift;
    for (int channel = 0; channel < 4; channel++) shift.rgba[channel] = (double)sums[channel] / pixel_count;
    return shift;
}

/* Returns the divisor of the sums of the tile in the columns from `left` to `right`: its area without its ignored
 * pixels. The mean of a few pixels is noisy, so the image boundary does not reduce the divisor, and it has a minimum.
 */
static int compute_tile_divisor(const scan_state *scan, int left, int right) {
    constexpr int MIN_DIVISOR = TILE_AREA / 4;
    if (scan->result.ignored_pixel_count == 0) return TILE_AREA;
    int divisor = TILE_AREA;
    for (int x = left; x < right; x++) divisor -= scan->ignored_column_counts[x];
    return MAX(divisor, MIN_DIVISOR);
}

static void reduce_tile_row(scan_state *scan, int top) {
    for (int left = 0; left < scan->width; left += COMPARE_TILE_SIZE) {
        const int right = MIN(left + COMPARE_TILE_SIZE, scan->width);
        int64_t tile_sums[4] = {};
        for (int x = left; x < right; x++) {
            for (int channel = 0; channel < 4; channel++) {
                tile_sums[channel] += scan->inlier_sums[4 * x + channel];
                scan->totals[channel] += scan->sums[4 * x + channel];
            }
        }
        const mean_shift shift = compute_mean_shift(tile_sums, compute_tile_divisor(scan, left, right));
        if (mean_shift_get_magnitude(shift) <= mean_shift_get_magnitude(scan->result.tile_shift)) continue;
        scan->result.tile_shift = shift;
        scan->result.tile_center =
            (pixel_position){(left + right) / 2, (top + MIN(top + COMPARE_TILE_SIZE, scan->height)) / 2};
    }
    memset(scan->ignored_column_counts, 0, (size_t)scan->width);
    memset(scan->sums, 0, 4 * (size_t)scan->width * sizeof *scan->sums);
    memset(scan->inlier_sums, 0, 4 * (size_t)scan->width * sizeof *scan->inlier_sums);
}

image_comparison compare_images(const image_buffer *expected, const image_buffer *actual,
                                const compare_options *options) {
    const int width = expected->width, height = expected->height;
    scan_state scan = {.width = width,
                       .height = height,
                       .threshold = (uint8_t)options->threshold,
                       .ignored_rects = options->ignored_rects,
                       .ignored_flags = MEM_NEW(uint8_t, width),
                       .ignored_column_counts = MEM_NEW(uint8_t, width),
                       .substituted_row = MEM_NEW(uint8_t, 4 * width),
                       .masked_row = MEM_NEW(uint8_t, 4 * width),
                       .channel_flags = MEM_NEW(uint8_t, 4 * width),
                       .outliers = MEM_NEW(uint8_t, COMPARE_WINDOW_SIZE *width),
                       .column_counts = MEM_NEW(uint8_t, width),
                       .sums = MEM_NEW(int16_t, 4 * width),
                       .inlier_sums = MEM_NEW(int16_t, 4 * width),
                       .result.overall.name = "full image"};
    for (int top = 0; top < height; top += COMPARE_TILE_SIZE) {
        for (int y = top; y < MIN(top + COMPARE_TILE_SIZE, height); y++)
            scan_row(&scan, image_get_pixel(expected, 0, y), image_get_pixel(actual, 0, y), y);
        reduce_tile_row(&scan, top);
    }
    scan.result.overall.pixel_count = width * height - scan.result.ignored_pixel_count;
    scan.result.overall.shift = compute_mean_shift(scan.totals, scan.result.overall.pixel_count);
    mem_free(scan.ignored_flags);
    mem_free(scan.ignored_column_counts);
    mem_free(scan.substituted_row);
    mem_free(scan.masked_row);
    mem_free(scan.channel_flags);
    mem_free(scan.outliers);
    mem_free(scan.column_counts);
    mem_free(scan.sums);
    mem_free(scan.inlier_sums);
    return scan.result;
}

void compare_add_region(image_comparison *comparison, const image_buffer *expected, const image_buffer *actual,
                        const compare_options *options, const char *name, const image_buffer *layer,
                        region_predicate contains) {
    region_statistics region = {.name = name};
    int64_t sums[4] = {};
    uint8_t *ignored_flags = MEM_NEW(uint8_t, expected->width);
    for (int y = 0; y < expected->height; y++) {
        pixel_rect_list_rasterize_row(options->ignored_rects, y, expected->width, ignored_flags);
        for (int x = 0; x < expected->width; x++) {
            if (ignored_flags[x] || !contains(image_get_pixel(layer, x, y))) continue;
            const uint8_t *expected_pixel = image_get_pixel(expected, x, y),
                          *actual_pixel = image_get_pixel(actual, x, y);
            region.pixel_count++;
            if (are_both_transparent(expected_pixel, actual_pixel)) continue;
            region.outlier_count += compute_pixel_difference(expected_pixel, actual_pixel) > options->threshold;
            for (int channel = 0; channel < 4; channel++)
                sums[channel] += actual_pixel[channel] - expected_pixel[channel];
        }
    }
    mem_free(ignored_flags);
    if (region.pixel_count < MAX(TILE_AREA, comparison->overall.pixel_count / 100)) return;
    region.shift = compute_mean_shift(sums, region.pixel_count);
    comparison->regions[comparison->region_count++] = region;
}

int mean_shift_get_max_channel(mean_shift shift) {
    int max_channel = 0;
    for (int channel = 1; channel < 4; channel++)
        if (fabs(shift.rgba[channel]) > fabs(shift.rgba[max_channel])) max_channel = channel;
    return max_channel;
}

double mean_shift_get_magnitude(mean_shift shift) {
    return fabs(shift.rgba[mean_shift_get_max_channel(shift)]);
}

bool compare_has_many_outliers(const image_comparison *comparison, const compare_options *options) {
    return comparison->overall.outlier_count > options->max_outliers * comparison->overall.pixel_count;
}

bool compare_has_cluster(const image_comparison *comparison, const compare_options *options) {
    return comparison->max_window_outliers > options->max_window_outliers;
}

bool compare_has_region_shift(const region_statistics *region, const compare_options *options) {
    return mean_shift_get_magnitude(region->shift) > options->max_mean_shift;
}

bool compare_passes(const image_comparison *comparison, const compare_options *options) {
    for (int i = 0; i < comparison->region_count; i++)
        if (compare_has_region_shift(&comparison->regions[i], options)) return false;
    /* The limit is doubled because a tile may have a uniform color that another renderer rounds differently. */
    const double max_tile_shift = 2 * options->max_mean_shift;
    return !compare_has_region_shift(&comparison->overall, options) &&
           !compare_has_many_outliers(comparison, options) && !compare_has_cluster(comparison, options) &&
           mean_shift_get_magnitude(comparison->tile_shift) <= max_tile_shift;
}
