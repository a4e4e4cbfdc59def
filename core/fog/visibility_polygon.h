/* The visibility polygon of a viewer: a disc clipped by walls. */
#pragma once

#include "core/fog/grid_fog.h"

typedef VEC(ground_point) visibility_polygon;

/* Replaces the contents of `polygon` with the vertices, in angular order. Those of a cone start with the viewer. Pass a
 * zeroed one at first, and release it with mem_free(polygon.items). */
void visibility_polygon_compute(const map_grid *map, fog_viewer viewer, visibility_polygon *polygon);
