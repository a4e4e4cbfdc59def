/* Path planning: joins waypoints into a polyline that avoids walls. */
#pragma once

#include "core/base/memory.h"
#include "core/map/map_grid.h"

typedef enum { ROUTE_GRID, ROUTE_SHORTEST, ROUTE_STRAIGHT } route_kind;

/* A vertex of the polyline, and its arc length from the start in meters. */
typedef struct {
    ground_point position;
    double distance;
} route_vertex;

typedef VEC(route_vertex) route_path;

/* Appends to `out` a route through `waypoints`, which must lie on floor. `map` may be null for ROUTE_STRAIGHT. Returns
 * the number of waypoints joined, which is `count` unless one is unreachable. */
int route_plan_path(const map_grid *map, route_kind kind, const ground_point *waypoints, int count, route_path *out);

/* Appends a straight segment that ends at `to`, or starts an empty route there. */
void route_append_point(route_path *route, ground_point to);

static inline double route_get_length(const route_path *route) {
    return route->items[route->count - 1].distance;
}

/* Returns the yaw of a segment, in degrees from +x toward -z. */
static inline double route_compute_yaw(ground_point from, ground_point to) {
    return DEGREES_PER_RADIAN * scalar_atan2(from.z - to.z, to.x - from.x);
}

typedef struct {
    ground_point position;
    double heading; /* A yaw in degrees. */
} route_sample;

/* `distance` must be within the route's length. A vertex has the heading of its outgoing segment. */
route_sample route_get_sample(const route_path *route, double distance);
