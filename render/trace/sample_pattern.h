/* Sample patterns. They are the same in every frame, so nothing flickers. */
#pragma once

#include "core/math/vec3.h"

constexpr int MAX_PATTERN_SAMPLES = 128;
/* Pixels share the samples of a pattern in squares of this size, which a filter of the same size then averages. */
constexpr int INTERLEAVE_SIZE = 4;
constexpr int INTERLEAVE_AREA = INTERLEAVE_SIZE * INTERLEAVE_SIZE;

/* The x axis of a pattern is perpendicular to this in the world. No common surface faces along it, so that axis varies
 * smoothly. */
constexpr vec3s SAMPLE_TANGENT_POLE = {{0.31F, -0.87F, 0.383F}};

typedef struct {
    float x, y;     /* In the unit disc. */
    float z;        /* The height of the unit hemisphere above them, which gives a cosine distribution. */
    float fraction; /* A third dimension, from 0 to 1. */
} disc_sample;

/* Returns Vogel's spiral of `count` samples. `count` is from 1 to MAX_PATTERN_SAMPLES. */
const disc_sample *sample_pattern_get_disc(int count);

/* Returns the rank of (`x`, `y`) in Bayer's matrix of `size` x `size`. `size` is a power of two. */
static inline int sample_pattern_get_rank(int x, int y, int size) {
    int rank = 0;
    for (int bit = 1; bit < size; bit *= 2) rank = 4 * rank + 2 * (((x ^ y) & bit) != 0) + ((y & bit) != 0);
    return rank;
}
