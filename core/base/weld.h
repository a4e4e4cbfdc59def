/* Vertex welding: detection of exact duplicates. */
#pragma once

#include <stddef.h>

/* Returns, for each of `count` items `stride` bytes apart, the index of the first item whose leading `float_count`
 * floats are equal. The caller frees it with mem_free. */
[[nodiscard]] int *weld_find_duplicates(const void *items, int count, size_t stride, size_t float_count);
