/* Image downsampling with a box filter. */
#pragma once

#include "core/base/image_buffer.h"

/* Returns `rgb` resized to `width` by `height`, which must not exceed its size. The caller frees the result. */
[[nodiscard]] image_buffer downsample_image(const image_buffer *rgb, int width, int height);
