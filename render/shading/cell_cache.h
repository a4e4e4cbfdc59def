/* What shading needs to know of a map cell, computed on first use in a frame: its ground, its fog and its ambient
 * occlusion. Each cell has 3 x 3 samples of its own, at its vertices, edges and center, so that interpolation is smooth
 * between cells but never crosses a wall. */
#pragma once

#include "core/frame/frame.h"

constexpr int CELL_CACHE_DIMENSION = 64;
constexpr float CELL_FIELD_MAX = UINT16_MAX;

/* Two 16-bit channels: the first in the low half. */
typedef struct {
    uint32_t samples[3][3]; /* By z, then x. */
    bool is_constant;
} cell_field;

typedef struct {
    grid_cell cell;
    uint64_t generation;
    scene_ground ground;
    cell_field fog;       /* Visible and explored. */
    cell_field rooms;     /* The members of a room_texel. */
    cell_field occlusion; /* A factor on the color of the ground or of a wall's top. */
    bool has_occlusion;
    bool has_constant_fog; /* Never under room fog. */
} cell_entry;

/* Direct-mapped. Zero-initialize it. */
typedef struct {
    const frame_data *frame;
    uint64_t generation;
    cell_entry entries[CELL_CACHE_DIMENSION][CELL_CACHE_DIMENSION];
} cell_cache;

static inline void cell_cache_reset(cell_cache *cache, const frame_data *frame) {
    cache->frame = frame;
    cache->generation++;
}

void cell_cache_fill_entry(const cell_cache *cache, cell_entry *entry, grid_cell cell);

/* The result is valid until the next call. */
static inline const cell_entry *cell_cache_get(cell_cache *cache, grid_cell cell) {
    cell_entry *entry = &cache->entries[cell.z & (CELL_CACHE_DIMENSION - 1)][cell.x & (CELL_CACHE_DIMENSION - 1)];
    if (entry->generation != cache->generation || entry->cell.x != cell.x || entry->cell.z != cell.z)
        cell_cache_fill_entry(cache, entry, cell);
    return entry;
}
