/* Checked allocation through a replaceable allocator, dynamic arrays and arenas. A failed allocation is not
 * recoverable: it calls the failure handler, and aborts by default. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Replacements for malloc, realloc and free. Blocks must be aligned for max_align_t. `size` is never 0, and `block` is
 * never null. */
typedef struct {
    void *(*allocate)(size_t size, void *context);
    void *(*reallocate)(void *block, size_t size, void *context);
    void (*deallocate)(void *block, void *context);
    void *context;
} mem_allocator;

/* Copies `allocator` into the process-wide setting; nullptr restores the C library's. Call it only while no block is
 * allocated and no other thread uses this module. */
void mem_set_allocator(const mem_allocator *allocator);
/* Sets the process-wide function that a failed allocation calls. It must not allocate or return. Set it before any
 * other thread starts. */
void mem_set_failure_handler(void (*handler)(void));
/* Calls the failure handler, or aborts if there is none. */
[[noreturn]] void mem_fail(void);
/* Returns true if the process cannot map another 256 MiB. It attributes the failure of a library that reports no cause,
 * and is async-signal-safe. */
bool mem_is_low(void);

/* Returns `count` zeroed elements of `size` bytes. The default allocator commits a large block's pages lazily. */
[[nodiscard, gnu::returns_nonnull]] void *mem_alloc(size_t count, size_t size);
#define MEM_NEW(type, count) ((type *)mem_alloc((size_t)(count), sizeof(type)))
/* Returns `size` uninitialized bytes that the caller is about to fill. The default allocator backs a large block with
 * transparent huge pages, which avoids most of the page faults. */
[[nodiscard, gnu::returns_nonnull]] void *mem_alloc_huge_pages(size_t size);
/* Resizes `items`, which may be null, to `count` elements. New elements are uninitialized. */
[[nodiscard, gnu::returns_nonnull]] void *mem_realloc(void *items, size_t count, size_t size);
/* Returns a new block with a copy of `count` elements, or nullptr if `items` is null. */
[[nodiscard]] void *mem_copy(const void *items, size_t count, size_t size);
#define MEM_COPY(items, count) ((typeof_unqual(*(items)) *)mem_copy(items, (size_t)(count), sizeof *(items)))
/* Copies an array that is mostly zero. Pages of zeros are not written, so they stay uncommitted. */
[[nodiscard]] void *mem_copy_sparse(const void *items, size_t count, size_t size);
#define MEM_COPY_SPARSE(items, count) \
    ((typeof_unqual(*(items)) *)mem_copy_sparse(items, (size_t)(count), sizeof *(items)))
[[nodiscard]] char *mem_copy_string(const char *text);
/* Frees a block from any function above. `block` may be null. */
void mem_free(void *block);

/* A dynamic array. A zeroed one is empty; release it with mem_free(vec.items). */
#define VEC(type) \
    struct { \
        type *items; \
        int count, capacity; \
    }
[[nodiscard, gnu::returns_nonnull]] void *mem_grow(void *items, int *capacity, int min_capacity, size_t size);
#define VEC_RESERVE(vec, min_capacity) \
    ((vec).items = (min_capacity) <= (vec).capacity \
                       ? (vec).items \
                       : mem_grow((vec).items, &(vec).capacity, min_capacity, sizeof *(vec).items))
/* Sets the count of `vec`. New elements are uninitialized. */
#define VEC_RESIZE(vec, new_count) (VEC_RESERVE(vec, new_count), (vec).count = (new_count))
/* Appends an element, and evaluates to its index. */
#define VEC_PUSH(vec, ...) (VEC_RESERVE(vec, (vec).count + 1), (vec).items[(vec).count] = (__VA_ARGS__), (vec).count++)
/* Evaluates to a copy of `vec` with its own storage. */
#define VEC_CLONE(vec) ((typeof(vec)){MEM_COPY((vec).items, (vec).count), (vec).count, (vec).count})

typedef VEC(int) index_list;

/* Calls qsort. `items` may be null if `count` is 0. */
void mem_sort(void *items, int count, size_t size, int (*compare)(const void *, const void *));
#define VEC_SORT(vec, compare) mem_sort((vec).items, (vec).count, sizeof *(vec).items, compare)
/* Evaluates to -1, 0 or 1, for comparison functions. */
#define THREE_WAY_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* An arena: a linked list of blocks that are freed together. A zeroed arena is empty. */
typedef struct mem_block mem_block;
typedef struct {
    mem_block *head;
} mem_arena;

[[gnu::returns_nonnull]] void *arena_alloc(mem_arena *arena, size_t count, size_t size);
[[gnu::returns_nonnull]] void *arena_copy(mem_arena *arena, const void *items, size_t count, size_t size);
[[gnu::returns_nonnull]] char *arena_copy_string(mem_arena *arena, const char *text);
void arena_free(mem_arena *arena);
#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, (size_t)(count), sizeof(type)))
#define ARENA_COPY_VEC(arena, vec) arena_copy(arena, (vec).items, (size_t)(vec).count, sizeof *(vec).items)
