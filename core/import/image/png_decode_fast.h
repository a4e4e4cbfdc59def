/* A fast decoder for non-interlaced 8-bit RGB and RGBA PNGs, which inflates with ISA-L. */
#pragma once

#include "core/base/image_buffer.h"

static inline uint32_t png_read_be32(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* Returns false, with nothing to free, for any other PNG format and for any error. png_decode handles those. */
[[nodiscard]] bool png_decode_fast(const uint8_t *bytes, size_t size, image_buffer *out);
