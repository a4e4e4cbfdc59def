/* Draws where two images differ. */
#pragma once

#include "render/image/compare.h"

/* Returns an RGB image: `expected` in dark gray, with sub-threshold differences in blue and outliers from red to
 * yellow. A pixel that has alpha 0 in both images is black, and an ignored area has purple stripes. */
[[nodiscard]] image_buffer difference_image_draw(const image_buffer *expected, const image_buffer *actual,
                                                 const compare_options *options);
