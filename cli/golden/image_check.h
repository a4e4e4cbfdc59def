/* Compares two images against limits, and records the result in a check_result. */
#pragma once

#include "cli/golden/image_file.h"

/* Sets `result->comparison`. If the sizes differ, adds a failure that names `expected_path` and returns false. */
bool image_check_compare_images(check_result *result, const char *expected_path, const image_buffer *expected,
                                const image_buffer *actual, const compare_options *options);
/* Describes `result->comparison` in the message, and adds a failure if it exceeds a limit of `options`. */
void image_check_apply_limits(check_result *result, const compare_options *options);

void image_check_store_file(check_result *result, image_role role, const image_file *file, blob_store store,
                            error_info *error);
void image_check_store_image(check_result *result, image_role role, const image_buffer *image, blob_store store,
                             error_info *error);
/* Stores nothing unless the two images have been compared. */
void image_check_store_difference(check_result *result, const image_buffer *expected, const image_buffer *actual,
                                  const compare_options *options, blob_store store, error_info *error);
