/* Allocates the arrays that have an element for each pixel. Huge pages avoid most of their page faults. */
#pragma once

#include "core/base/memory.h"

/* As VEC_RESERVE, but the elements are unspecified after `vec` grows. */
#define PIXEL_VEC_RESERVE(vec, min_capacity) \
    ((vec).items = pixel_storage_reserve((vec).items, &(vec).capacity, min_capacity, sizeof *(vec).items))

[[nodiscard]] static inline void *pixel_storage_reserve(void *items, int *capacity, int min_capacity, size_t size) {
    if (min_capacity <= *capacity) return items;
    mem_free(items);
    *capacity = min_capacity;
    return mem_alloc_huge_pages((size_t)min_capacity * size);
}
