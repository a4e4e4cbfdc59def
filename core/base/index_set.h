/* A sparse set of indices: constant-time insertion and removal, and iteration in proportion to the members. */
#pragma once

#include "core/base/memory.h"

typedef struct {
    int *members; /* The first `count` elements, in no particular order. */
    int *slots;   /* For each index, 1 + its offset in `members`; 0 if it is not a member. */
    int count, capacity;
} index_set;

/* Returns an empty set for indices from 0 to `capacity` - 1. */
static inline index_set index_set_create(int capacity) {
    return (index_set){MEM_NEW(int, capacity), MEM_NEW(int, capacity), 0, capacity};
}

static inline index_set index_set_clone(const index_set *set) {
    return (index_set){MEM_COPY(set->members, set->capacity), MEM_COPY(set->slots, set->capacity), set->count,
                       set->capacity};
}

static inline void index_set_free(index_set *set) {
    mem_free(set->members);
    mem_free(set->slots);
}

static inline bool index_set_contains(const index_set *set, int index) {
    return set->slots[index] != 0;
}

static inline void index_set_insert(index_set *set, int index) {
    if (index_set_contains(set, index)) return;
    set->members[set->count] = index;
    set->count++;
    set->slots[index] = set->count;
}

/* Moves the last member into the slot of `index`, so a loop that removes members must run backward. */
static inline void index_set_remove(index_set *set, int index) {
    const int slot = set->slots[index];
    if (slot == 0) return;
    set->count--;
    const int last = set->members[set->count];
    set->members[slot - 1] = last;
    set->slots[last] = slot;
    set->slots[index] = 0;
}
