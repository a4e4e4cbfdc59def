/* The decoded textures of the process's latest load, keyed by their encoded contents, for the next load to reuse. */
#pragma once

#include "core/import/image/image_decode.h"

/* An image_decoder. */
[[nodiscard]] bool texture_cache_decode_image(const char *name, const void *bytes, size_t size,
                                              long decoded_pixel_count, image_buffer *out, error_info *error);
/* Frees the textures that have not been requested since the previous call. */
void texture_cache_evict_unused_entries(void);
