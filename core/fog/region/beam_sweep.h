/* Exact shadowcasting from a cell's center or the midpoint of a face, by the anti-diagonals of one quadrant.
 *
 * In a quadrant both coordinates are non-negative, and a direction (x, z) has the slope z / (x + z). A ray crosses one
 * cell of each anti-diagonal, or the vertex between two, so the cells of one anti-diagonal never shadow each other. */
#pragma once

#include "core/base/memory.h"
#include "core/fog/region/convex_set.h"

#include <stdint.h>

enum : uint8_t { SIGHT_CELL_OPAQUE = 1, SIGHT_CELL_CANDIDATE = 2 };

/* Cells outside `bounds` are opaque. */
typedef struct {
    cell_rect bounds;
    uint8_t *flags;
} sight_grid;

typedef struct {
    int numerator, denominator;
} beam_slope;

/* A closed interval of slopes. */
typedef struct {
    beam_slope low, high;
} sight_beam;

typedef VEC(sight_beam) beam_list;

typedef struct {
    grid_cell cell;
    grid_cell normal;   /* Zero for the center of `cell`. Otherwise the source is the wall face behind `cell`. */
    grid_cell quadrant; /* The sign of each axis. It agrees with a nonzero coordinate of `normal`. */
} beam_source;

/* Receives the rays of a beam that reach the candidate `cell`, be it opaque or not. */
typedef void (*beam_visitor)(void *context, const beam_source *source, grid_cell cell, sight_beam beam);

/* A zeroed sweep needs only `grid`. */
typedef struct {
    const sight_grid *grid;
    beam_visitor visit; /* May be null. */
    void *context;
    beam_list lists[2];
    int64_t work; /* Grows by about the number of cells that are read. */
} beam_sweep;

void beam_sweep_free(beam_sweep *sweep);
/* Sweeps `beam` over the first `diagonal_count` anti-diagonals, and returns the parts that pass them all. The result is
 * valid until the next use of `sweep`. */
const beam_list *beam_sweep_run(beam_sweep *sweep, const beam_source *source, sight_beam beam, int diagonal_count);
/* Returns the beams that reach `cell`, which may be in another quadrant. */
const beam_list *beam_sweep_find_beams(beam_sweep *sweep, const beam_source *source, grid_cell cell);
/* Restricts `set` to the points of `beam` from which `source` is seen, by adding up to three planes. */
void beam_clip_convex_set(const beam_source *source, sight_beam beam, convex_set *set);
