/* Hashes everything that the renderer receives, by content: never an address or padding. */
#pragma once

#include "cli/digest/scene_hasher.h"
#include "cli/digest/system_hashes.h"
#include "core/scenario/scenario.h"

typedef struct fragment_cache_entry fragment_cache_entry;

/* Caches the hashes of one scenario's immutable data. */
typedef struct {
    const loaded_scenario *scenario;
    scene_hasher scene;
    uint64_t font_hash;
    VEC(fragment_cache_entry) fragments; /* Indexed by `frame_fragment.index`. */
} frame_hasher;

/* `scenario` must outlive the hasher. */
frame_hasher frame_hasher_create(const loaded_scenario *scenario);
void frame_hasher_free(frame_hasher *hasher);

/* Sets the SYSTEM_VIEW_ entries of `hashes`. `frame` must come from the hasher's scenario. */
void frame_hasher_compute_hashes(frame_hasher *hasher, const frame_data *frame, system_hashes *hashes);
