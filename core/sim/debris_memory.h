/* The last-seen transform of each fragment. It is invalidated when its cell is in sight without the fragment. An
 * attached fragment is seen together with its object instead. */
#pragma once

#include "core/base/index_set.h"
#include "core/sim/sim.h"

typedef struct {
    bool is_known, is_attached;
    affine_transform transform;
} remembered_fragment;

/* The fragments of one breakable object. */
typedef struct {
    piece_list pieces; /* A reference to the geometry that was seen, which outlives a new cut. */
    remembered_fragment *fragments;
    bool is_at_rest;  /* No fragment moved in the last update. */
    cell_rect extent; /* The cells of its live and remembered fragments, as of the last update. */
} remembered_debris;

typedef struct {
    remembered_debris *objects; /* One for each breakable. */
    int object_count;
    remembered_fragment *fragments;
    int fragment_count;
    index_set active; /* The objects that have live or remembered fragments. */
} debris_memory;

debris_memory debris_memory_create(const loaded_scenario *scenario);
[[nodiscard]] debris_memory debris_memory_clone(const debris_memory *memory);
void debris_memory_free(debris_memory *memory);
/* Records what is in sight after a step. No cell outside `sight_bounds` is in sight. */
void debris_memory_update(debris_memory *memory, const sim_state *sim, cell_rect sight_bounds);
