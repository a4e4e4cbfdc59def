/* The zlib stream of a PNG image. */
#pragma once

#include "core/base/image_buffer.h"

/* Returns the zlib stream of the filtered rows of `image`, and sets `size` to its size. The caller frees it. */
[[nodiscard]] uint8_t *png_compress_image(const image_buffer *image, size_t *size);
