/* Allocation of public handles. They are counted, so that the allocator cannot change while one exists. */
#pragma once

#include <stddef.h>

/* Returns `size` zeroed bytes. */
[[nodiscard, gnu::returns_nonnull]] void *api_allocate_handle(size_t size);
void api_free_handle(void *handle);
int api_count_handles(void);
