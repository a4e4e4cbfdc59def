/* The fields of view of stationary viewers. A viewer is identified by its index in each step's list. */
#pragma once

#include "core/fog/fog_viewer.h"
#include "core/fog/visibility.h"

typedef struct {
    fog_viewer viewer;     /* As of the latest update. */
    visibility_mask mask;  /* In all directions. `blocks` is null unless it is cached. */
    uint64_t wall_version; /* That of the cache when `mask` was last valid. */
    bool is_steady;        /* The viewer, its cone and its mask are the same as in the previous update. */
    bool was_steady;       /* `is_steady` of the previous update. */
} sight_cache_entry;

typedef struct {
    cell_rect map_bounds;
    uint64_t wall_version;     /* The number of changes to walls. */
    uint64_t *sector_versions; /* For each square of the map, `wall_version` after its latest change. */
    VEC(sight_cache_entry) entries;
    visibility_scratch *scratch;
} sight_cache;

[[nodiscard]] sight_cache sight_cache_create(cell_rect map_bounds);
void sight_cache_free(sight_cache *cache);

/* Invalidates the masks that depend on `cell`, which is inside the map. */
void sight_cache_record_wall_change(sight_cache *cache, grid_cell cell);
/* Sets `entries` to `viewers`. Returns true if an entry that was steady no longer is, or is removed. */
bool sight_cache_update_viewers(sight_cache *cache, const map_grid *map, const fog_viewer *viewers, int viewer_count);
/* Returns the field of view of entry `index` in all directions. It is valid until the next use of `cache`. */
visibility_mask sight_cache_get_mask(sight_cache *cache, const map_grid *map, int index);
