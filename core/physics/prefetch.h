/* Software prefetching. */
#pragma once

#include <stdint.h>

constexpr uintptr_t CACHE_LINE_SIZE = 64;
/* The number of iterations by which a loop prefetches ahead. */
constexpr int PREFETCH_DISTANCE = 4;

/* `start` may be null, and `size`, which must be a constant, may exceed its object. */
[[gnu::always_inline]] static inline void prefetch_bytes(const void *start, uintptr_t size) {
#pragma GCC unroll 16
    for (uintptr_t offset = 0; offset < size; offset += CACHE_LINE_SIZE)
        __builtin_prefetch((const void *)((uintptr_t)start + offset)); /* NOLINT(performance-no-int-to-ptr) */
    __builtin_prefetch((const void *)((uintptr_t)start + size - 1));   /* NOLINT(performance-no-int-to-ptr) */
}
