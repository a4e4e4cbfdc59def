/* Compares two images by semantic region (visible, wet, sky, ...), so that a small change in one region is not averaged
 * away and can be named. */
#pragma once

#include "render/image/compare.h"
#include "render/renderer.h"

/* Adds the regions of `frame` to `comparison`. The layers that define them differ between
 * renderers, so they are drawn each time and never stored. */
bool region_compare_images(image_comparison *comparison, frame_renderer *renderer, const frame_data *frame,
                           const image_buffer *expected, const image_buffer *actual, const compare_options *options,
                           error_info *error);
