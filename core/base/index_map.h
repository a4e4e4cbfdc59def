/* A map from 64-bit hashes to indices, with linear probing. Equal hashes stand for equal keys. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t hash;
    int number; /* 1 + the index; 0 in an empty slot. */
} index_map_slot;

/* A zeroed map is empty. */
typedef struct {
    index_map_slot *slots;
    int count, capacity; /* `capacity` is 0 or a power of two. */
} index_map;

/* Returns the index that is stored for `hash`, or -1. */
int index_map_find(const index_map *map, uint64_t hash);
/* Replaces any index that is stored for `hash`. Returns `index`, which must not be negative. */
int index_map_insert(index_map *map, uint64_t hash, int index);
void index_map_free(index_map *map);
