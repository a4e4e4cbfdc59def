/* Points, cells and rectangles of cells in the ground plane. Units are meters; y is up; cell centers have integer
 * coordinates. */
#pragma once

#include "core/math/scalar.h"

typedef struct {
    double x, z;
} ground_point;

typedef struct {
    int x, z;
} grid_cell;

/* `x` and `z` are the minimum coordinates. */
typedef struct {
    int x, z, width, height;
} cell_rect;

static inline grid_cell point_to_cell(ground_point point) {
    return (grid_cell){(int)floor(point.x + 0.5), (int)floor(point.z + 0.5)};
}

static inline ground_point cell_get_center(grid_cell cell) {
    return (ground_point){cell.x, cell.z};
}

/* Returns the unit vector at `degrees` from +x toward -z. */
static inline ground_point point_from_facing(double degrees) {
    const double yaw = degrees / DEGREES_PER_RADIAN;
    return (ground_point){scalar_cos(yaw), -scalar_sin(yaw)};
}

static inline double point_compute_distance(ground_point first, ground_point second) {
    return sqrt((first.x - second.x) * (first.x - second.x) + (first.z - second.z) * (first.z - second.z));
}

static inline ground_point point_lerp(ground_point first, ground_point second, double fraction) {
    return (ground_point){first.x + (second.x - first.x) * fraction, first.z + (second.z - first.z) * fraction};
}

static inline bool rect_contains_cell(cell_rect rect, grid_cell cell) {
    return (unsigned)(cell.x - rect.x) < (unsigned)rect.width && (unsigned)(cell.z - rect.z) < (unsigned)rect.height;
}

/* Returns the row-major index of `cell` within `rect`. rect_get_cell is the inverse. */
static inline int rect_get_cell_index(cell_rect rect, grid_cell cell) {
    return (cell.z - rect.z) * rect.width + (cell.x - rect.x);
}

static inline grid_cell rect_get_cell(cell_rect rect, int index) {
    return (grid_cell){rect.x + index % rect.width, rect.z + index / rect.width};
}

static inline int rect_get_area(cell_rect rect) {
    return rect.width * rect.height;
}

static inline cell_rect rect_expand(cell_rect rect, int margin) {
    return (cell_rect){rect.x - margin, rect.z - margin, rect.width + 2 * margin, rect.height + 2 * margin};
}

/* Returns the cells that overlap the square of `half_extent` around `center`. */
cell_rect rect_make_around_point(ground_point center, double half_extent);
cell_rect rect_intersect(cell_rect first, cell_rect second);
/* Returns the bounding rectangle of `rect`, which may be empty, and `cell`. */
cell_rect rect_include_cell(cell_rect rect, grid_cell cell);

/* Returns the bounding rectangle of `rect`, which may be empty, and `other`, which must not be. */
static inline cell_rect rect_union(cell_rect rect, cell_rect other) {
    return rect_include_cell(rect_include_cell(rect, (grid_cell){other.x, other.z}),
                             (grid_cell){other.x + other.width - 1, other.z + other.height - 1});
}
