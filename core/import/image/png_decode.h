/* Decodes any PNG: through the fast path where it applies, and otherwise through libspng. */
#pragma once

#include "core/base/image_buffer.h"

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
constexpr int PNG_SIGNATURE_SIZE = 8;
constexpr int PNG_MAX_DIMENSION = 8192;

/* Decodes `bytes` to RGBA with straight alpha. Gamma is ignored, and 16-bit samples keep their high byte. Returns
 * nullptr on success, and otherwise a static error message. */
[[nodiscard]] const char *png_decode(const void *bytes, size_t size, image_buffer *out);
