/* Decodes PNG and JPEG textures, selected by file signature, within size limits. */
#pragma once

#include "core/base/error.h"
#include "core/base/image_buffer.h"

/* A replacement for image_decode that gives the same results. */
typedef bool (*image_decoder)(const char *name, const void *bytes, size_t size, long decoded_pixel_count,
                              image_buffer *out, error_info *error);

/* Decodes `bytes` to RGBA. `name` prefixes errors. `decoded_pixel_count` is the total of earlier images, which
 * counts toward the shared limit. */
[[nodiscard]] bool image_decode(const char *name, const void *bytes, size_t size, long decoded_pixel_count,
                                image_buffer *out, error_info *error);
