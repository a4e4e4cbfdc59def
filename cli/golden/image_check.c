/* Turns the statistics of an image comparison into a check result and its message. */
#include "cli/golden/image_check.h"

#include "render/image/difference_image.h"
#include "render/image/pixel_difference.h"
#include "render/image/png_encode.h"

#include <math.h>
#include <stdlib.h>

bool image_check_compare_images(check_result *result, const char *expected_path, const image_buffer *expected,
                                const image_buffer *actual, const compare_options *options) {
    if (expected->width != actual->width || expected->height != actual->height) {
        check_result_add_failure(result, FAILURE_SIZE, "wrong size: %s is %dx%d, and the new image is %dx%d",
                                 expected_path, expected->width, expected->height, actual->width, actual->height);
        return false;
    }
    result->comparison = compare_images(expected, actual, options);
    return true;
}

/* Returns text such as "6 levels darker". */
static string_buffer describe_shift(mean_shift shift) {
    static const char *const increase_names[] = {"redder", "greener", "bluer", "more opaque"};
    static const char *const decrease_names[] = {"less red", "less green", "less blue", "more transparent"};
    /* Above this ratio of the RGB sum to the largest channel, a shift is described as one of brightness. */
    constexpr double MIN_BRIGHTNESS_RATIO = 1.4;
    const int channel = mean_shift_get_max_channel(shift);
    const double max_shift = shift.rgba[channel];
    const double rgb_ratio = (shift.rgba[0] + shift.rgba[1] + shift.rgba[2]) / max_shift;
    const char *direction = max_shift > 0 ? increase_names[channel] : decrease_names[channel];
    if (channel != ALPHA_CHANNEL && rgb_ratio > MIN_BRIGHTNESS_RATIO) direction = max_shift > 0 ? "brighter" : "darker";
    const double levels = fabs(max_shift);
    const int significant_digits = levels < 99 ? 2 : 3; /* With two, %g prints 100 with an exponent. */
    const bool prints_as_one = fabs(levels - 1) < 0.005;
    return string_buffer_format("%.*g level%s %s", significant_digits, levels, prints_as_one ? "" : "s", direction);
}

static string_buffer describe_outliers(const image_comparison *comparison, const compare_options *options) {
    string_buffer message = string_buffer_format(
        "%s (%.3g%%) off by more than %g levels and up to %d, densest near x %d, y %d",
        string_buffer_format_count(comparison->overall.outlier_count, "pixel").text,
        100.0 * comparison->overall.outlier_count / comparison->overall.pixel_count, options->threshold,
        comparison->max_difference, comparison->window_center.x, comparison->window_center.y);
    const region_statistics *worst_region = comparison->regions;
    for (int i = 1; i < comparison->region_count; i++)
        if (comparison->regions[i].outlier_count > worst_region->outlier_count) worst_region = &comparison->regions[i];
    if (2 * worst_region->outlier_count > comparison->overall.outlier_count)
        string_buffer_append(&message, ", ", "mostly in the %s area", worst_region->name);
    return message;
}

static string_buffer describe_change(const image_comparison *comparison, const compare_options *options) {
    string_buffer message = {};
    for (const region_statistics *region = comparison->regions; region < comparison->regions + comparison->region_count;
         region++)
        if (compare_has_region_shift(region, options))
            string_buffer_append(&message, "; ", "%s area %s", region->name, describe_shift(region->shift).text);
    if (!*message.text && compare_has_region_shift(&comparison->overall, options))
        message =
            string_buffer_format("%s %s", comparison->overall.name, describe_shift(comparison->overall.shift).text);
    if (compare_has_many_outliers(comparison, options) || compare_has_cluster(comparison, options))
        string_buffer_append(&message, "; ", "%s", describe_outliers(comparison, options).text);
    if (*message.text) return message;
    return string_buffer_format("the area around x %d, y %d is %s", comparison->tile_center.x,
                                comparison->tile_center.y, describe_shift(comparison->tile_shift).text);
}

void image_check_apply_limits(check_result *result, const compare_options *options) {
    const image_comparison *comparison = &result->comparison;
    if (!compare_passes(comparison, options)) {
        check_result_add_failure(result, FAILURE_DRAWING, "%s", describe_change(comparison, options).text);
    } else if (comparison->changed_pixel_count) {
        string_buffer_append(&result->message, "; ", "the image is within the limits (%s, %s)",
                             string_buffer_format_count(comparison->changed_pixel_count, "changed pixel").text,
                             string_buffer_format_count(comparison->overall.outlier_count, "outlier").text);
    } else {
        string_buffer_append(&result->message, "; ", "the image is identical");
    }
    if (comparison->ignored_pixel_count == 0) return;
    const double total_count = comparison->overall.pixel_count + comparison->ignored_pixel_count;
    string_buffer_append(&result->message, ", ", "ignoring %s (%.3g%% of the image)",
                         string_buffer_format_count(comparison->ignored_pixel_count, "pixel").text,
                         100.0 * comparison->ignored_pixel_count / total_count);
}

void image_check_store_file(check_result *result, image_role role, const image_file *file, blob_store store,
                            error_info *error) {
    if (!file->reason)
        result->images[role] = blob_store_put_bytes(store, file->contents.bytes, file->contents.size, error);
}

void image_check_store_image(check_result *result, image_role role, const image_buffer *image, blob_store store,
                             error_info *error) {
    const png_buffer png = png_encode(image);
    result->images[role] = blob_store_put_bytes(store, png.bytes, png.size, error);
    free(png.bytes);
}

void image_check_store_difference(check_result *result, const image_buffer *expected, const image_buffer *actual,
                                  const compare_options *options, blob_store store, error_info *error) {
    if (!result->comparison.overall.pixel_count) return;
    image_buffer difference = difference_image_draw(expected, actual, options);
    image_check_store_image(result, IMAGE_ROLE_DIFFERENCE, &difference, store, error);
    image_free(&difference);
}
