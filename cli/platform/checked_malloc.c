/* Interposes glibc's allocation functions, so that a failure in any library (cJSON, stb, stdio, Draco, Mesa) reaches
 * mem_fail. Most of them would otherwise crash, report a valid file as corrupt, or drop part of their output.
 * AddressSanitizer has its own allocator, which reports failures itself. */
#include "core/base/memory.h"

#include <errno.h>
#include <malloc.h>

#if !__has_feature(address_sanitizer)

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
 */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

static void *check_allocation(void *block) {
    if (!block) mem_fail();
    return block;
}

/* Interposed too, so that a preloaded allocator never receives one of glibc's blocks. */
void free(void *block) {
    __libc_free(block);
}

void *malloc(size_t size) {
    return check_allocation(__libc_malloc(size));
}

void *calloc(size_t count, size_t size) {
    return check_allocation(__libc_calloc(count, size));
}

void *realloc(void *block, size_t size) {
    void *resized = __libc_realloc(block, size);
    return size == 0 ? resized : check_allocation(resized); /* A size of 0 frees the block, and returns null. */
}

void *aligned_alloc(size_t alignment, size_t size) {
    return check_allocation(__libc_memalign(alignment, size));
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    const bool is_power_of_two = (alignment & (alignment - 1)) == 0;
    if (alignment < sizeof(void *) || !is_power_of_two) return EINVAL;
    *block = check_allocation(__libc_memalign(alignment, size));
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
 */

#endif
