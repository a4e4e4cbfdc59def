/* A conservative test, for all sources of a quadrant at once, of whether a narrow range of slopes reaches a candidate.
 */
#pragma once

#include "core/fog/region/beam_sweep.h"

constexpr int BEAM_FILTER_SLOPE_STEPS = 64;

/* The slopes from `low` to `high`, in units of 1 / BEAM_FILTER_SLOPE_STEPS. */
typedef struct {
    int low, high;
} slope_range;

/* The positions along an anti-diagonal from which a ray may reach a candidate. */
typedef struct {
    int low, high; /* Inclusive, in fixed-point rows. */
    int diagonal;  /* No such candidate is on an earlier anti-diagonal than this. */
} lit_span;

typedef VEC(lit_span) lit_span_list;

typedef struct {
    cell_rect bounds;
    grid_cell quadrant;
    /* By anti-diagonal, and then by row. A flagged cell is opaque or a candidate. */
    uint8_t *is_candidate, *is_flagged;
    slope_range slopes; /* In fixed-point rows per anti-diagonal. */
    int max_diagonal_distance;
    int diagonal; /* That of `spans`. */
    lit_span_list spans, dilated_spans;
    int span_cursor;
    int64_t work; /* Comparable to that of a beam_sweep. */
} beam_filter;

/* Returns the steps along each axis from the corner of `bounds` at which `quadrant` starts. It is its own inverse. */
static inline grid_cell quadrant_reflect_offset(cell_rect bounds, grid_cell quadrant, grid_cell offset) {
    return (grid_cell){quadrant.x > 0 ? offset.x : bounds.width - 1 - offset.x,
                       quadrant.z > 0 ? offset.z : bounds.height - 1 - offset.z};
}

[[nodiscard]] beam_filter beam_filter_create(const sight_grid *grid, grid_cell quadrant);
void beam_filter_free(beam_filter *filter);
/* `flags` are those that `cell` now has. */
void beam_filter_set_cell(beam_filter *filter, grid_cell cell, uint8_t flags);

/* Starts a pass over sources that are given by descending anti-diagonal, and then by ascending row. Candidates count
 * only within `max_diagonal_distance` anti-diagonals of a source. */
void beam_filter_begin_pass(beam_filter *filter, slope_range slopes, int max_diagonal_distance);
/* Returns false only if no ray from `source` with a slope of the pass reaches a candidate. */
bool beam_filter_test_source(beam_filter *filter, const beam_source *source);
