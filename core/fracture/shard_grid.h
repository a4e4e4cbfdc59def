/* The sites of the shard pattern: a jittered polar grid in the middle plane of a pane. The bisectors between its spokes
 * are radial cracks, those between its rings are concentric cracks, and all are perpendicular to the pane. */
#pragma once

#include "core/fracture/solid.h"

#include <stdint.h>

constexpr int SHARD_MAX_SPOKES = 128;

typedef struct {
    uint64_t seed;
    int normal_axis; /* The edge of the solid's bounding box that runs through the thickness. */
    vec3d center, normal, tangent, bitangent;
    double ring_scale; /* Meters. */
    int spoke_count;
    int spoke_ends[SHARD_MAX_SPOKES]; /* The number of sites on each spoke and all earlier ones. */
} shard_grid;

/* Returns a grid of `count` sites about `impact_point`. If `solid` is not flat, the grid faces `impact_direction`. */
shard_grid shard_grid_make(const shatter_solid *solid, uint64_t seed, vec3d impact_point, vec3d impact_direction,
                           int count);
/* Returns site `index`. It is inside a convex solid, and inside the bounding box of any other. */
vec3d shard_grid_get_site(const shard_grid *grid, int index);
/* Returns the orthogonal projection of `point` onto the plane of `grid`. */
vec3d shard_grid_project_point(const shard_grid *grid, vec3d point);
