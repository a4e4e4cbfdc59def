/* State hashes and counter-based random numbers. Goldens depend on every constant. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Folds a value into a hash, with SplitMix64's finaliser. */
static inline uint64_t hash_add(uint64_t hash, uint64_t value) {
    uint64_t x = hash * UINT64_C(0xd1342543de82ef95) + value + UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

static inline uint64_t hash_add_number(uint64_t hash, double value) {
    const union {
        double number;
        uint64_t bits;
    } converter = {.number = value + 0.0}; /* -0 becomes 0. */
    return hash_add(hash, converter.bits);
}

static inline uint64_t hash_add_numbers(uint64_t hash, const double *values, int count) {
    for (int i = 0; i < count; i++) hash = hash_add_number(hash, values[i]);
    return hash;
}

static inline uint64_t hash_add_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t offset = 0; offset < size; offset += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + offset, size - offset < sizeof word ? size - offset : sizeof word);
        hash = hash_add(hash, word);
    }
    return hash_add(hash, size);
}

static inline uint64_t hash_add_string(uint64_t hash, const char *text) {
    return hash_add_bytes(hash, text, strlen(text));
}

/* Returns the uniform random number in [0, 1) at `index` of the sequence that `key` selects. */
static inline double hash_get_random_unit(uint64_t key, uint64_t index) {
    return (double)(hash_add(key, index) >> 11) * 0x1p-53;
}
