/* 128-bit vectors for the cells of grid fog, which every supported CPU has. Each lane computes what scalar code would.
 */
#pragma once

#include <math.h>
#include <stdint.h>

constexpr int FOG_LANE_COUNT = 4;

typedef float float_lanes [[gnu::vector_size(16)]];
typedef int32_t int_lanes [[gnu::vector_size(16)]]; /* As a mask, each lane is 0 or -1. */
typedef double double_pair [[gnu::vector_size(16)]];

static inline float_lanes lanes_select(int_lanes mask, float_lanes if_set, float_lanes if_clear) {
    return (float_lanes)((mask & (int_lanes)if_set) | (~mask & (int_lanes)if_clear));
}

static inline float_lanes lanes_apply_mask(int_lanes mask, float_lanes values) {
    return (float_lanes)(mask & (int_lanes)values);
}

static inline float_lanes lanes_compute_max(float_lanes first, float_lanes second) {
    return lanes_select(first > second, first, second);
}

static inline float_lanes lanes_limit_to_one(float_lanes values) {
    return lanes_select(values > 1, (float_lanes){1, 1, 1, 1}, values);
}

/* Returns bit i in lane i of the vector that has the lanes from `FOG_LANE_COUNT * vector_index`. */
static inline int_lanes lanes_get_bits(int vector_index) {
    return (int_lanes){1, 2, 4, 8} << FOG_LANE_COUNT * vector_index;
}

static inline int32_t lanes_compute_sum(int_lanes values) {
    const int_lanes pairs = values + __builtin_shufflevector(values, values, 2, 3, 0, 1);
    return (pairs + __builtin_shufflevector(pairs, pairs, 1, 0, 3, 2))[0];
}

static inline double_pair lanes_compute_sqrt(double_pair values) {
    return (double_pair){sqrt(values[0]), sqrt(values[1])};
}

static inline float_lanes lanes_narrow(double_pair low, double_pair high) {
    return __builtin_convertvector(__builtin_shufflevector(low, high, 0, 1, 2, 3), float_lanes);
}
