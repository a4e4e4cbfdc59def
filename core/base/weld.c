/* Duplicate detection with a linear-probing hash table. */
#include "core/base/weld.h"

#include "core/base/hash.h"
#include "core/base/memory.h"

static const float *get_floats(const void *items, int index, size_t stride) {
    return (const float *)((const char *)items + (size_t)index * stride);
}

static bool are_equal(const float *first, const float *second, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (first[i] != second[i]) return false;
    return true;
}

int *weld_find_duplicates(const void *items, int count, size_t stride, size_t float_count) {
    size_t slot_count = 4;
    while (slot_count < (size_t)count * 3 / 2) slot_count *= 2;
    int *table = MEM_NEW(int, slot_count), *first_indices = MEM_NEW(int, count); /* A slot stores 1 + an index. */
    for (int i = 0; i < count; i++) {
        const float *values = get_floats(items, i, stride);
        uint64_t hash = 0;
        for (size_t j = 0; j < float_count; j++) hash = hash_add_number(hash, values[j]);
        size_t slot = hash & (slot_count - 1);
        while (table[slot] && !are_equal(get_floats(items, table[slot] - 1, stride), values, float_count))
            slot = (slot + 1) & (slot_count - 1);
        if (!table[slot]) table[slot] = i + 1;
        first_indices[i] = table[slot] - 1;
    }
    mem_free(table);
    return first_indices;
}
