/* Checked allocation, and arenas as linked lists of blocks. */
#include "core/base/memory.h"

#include "core/base/numeric.h"

#include <limits.h>
#include <stdckdint.h>
#include <string.h>
#include <sys/mman.h>

struct mem_block {
    mem_block *next;
    max_align_t data[];
};

static mem_allocator custom_allocator; /* Zeroed while the C library's allocator is in use. */
static void (*failure_handler)(void);

void mem_set_allocator(const mem_allocator *allocator) {
    custom_allocator = allocator ? *allocator : (mem_allocator){};
}

void mem_set_failure_handler(void (*handler)(void)) {
    failure_handler = handler;
}

void mem_fail(void) {
    if (failure_handler) failure_handler();
    abort();
}

bool mem_is_low(void) {
    constexpr size_t PROBE_SIZE = 256 << 20; /* More than Mesa and LLVM map when they are loaded. */
    void *probe = mmap(nullptr, PROBE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (probe == MAP_FAILED) return true;
    munmap(probe, PROBE_SIZE);
    return false;
}

static void *check_allocation(void *block) {
    if (!block) mem_fail();
    return block;
}

/* Returns the size in bytes of `count` elements, and at least 1. */
static size_t compute_block_size(size_t count, size_t size) {
    size_t block_size;
    if (ckd_mul(&block_size, count, size)) mem_fail();
    return block_size ? block_size : 1;
}

void *mem_alloc(size_t count, size_t size) {
    const size_t block_size = compute_block_size(count, size);
    if (!custom_allocator.allocate) return check_allocation(calloc(1, block_size));
    return memset(mem_realloc(nullptr, count, size), 0, block_size);
}

void *mem_alloc_huge_pages(size_t size) {
    constexpr size_t HUGE_PAGE_SIZE = 2 << 20;
    if (custom_allocator.allocate || size <= HUGE_PAGE_SIZE) return mem_realloc(nullptr, size, 1);
    const size_t block_size = compute_block_size((size - 1) / HUGE_PAGE_SIZE + 1, HUGE_PAGE_SIZE);
    void *block = check_allocation(aligned_alloc(HUGE_PAGE_SIZE, block_size));
    madvise(block, block_size, MADV_HUGEPAGE);
    return block;
}

void *mem_realloc(void *items, size_t count, size_t size) {
    const size_t block_size = compute_block_size(count, size);
    if (!custom_allocator.allocate) return check_allocation(realloc(items, block_size));
    if (!items) return check_allocation(custom_allocator.allocate(block_size, custom_allocator.context));
    return check_allocation(custom_allocator.reallocate(items, block_size, custom_allocator.context));
}

void *mem_copy(const void *items, size_t count, size_t size) {
    return items ? memcpy(mem_realloc(nullptr, count, size), items, count * size) : nullptr;
}

void *mem_copy_sparse(const void *items, size_t count, size_t size) {
    constexpr size_t CHUNK_SIZE = 4096;
    if (!items) return nullptr;
    char *copy = mem_alloc(count, size);
    for (size_t offset = 0; offset < count * size; offset += CHUNK_SIZE) {
        const char *chunk = (const char *)items + offset;
        const size_t chunk_size = MIN(CHUNK_SIZE, count * size - offset);
        const bool is_zero = chunk[0] == 0 && memcmp(chunk, chunk + 1, chunk_size - 1) == 0;
        if (!is_zero) memcpy(copy + offset, chunk, chunk_size);
    }
    return copy;
}

char *mem_copy_string(const char *text) {
    return mem_copy(text, strlen(text) + 1, 1);
}

void mem_free(void *block) {
    if (!custom_allocator.allocate)
        free(block);
    else if (block)
        custom_allocator.deallocate(block, custom_allocator.context);
}

void *mem_grow(void *items, int *capacity, int min_capacity, size_t size) {
    *capacity = min_capacity < INT_MAX / 4 ? 2 * min_capacity : min_capacity;
    return mem_realloc(items, (size_t)*capacity, size);
}

void mem_sort(void *items, int count, size_t size, int (*compare)(const void *, const void *)) {
    if (count > 1) qsort(items, (size_t)count, size, compare);
}

void *arena_alloc(mem_arena *arena, size_t count, size_t size) {
    size_t block_size;
    if (ckd_add(&block_size, sizeof(mem_block), compute_block_size(count, size))) mem_fail();
    mem_block *block = mem_alloc(1, block_size);
    block->next = arena->head;
    arena->head = block;
    return block->data;
}

void *arena_copy(mem_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = arena_alloc(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_copy_string(mem_arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text) + 1, 1);
}

void arena_free(mem_arena *arena) {
    while (arena->head) {
        mem_block *next = arena->head->next;
        mem_free(arena->head);
        arena->head = next;
    }
}
