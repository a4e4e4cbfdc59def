/* Averages the passes of an image. It sums the squares of their bytes, which are nearly linear light, as integers, so
 * the result does not depend on their order. */
#pragma once

#include "core/base/image_buffer.h"
#include "core/base/memory.h"

/* Zero-initialize it. */
typedef struct {
    VEC(uint32_t) sums; /* Four for each pixel. */
    int pass_count;
} accumulation_buffer;

void accumulation_buffer_begin(accumulation_buffer *buffer, int pixel_count);
/* Adds RGBA `pixels`. Several threads may call it at once. */
void accumulation_buffer_add(accumulation_buffer *buffer, const uint32_t *pixels);
void accumulation_buffer_resolve(const accumulation_buffer *buffer, const image_buffer *rgba_output);
void accumulation_buffer_free(accumulation_buffer *buffer);
