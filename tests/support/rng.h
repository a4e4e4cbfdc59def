/* A counter-based pseudorandom number generator: each value is a hash of the seed and a counter. */
#pragma once

#include "core/base/hash.h"

typedef struct {
    uint64_t seed, counter;
} rng_state;

/* Returns a uniform value in [0, 1). */
static inline double rng_next_unit(rng_state *rng) {
    return hash_get_random_unit(rng->seed, rng->counter++);
}

/* Returns a uniform integer in [0, `bound`). */
static inline int rng_next_below(rng_state *rng, int bound) {
    return (int)(rng_next_unit(rng) * bound);
}
