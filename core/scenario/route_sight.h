/* What the hero could see on any route, with the objects as they start and the doors as they are at 0 s.
 * docs/routes.md states what this proves. The scenario must have a map and fog. A region is `cells`, and unless it is
 * null a `mask` over them. */
#pragma once

#include "core/scenario/scenario.h"

typedef enum {
    SIGHTING_NONE,
    SIGHTING_CERTAIN,
    SIGHTING_AFTER_EVENT, /* It needs values of `fog` that only events set. */
    SIGHTING_WHILE_FADING /* Room fog may show it while a room or a line of sight fades. */
} sighting_kind;

typedef struct {
    sighting_kind kind;
    grid_cell cell;        /* Of the region. */
    ground_point position; /* From which `cell` is seen. */
    /* Straight segments from the hero's start to `position`. Free its `items`. */
    route_path path;
    bool needs_facing; /* The last segment turns the hero toward `cell`, so no other route may replace it. */
} route_sighting;

/* Returns one reachable position from which the region is seen, if there is any. The scenario must have a hero. */
[[nodiscard]] route_sighting route_sight_find_sighting(const loaded_scenario *scenario, cell_rect cells,
                                                       const uint8_t *mask);

/* Returns a flag for each door, which the caller frees: it is closed at 0 s, and adjoins the area that walls and closed
 * doors enclose around the hero's start. Obstacles do not bound that area, since sight crosses them. */
[[nodiscard]] bool *route_sight_mark_boundary_doors(const loaded_scenario *scenario);

/* Returns the fog's settings, with each one that affects sight at the most revealing value that it ever has. */
fog_spec route_sight_compute_most_revealing_fog(const loaded_scenario *scenario);

enum : uint8_t { VIEWPOINT_REACHABLE = 1, VIEWPOINT_UNREACHABLE };

/* Returns an array over the map, which the caller frees. It is nonzero for each walkable cell with a position from
 * which the region is seen. Without a hero, all of them count as reachable. */
[[nodiscard]] uint8_t *route_sight_mark_viewpoints(const loaded_scenario *scenario, cell_rect cells,
                                                   const uint8_t *mask);
