/* A binary min-heap in a caller's array. The functions are inlined, so that the element size and the comparison are
 * resolved at compile time. */
#pragma once

#include <stddef.h>
#include <string.h>

typedef struct {
    size_t item_size;
    bool (*is_less)(const void *context, const void *first, const void *second);
    const void *context;
} heap_order;

[[gnu::always_inline]] static inline void *heap_get_item(void *items, int index, heap_order order) {
    return (char *)items + (size_t)index * order.item_size;
}

/* Inserts `*item` at the vacant leaf `index`, and sifts it up. `item` must not be an element at or before `index`. */
[[gnu::always_inline]] static inline void heap_insert_item(void *items, int index, const void *item, heap_order order) {
    while (index > 0) {
        const int parent = (index - 1) / 2;
        if (!order.is_less(order.context, item, heap_get_item(items, parent, order))) break;
        memcpy(heap_get_item(items, index, order), heap_get_item(items, parent, order), order.item_size);
        index = parent;
    }
    memcpy(heap_get_item(items, index, order), item, order.item_size);
}

/* Removes element 0 and decrements `*count`, which must be positive. Returns the number of levels descended. This is
 * Floyd's bottom-up deletion: the vacancy sinks to a leaf, where the last element is reinserted. */
[[gnu::always_inline]] static inline int heap_remove_min(void *items, int *count, heap_order order) {
    const int last = *count - 1;
    *count = last;
    if (last == 0) return 0;
    int index = 0, level_count = 0;
    for (int child = 1; child < last; child = 2 * index + 1) {
        child += child + 1 < last && order.is_less(order.context, heap_get_item(items, child + 1, order),
                                                   heap_get_item(items, child, order));
        memcpy(heap_get_item(items, index, order), heap_get_item(items, child, order), order.item_size);
        index = child;
        level_count++;
    }
    heap_insert_item(items, index, heap_get_item(items, last, order), order);
    return level_count;
}
