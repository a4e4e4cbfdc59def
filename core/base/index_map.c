/* Open addressing, at a load factor of at most one half. */
#include "core/base/index_map.h"

#include "core/base/memory.h"

static constexpr int MIN_CAPACITY = 64;

/* Returns the slot that has `hash`, or else the empty one in which it belongs. */
static index_map_slot *find_slot(const index_map *map, uint64_t hash) {
    const uint64_t mask = (uint64_t)map->capacity - 1;
    uint64_t offset = hash & mask;
    while (map->slots[offset].number != 0 && map->slots[offset].hash != hash) offset = (offset + 1) & mask;
    return &map->slots[offset];
}

int index_map_find(const index_map *map, uint64_t hash) {
    return map->capacity > 0 ? find_slot(map, hash)->number - 1 : -1;
}

static void grow_map(index_map *map) {
    const int capacity = map->capacity > 0 ? 2 * map->capacity : MIN_CAPACITY;
    const index_map grown = {MEM_NEW(index_map_slot, capacity), map->count, capacity};
    for (int i = 0; i < map->capacity; i++)
        if (map->slots[i].number != 0) *find_slot(&grown, map->slots[i].hash) = map->slots[i];
    index_map_free(map);
    *map = grown;
}

int index_map_insert(index_map *map, uint64_t hash, int index) {
    if (2 * map->count >= map->capacity) grow_map(map);
    index_map_slot *slot = find_slot(map, hash);
    map->count += slot->number == 0;
    *slot = (index_map_slot){hash, 1 + index};
    return index;
}

void index_map_free(index_map *map) {
    mem_free(map->slots);
}
