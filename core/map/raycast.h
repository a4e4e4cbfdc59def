/* Ray casting through a grid in fixed-point arithmetic, so that ties are decided exactly. */
#pragma once

#include "core/map/map_grid.h"

/* The fixed-point unit is about a nanometer. With 2^16 * 5^6 units per cell, six decimal digits and sixteen binary
 * digits are both exact. */
constexpr int64_t RAYCAST_UNITS_PER_CELL = 1'024'000'000;
constexpr int64_t RAYCAST_UNITS_PER_HALF_CELL = RAYCAST_UNITS_PER_CELL / 2;

/* Wide enough for the product of two lengths. */
__extension__ typedef __int128 raycast_product;

/* A cell, and the fixed-point offset from its center in [-1/2, 1/2) of a cell. */
typedef struct {
    int cell;
    int64_t offset;
} raycast_coordinate;

raycast_coordinate raycast_make_coordinate(double meters);

/* Returns the fraction of the segment before the first wall, or 1 if it hits none. Touching one wall is not a hit, but
 * passing between two adjacent ones is. The cell of `from` is ignored. */
double raycast_compute_hit_fraction(const map_grid *map, ground_point from, ground_point to);
