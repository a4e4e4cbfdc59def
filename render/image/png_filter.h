/* The row filters of PNG. */
#pragma once

#include "core/base/image_buffer.h"

/* Returns the size in bytes of a filtered row of `image`, including its filter type byte. */
static inline size_t png_filter_get_row_size(const image_buffer *image) {
    return 1 + (size_t)image->width * (size_t)image->channels;
}

/* Writes the filter type and the residuals of row `y` of `image` to `output`: png_filter_get_row_size() bytes. */
void png_filter_encode_row(const image_buffer *image, int y, uint8_t *output);
