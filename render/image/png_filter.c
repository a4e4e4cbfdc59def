/* PNG row filtering with the Paeth predictor (PNG specification, section 9.4), computed in 8-bit SIMD lanes. */
#include "render/image/png_filter.h"

#include "core/import/image/paeth_predictor.h"
#include "render/image/simd.h"

#include <string.h>

static constexpr uint8_t FILTER_SUB = 1;
static constexpr uint8_t FILTER_UP = 2;
static constexpr uint8_t FILTER_PAETH = 4;

static constexpr size_t LANE_COUNT = sizeof(byte_vector);

static inline byte_vector load_vector(const uint8_t *bytes) {
    byte_vector vector;
    memcpy(&vector, bytes, sizeof vector);
    return vector;
}

/* Filters LANE_COUNT bytes. It also reads the `channel_count` bytes before `row` and before `previous_row`. */
static inline void filter_vector(const uint8_t *row, const uint8_t *previous_row, size_t channel_count,
                                 uint8_t *output) {
    const byte_vector prediction = paeth_predict_lanes(load_vector(row - channel_count), load_vector(previous_row),
                                                       load_vector(previous_row - channel_count));
    const byte_vector residuals = load_vector(row) - prediction;
    memcpy(output, &residuals, sizeof residuals);
}

/* `size` is at least `channel_count` + LANE_COUNT. The last vector overlaps the one before it. */
SIMD_TARGET_CLONES static void filter_paeth(const uint8_t *row, const uint8_t *previous_row, size_t size,
                                            size_t channel_count, uint8_t *output) {
    for (size_t i = 0; i < channel_count; i++) output[i] = (uint8_t)(row[i] - previous_row[i]);
    const size_t last_offset = size - LANE_COUNT;
    for (size_t i = channel_count; i < last_offset; i += LANE_COUNT)
        filter_vector(row + i, previous_row + i, channel_count, output + i);
    filter_vector(row + last_offset, previous_row + last_offset, channel_count, output + last_offset);
}

static void filter_sub(const uint8_t *restrict row, size_t size, size_t channel_count, uint8_t *restrict output) {
    memcpy(output, row, channel_count);
    for (size_t i = channel_count; i < size; i++) output[i] = (uint8_t)(row[i] - row[i - channel_count]);
}

void png_filter_encode_row(const image_buffer *image, int y, uint8_t *output) {
    const size_t channel_count = (size_t)image->channels, size = png_filter_get_row_size(image) - 1;
    const uint8_t *row = image_get_pixel(image, 0, y);
    if (y > 0 && memcmp(row, row - size, size) == 0) {
        /* Paeth gives the same residuals, but Up is faster to decode. */
        output[0] = FILTER_UP;
        memset(output + 1, 0, size);
    } else if (y > 0 && size >= channel_count + LANE_COUNT) {
        output[0] = FILTER_PAETH;
        filter_paeth(row, row - size, size, channel_count, output + 1);
    } else {
        output[0] = FILTER_SUB;
        filter_sub(row, size, channel_count, output + 1);
    }
}
