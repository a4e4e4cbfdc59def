/* Counter-based random numbers for the sites, the debris and the particles of a breakable object. */
#pragma once

#include "core/base/hash.h"

/* The uses of an object's seed. Goldens depend on these values. */
typedef enum {
    STREAM_SITES = 1,
    STREAM_DEBRIS = 2,
    STREAM_SPARKS = 3,
    STREAM_DUST = 16,
    STREAM_SPOKES = 17
} fracture_stream;

/* Returns the key of the random sequence of site, piece or spark `index`. */
static inline uint64_t random_stream_make_key(uint64_t seed, fracture_stream stream, int index) {
    return hash_add(hash_add(seed, stream), (uint64_t)index);
}

/* Returns number `index` of the sequence `key`, uniform in [`min`, `max`). */
static inline double random_stream_get_uniform(uint64_t key, uint64_t index, double min, double max) {
    return min + (max - min) * hash_get_random_unit(key, index);
}
