/* A viewer of grid fog: a position, a radius and, optionally, a cone. */
#pragma once

#include "core/map/map_grid.h"

typedef struct {
    ground_point position;
    double radius;     /* In cells, in [0, VISIBILITY_MAX_RADIUS]. It replaces `fog_rules.radius`. */
    bool has_cone;     /* If false, the viewer sees in all directions. */
    double facing;     /* The axis of the cone, in degrees from +x toward -z. */
    double half_angle; /* Of the cone, in degrees. */
} fog_viewer;

constexpr double VIEWER_MAX_HALF_ANGLE = 180; /* Degrees: all directions. */

/* Cells by which a point may lie outside a cone. Its sides are inside it, although their angles are rounded. */
constexpr double VIEWER_CONE_TOLERANCE = 1e-9;

typedef struct {
    ground_point axis; /* A unit vector. */
    double min_cosine;
} viewer_cone;

/* `viewer` must have a cone. */
viewer_cone fog_viewer_make_cone(const fog_viewer *viewer);
/* Returns true if `point` is within the radius and the cone of `viewer`, and none of `walls` is between them. */
bool fog_viewer_sees_point(const fog_viewer *viewer, const map_grid *walls, ground_point point);
