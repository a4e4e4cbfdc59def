/* An 8-bit image in memory. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Channels are interleaved, and rows run from top to bottom without padding. */
typedef struct {
    int width, height, channels;
    uint8_t *pixels;
} image_buffer;

/* Returns an image whose pixels are zero. */
image_buffer image_create(int width, int height, int channels);
void image_free(image_buffer *image);

static inline uint8_t *image_get_pixel(const image_buffer *image, int x, int y) {
    return image->pixels + ((size_t)y * (size_t)image->width + (size_t)x) * (size_t)image->channels;
}
