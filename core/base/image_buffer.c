#include "core/base/image_buffer.h"

#include "core/base/memory.h"

image_buffer image_create(int width, int height, int channels) {
    return (image_buffer){width, height, channels, mem_alloc((size_t)width * (size_t)height, (size_t)channels)};
}

void image_free(image_buffer *image) {
    mem_free(image->pixels);
    *image = (image_buffer){};
}
