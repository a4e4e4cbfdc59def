/* The difference between two RGBA pixels. */
#pragma once

#include "core/math/scalar.h"

#include <stdint.h>

constexpr int ALPHA_CHANNEL = 3;

static inline uint8_t compute_channel_difference(uint8_t expected, uint8_t actual) {
    return (uint8_t)(MAX(expected, actual) - MIN(expected, actual));
}

static inline int compute_pixel_difference(const uint8_t *expected, const uint8_t *actual) {
    int max_difference = 0;
    for (int channel = 0; channel < 4; channel++)
        max_difference = MAX(max_difference, compute_channel_difference(expected[channel], actual[channel]));
    return max_difference;
}

static inline bool are_both_transparent(const uint8_t *expected_pixel, const uint8_t *actual_pixel) {
    return (expected_pixel[ALPHA_CHANNEL] | actual_pixel[ALPHA_CHANNEL]) == 0;
}
