/* Reads and compares the RGB channels of pixels. */
#include "tests/support/image_inspection.h"

#include "tests/support/assertions.h"

#include <stdlib.h>

int image_count_differences(const image_buffer *first, const image_buffer *second, int threshold) {
    assert_true(first->width == second->width && first->height == second->height);
    int count = 0;
    for (int y = 0; y < first->height; y++) {
        for (int x = 0; x < first->width; x++) {
            const uint8_t *a = image_get_pixel(first, x, y), *b = image_get_pixel(second, x, y);
            count += abs(a[0] - b[0]) > threshold || abs(a[1] - b[1]) > threshold || abs(a[2] - b[2]) > threshold;
        }
    }
    return count;
}

uint32_t image_get_color(const image_buffer *image, int x, int y) {
    const uint8_t *pixel = image_get_pixel(image, x, y);
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}
