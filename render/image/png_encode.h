/* PNG encoding with stb_image_write, whose filter and deflate steps are replaced through its hooks. */
#pragma once

#include "core/base/image_buffer.h"

typedef struct {
    uint8_t *bytes; /* The caller frees it. */
    size_t size;
} png_buffer;

png_buffer png_encode(const image_buffer *image);
