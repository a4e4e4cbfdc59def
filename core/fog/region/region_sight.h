/* Finds the cells that have a position from which some cell of a region is in sight, by the rules of visibility.h. It
 * is exact over all real positions, and not only over cell centers. */
#pragma once

#include "core/fog/region/convex_set.h"
#include "core/map/map_grid.h"

typedef struct {
    const map_grid *walls;
    const uint8_t *viewer_mask; /* Over the map: 1 for each cell in which a viewer may stand, even if it is a wall. */
    cell_rect region;           /* Inside the map. */
    const uint8_t *region_mask; /* Over `region`: 1 for each cell that counts. Null selects all. */
    /* A cell is seen only if its center is nearer than this, which is at most VISIBILITY_MAX_RADIUS + 2. */
    double range;
} region_sight_query;

typedef struct {
    convex_set positions; /* In the viewer's cell. */
    open_disc range;      /* Around the cell that is seen. */
} region_sighting;

/* Returns false to end the search. */
typedef bool (*sighting_listener)(void *context, const region_sighting *sighting);

/* Calls `listener` once for each cell of `viewer_mask` that has such a position, in a deterministic order. */
void region_sight_search(const region_sight_query *query, sighting_listener listener, void *context);
/* Returns one such position. See convex_set_find_point. */
ground_point region_sighting_find_position(const region_sighting *sighting);
