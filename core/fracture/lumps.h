/* Incrementally partitions the faces of a cell into lumps, each of which becomes a piece.
 *
 * A lump is a connected component of significant volume, with the cavities, decals and small details nearest to it. */
#pragma once

#include "core/fracture/piece_builder.h"

constexpr int MAX_LUMP_COUNT = 32; /* In one cell. */

/* A set of faces that shared vertices connect. */
typedef struct {
    double volume_times_six; /* Negative for a cavity. */
    aabb3d bounds;
    int first_vertex;
    int lump;
} lump_component;

typedef enum { LUMPS_CONNECT, LUMPS_MEASURE, LUMPS_SELECT, LUMPS_ATTACH, LUMPS_DONE } lump_phase;

/* A zero-initialized finder is valid for lump_finder_start. */
typedef struct {
    int lump_count; /* At least 1, once lump_finder_advance has returned true. */

    const piece_builder *cell;
    int max_lump_count;
    bool may_overlap;
    lump_phase phase;
    int cursor, merge_count;
    VEC(int) vertex_sets;       /* Union-find over the vertices of `cell`. */
    VEC(int) vertex_components; /* For each root of `vertex_sets`, its component. */
    VEC(lump_component) components;
    VEC(int) face_components;
    aabb3d lump_bounds[MAX_LUMP_COUNT];
} lump_finder;

/* `cell` must number its vertices in order of first use, and stay unchanged. If `may_overlap` is true, components whose
 * bounds overlap form one lump. `max_lump_count` is at most MAX_LUMP_COUNT. */
void lump_finder_start(lump_finder *finder, const piece_builder *cell, int max_lump_count, bool may_overlap);
/* Runs one batch, adds its cost to `work`, and returns true if the lumps are complete. */
bool lump_finder_advance(lump_finder *finder, int *work);
void lump_finder_free(lump_finder *finder);

/* Returns the lump of `face`, if `lump_count` exceeds 1. Lump 0 has the largest component. */
static inline int lump_finder_get_face_lump(const lump_finder *finder, int face) {
    return finder->components.items[finder->face_components.items[face]].lump;
}
