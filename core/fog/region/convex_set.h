/* A convex subset of one cell, as an intersection of half-planes with exact integer arithmetic. Coordinates are in half
 * cells from the center of that cell. */
#pragma once

#include "core/math/geometry.h"

constexpr int CONVEX_SET_MAX_PLANES = 13;

/* The points p with cross(`direction`, p - `anchor`) >= 0, or > 0 if it is strict. */
typedef struct {
    grid_cell anchor, direction; /* No coordinate exceeds 2,048 in magnitude. */
    bool is_strict;
} half_plane;

typedef struct {
    grid_cell cell;
    half_plane planes[CONVEX_SET_MAX_PLANES];
    int plane_count;
} convex_set;

/* The points that are less than `radius` cells from the center of `center`. */
typedef struct {
    grid_cell center;
    double radius;
} open_disc;

/* Returns the points whose cell is `cell`: its sides at the greater x and z are excluded. */
convex_set convex_set_make_cell(grid_cell cell);

static inline void convex_set_add_plane(convex_set *set, half_plane plane) {
    set->planes[set->plane_count++] = plane;
}

/* The center of `disc` must be outside the cell of `set`. */
bool convex_set_intersects_disc(const convex_set *set, open_disc disc);
/* Returns a point of both, which must intersect, in world coordinates with as few decimal places as it can find. If it
 * finds none with 6, the result is only near them. */
ground_point convex_set_find_point(const convex_set *set, open_disc disc);
