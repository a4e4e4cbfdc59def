/* Area-weighted averaging in integer arithmetic. */
#include "render/image/downsample.h"

#include "core/math/scalar.h"

/* Returns the overlap of an output pixel and an input pixel on one axis, in units of 1 / `output_size` input pixels. */
static int compute_overlap(int output_index, int input_index, int output_size, int input_size) {
    return MIN((output_index + 1) * input_size, (input_index + 1) * output_size) -
           MAX(output_index * input_size, input_index * output_size);
}

static void filter_pixel(const image_buffer *rgb, const image_buffer *output, int x, int y) {
    const int64_t area = (int64_t)rgb->width * rgb->height;
    int64_t sums[3] = {};
    for (int row = y * rgb->height / output->height; row * output->height < (y + 1) * rgb->height; row++) {
        for (int column = x * rgb->width / output->width; column * output->width < (x + 1) * rgb->width; column++) {
            const int64_t weight = compute_overlap(y, row, output->height, rgb->height) *
                                   compute_overlap(x, column, output->width, rgb->width);
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += weight * image_get_pixel(rgb, column, row)[channel];
        }
    }
    for (int channel = 0; channel < 3; channel++)
        image_get_pixel(output, x, y)[channel] = (uint8_t)((sums[channel] + area / 2) / area);
}

image_buffer downsample_image(const image_buffer *rgb, int width, int height) {
    const image_buffer output = image_create(width, height, 3);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) filter_pixel(rgb, &output, x, y);
    return output;
}
