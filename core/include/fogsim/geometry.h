/* Points, cells, affine transforms and wall maps, and line-of-sight queries on a map. */
#ifndef FOGSIM_GEOMETRY_H
#define FOGSIM_GEOMETRY_H

#include "base.h"

#define FOGSIM_MAX_COORDINATE 1000000 /* The largest magnitude of a coordinate, in meters. */

/* A position on the ground. */
typedef struct fogsim_point {
    double x, z;
} fogsim_point;

/* The cell that covers [x - 0.5, x + 0.5) by [z - 0.5, z + 0.5). */
typedef struct fogsim_cell {
    int x, z;
} fogsim_cell;

/* A rectangle of cells, whose minimum cell is (x, z). */
typedef struct fogsim_rect {
    int x, z, width, height;
} fogsim_rect;

typedef struct fogsim_vec3 {
    float x, y, z;
} fogsim_vec3;

typedef struct fogsim_vec3d {
    double x, y, z;
} fogsim_vec3d;

/* An affine transform: the four columns of a 3 by 4 matrix. */
typedef struct fogsim_transform {
    fogsim_vec3 x, y, z, origin;
} fogsim_transform;

/* A grid of up to 4096 by 4096 cells. Every cell outside `bounds` is a wall. */
typedef struct fogsim_map {
    fogsim_rect bounds;
    const uint8_t *walls; /* Row-major over `bounds`: 0 for floor, and any other value for a wall. */
} fogsim_map;

/* Returns the transform that rolls about x, pitches +x upward, yaws +x toward -z, and then translates by `origin`. The
 * angles are in degrees. */
FOGSIM_API fogsim_transform fogsim_make_transform(fogsim_vec3 origin, double yaw, double pitch, double roll);
/* Returns `transform` scaled along its own axes. */
FOGSIM_API fogsim_transform fogsim_scale_transform(fogsim_transform transform, fogsim_vec3 scale);
FOGSIM_API fogsim_vec3 fogsim_transform_point(fogsim_transform transform, fogsim_vec3 point);

typedef struct fogsim_line_of_sight {
    bool is_clear;
    double hit_fraction; /* The fraction of the segment before the first wall; 1 if it is clear. */
} fogsim_line_of_sight;

/* Tests the segment from `from` to `to` in exact arithmetic. Grazing a wall does not block it, passing between two
 * walls that touch diagonally does, and the cell of `from` never does. */
FOGSIM_API fogsim_result fogsim_map_test_line_of_sight(const fogsim_map *map, fogsim_point from, fogsim_point to,
                                                       fogsim_line_of_sight *line, fogsim_error *error);

/* Writes the vertices of the ground in sight within `radius` of `viewer`, in angular order, and stores their number in
 * `vertex_count`. With NULL for `vertices` it stores only the number. */
FOGSIM_API fogsim_result fogsim_map_compute_visibility_polygon(const fogsim_map *map, fogsim_point viewer,
                                                               double radius, fogsim_point *vertices, size_t capacity,
                                                               size_t *vertex_count, fogsim_error *error);

#endif
