/* Measurements of images, for assertions. */
#pragma once

#include "core/base/image_buffer.h"

/* Counts the pixels in which an RGB channel differs by more than `threshold`. The images have the same size. */
int image_count_differences(const image_buffer *first, const image_buffer *second, int threshold);
/* Returns the pixel as 0xrrggbb. */
uint32_t image_get_color(const image_buffer *image, int x, int y);
