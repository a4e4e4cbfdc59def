/* The meaning of each character of a map. */
#pragma once

#include "core/scenario/load/loaded_map.h"

#include <wchar.h>

constexpr int MAX_CHARACTER_BYTES = 4;

/* What a character puts in its cell. */
typedef struct {
    wchar_t character;
    const object_spec *object; /* May be null. */
    bool is_wall, is_obstacle;
    uint8_t ground;                /* A scene_ground. */
    uint8_t wall_tile, floor_tile; /* As in terrain_kit. */
} legend_cell;

typedef struct {
    VEC(legend_cell) cells;  /* Sorted by character. It always has # and . */
    legend_cell wall, floor; /* Those of # and . */
    int tile_count;          /* The tiles are numbered in the order of the legend. */
} legend_index;

/* Returns false if a key is invalid. The caller frees `legend->cells.items` in either case. */
bool legend_build_index(const load_context *context, const map_spec *spec, legend_index *legend);
/* Returns null if `character` has no meaning. */
const legend_cell *legend_find_cell(const legend_index *legend, wchar_t character);
