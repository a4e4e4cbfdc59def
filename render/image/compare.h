/* Image comparison that tolerates the noise between renderers: small channel differences and isolated outliers on
 * edges. It detects a high outlier count, a cluster of outliers, and a shift in the mean of a tile or region. */
#pragma once

#include "core/base/compare_limits.h"
#include "core/base/image_buffer.h"
#include "core/base/rule_macros.h"
#include "core/math/pixel_rect_list.h"

static constexpr int COMPARE_WINDOW_SIZE = 16;
static constexpr int COMPARE_TILE_SIZE = 32;
static constexpr int COMPARE_MAX_REGIONS = 16;

typedef struct {
    COMPARE_LIMITS(RULE_MEMBER, )
    pixel_rect_list ignored_rects; /* Their pixels count in no statistic. They must not cover the complete image. */
} compare_options;
#define COMPARE_DEFAULT_OPTIONS ((compare_options){COMPARE_LIMITS(RULE_DEFAULT, )})
/* Copies the options from a scenario's `golden` section, which still owns the rectangles. */
#define COMPARE_OPTIONS_FROM_SPEC(section) \
    ((compare_options){COMPARE_LIMITS(RULE_COPY_MEMBER, section).ignored_rects = (section).ignore})

/* The mean of actual minus expected for each channel, in 8-bit levels. */
typedef struct {
    double rgba[4];
} mean_shift;

typedef struct {
    int x, y;
} pixel_position;

typedef struct {
    const char *name;
    int pixel_count, outlier_count; /* Neither includes ignored pixels. */
    mean_shift shift;
} region_statistics;

typedef struct {
    int ignored_pixel_count;      /* Pixels within `ignored_rects`. */
    int changed_pixel_count;      /* Pixels with any difference. */
    int max_difference;           /* In 8-bit levels, over all channels and pixels. */
    int max_window_outliers;      /* The maximum outlier count of any sliding window. */
    pixel_position window_center; /* The center of that window. */
    mean_shift tile_shift;        /* The largest shift of any tile, excluding outliers. */
    pixel_position tile_center;   /* The center of that tile. */
    region_statistics overall;
    region_statistics regions[COMPARE_MAX_REGIONS];
    int region_count;
} image_comparison;

/* Returns true if a pixel of a layer, such as the fog layer, belongs to a region. */
typedef bool (*region_predicate)(const uint8_t *layer_pixel);

/* `expected` and `actual` are RGBA images of the same size. The time is linear in the pixel count.
 * Two pixels with alpha 0 are equal, whatever their color. */
image_comparison compare_images(const image_buffer *expected, const image_buffer *actual,
                                const compare_options *options);
/* Adds the statistics of the pixels of `layer` that satisfy `contains`, unless they are too few for a stable mean.
 * `name` must outlive `comparison`. */
void compare_add_region(image_comparison *comparison, const image_buffer *expected, const image_buffer *actual,
                        const compare_options *options, const char *name, const image_buffer *layer,
                        region_predicate contains);

/* Return the index and the absolute value of the channel with the largest shift. */
int mean_shift_get_max_channel(mean_shift shift);
double mean_shift_get_magnitude(mean_shift shift);

bool compare_has_many_outliers(const image_comparison *comparison, const compare_options *options);
bool compare_has_cluster(const image_comparison *comparison, const compare_options *options);
bool compare_has_region_shift(const region_statistics *region, const compare_options *options);
bool compare_passes(const image_comparison *comparison, const compare_options *options);
