/* Parameters of glibc's allocator. See mallopt(3). */
#pragma once

#include <malloc.h>
#include <sys/resource.h>

/* Each frame frees and reallocates megabytes. Returning them to the kernel in between costs 10% of the frame time. */
static inline void malloc_config_retain_freed_memory(void) {
    constexpr int MMAP_THRESHOLD_BYTES = 32 << 20;
    constexpr int TRIM_THRESHOLD_BYTES = 256 << 20;
    mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES);
    mallopt(M_TRIM_THRESHOLD, TRIM_THRESHOLD_BYTES);
}

/* The arena of each thread reserves 64 MiB of address space if that is available. Under RLIMIT_AS, those reservations
 * would make a later allocation fail, even though the command succeeds under a lower limit. */
static inline void malloc_config_limit_arenas(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
}
