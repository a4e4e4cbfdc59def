/* Renders a frame, compares it with its golden overall and by region, and stores the images of a failure. */
#include "cli/golden/golden_check.h"

#include "cli/golden/image_check.h"
#include "cli/golden/region_compare.h"
#include "cli/platform/system_info.h"
#include "render/image/rgb_packing.h"

#include <string.h>

static image_buffer convert_to_rgba(const image_buffer *rgb) {
    const image_buffer rgba = image_create(rgb->width, rgb->height, 4);
    for (int i = 0; i < rgb->width * rgb->height; i++) {
        memcpy(rgba.pixels + 4 * i, rgb->pixels + 3 * i, 3);
        rgba.pixels[4 * i + 3] = UINT8_MAX;
    }
    return rgba;
}

static void store_images(const golden_check_request *request, const image_file *golden, const image_buffer *actual,
                         const compare_options *options, check_result *result, error_info *error) {
    image_buffer rgb = image_create(actual->width, actual->height, 3);
    image_drop_alpha(actual, &rgb);
    image_check_store_image(result, IMAGE_ROLE_ACTUAL, &rgb, request->store, error);
    image_free(&rgb);
    if (request->mode != IMAGES_ALL_STORED) return;
    image_check_store_file(result, IMAGE_ROLE_EXPECTED, golden, request->store, error);
    image_check_store_difference(result, &golden->pixels, actual, options, request->store, error);
}

bool golden_check_run(frame_renderer *renderer, const golden_check_request *request, check_result *result,
                      error_info *error) {
    const double start_time = system_info_get_monotonic_time();
    const scenario_spec *spec = request->spec;
    const image_size size = spec->golden.size;
    const image_buffer *drawn =
        renderer_draw_frame(renderer, request->frame, LAYER_COLOR, size.width, size.height, error);
    if (!drawn) return false;

    const compare_options options = COMPARE_OPTIONS_FROM_SPEC(spec->golden);
    image_file golden = image_file_read(request->golden_path);
    image_buffer actual = convert_to_rgba(drawn);
    if (golden.reason) {
        check_result_add_failure(result, golden.reason, "%s", golden.error_message.text);
    } else if (image_check_compare_images(result, request->golden_path, &golden.pixels, &actual, &options)) {
        if (result->comparison.changed_pixel_count)
            region_compare_images(&result->comparison, renderer, request->frame, &golden.pixels, &actual, &options,
                                  error);
        image_check_apply_limits(result, &options);
    }
    const bool has_failed = result->reason || request->has_state_failure;
    /* Ignored pixels count here, so that an approved image is entirely that of its state. */
    if (has_failed && request->mode >= IMAGES_ACTUAL_STORED && !image_file_has_pixels(&golden, &actual))
        store_images(request, &golden, &actual, &options, result, error);
    image_free(&actual);
    image_file_free(&golden);
    result->seconds = system_info_get_monotonic_time() - start_time;
    return error_is_none(error);
}
