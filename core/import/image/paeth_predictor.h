/* The Paeth predictor (PNG specification, section 9.4) in 8-bit SIMD lanes. */
#pragma once

#include <stdint.h>

typedef uint8_t byte_vector __attribute__((vector_size(16)));

static inline byte_vector byte_vector_select(byte_vector mask, byte_vector if_set, byte_vector if_clear) {
    return (mask & if_set) | (~mask & if_clear);
}

static inline byte_vector byte_vector_compute_min(byte_vector a, byte_vector b) {
    return byte_vector_select((byte_vector)(a < b), a, b);
}

static inline byte_vector byte_vector_compute_max(byte_vector a, byte_vector b) {
    return byte_vector_select((byte_vector)(a > b), a, b);
}

/* Returns the mask of `a` > `b`. The bias allows a signed comparison, the only kind in SSE2 and AVX2. */
static inline byte_vector byte_vector_compare_greater(byte_vector a, byte_vector b) {
    typedef int8_t signed_vector __attribute__((vector_size(sizeof(byte_vector))));
    return (byte_vector)((signed_vector)(a ^ 0x80) > (signed_vector)(b ^ 0x80));
}

/* The predictor is min(`left`, `up`) if `up_left` is in or above the top third of the interval between the two, their
 * max if it is in or below the bottom third, and otherwise `up_left`. No intermediate value exceeds 8 bits. */
static inline byte_vector paeth_predict_lanes(byte_vector left, byte_vector up, byte_vector up_left) {
    const byte_vector low = byte_vector_compute_min(left, up), high = byte_vector_compute_max(left, up);
    const byte_vector clamped = byte_vector_compute_min(byte_vector_compute_max(up_left, low), high);
    const byte_vector low_distance = clamped - low, high_distance = high - clamped;
    const byte_vector low_or_up_left =
        byte_vector_select(byte_vector_compare_greater(high_distance, low_distance >> 1), up_left, low);
    return byte_vector_select(byte_vector_compare_greater(low_distance, high_distance >> 1), low_or_up_left, high);
}
