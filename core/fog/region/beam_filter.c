/* Propagates spans backward from the candidates. Each step widens them by the range of slopes, as if a ray could change
 * its slope on every anti-diagonal, and clips them to the open cells. */
#include "core/fog/region/beam_filter.h"

#include <limits.h>
#include <string.h>

static constexpr int ROW_SIZE = 1024; /* The fixed-point unit of positions and slopes. */
static constexpr int HALF_ROW = ROW_SIZE / 2;

static int count_diagonals(cell_rect bounds) {
    return bounds.width + bounds.height - 1;
}

static grid_cell get_steps(const beam_filter *filter, grid_cell cell) {
    const grid_cell offset = {cell.x - filter->bounds.x, cell.z - filter->bounds.z};
    return quadrant_reflect_offset(filter->bounds, filter->quadrant, offset);
}

void beam_filter_set_cell(beam_filter *filter, grid_cell cell, uint8_t flags) {
    const grid_cell steps = get_steps(filter, cell);
    const int index = (steps.x + steps.z) * filter->bounds.height + steps.z;
    filter->is_candidate[index] = (flags & SIGHT_CELL_CANDIDATE) != 0;
    filter->is_flagged[index] = flags != 0;
}

beam_filter beam_filter_create(const sight_grid *grid, grid_cell quadrant) {
    const cell_rect bounds = grid->bounds;
    const int size = count_diagonals(bounds) * bounds.height;
    beam_filter filter = {bounds, quadrant, .is_candidate = MEM_NEW(uint8_t, size),
                          .is_flagged = MEM_NEW(uint8_t, size)};
    const uint8_t *flags = grid->flags;
    for (int z = bounds.z; z < bounds.z + bounds.height; z++)
        for (int x = bounds.x; x < bounds.x + bounds.width; x++, flags++)
            if (*flags) beam_filter_set_cell(&filter, (grid_cell){x, z}, *flags);
    return filter;
}

void beam_filter_free(beam_filter *filter) {
    mem_free(filter->is_candidate);
    mem_free(filter->is_flagged);
    mem_free(filter->spans.items);
    mem_free(filter->dilated_spans.items);
}

void beam_filter_begin_pass(beam_filter *filter, slope_range slopes, int max_diagonal_distance) {
    constexpr int FACTOR = ROW_SIZE / BEAM_FILTER_SLOPE_STEPS;
    /* A ray within 1 / ROW_SIZE of an axis crosses the same cells in range as one with that slope. A span that could
     * move exactly along the axis would pass through the seams of a straight wall. */
    filter->slopes = (slope_range){MAX(slopes.low * FACTOR, 1), MIN(slopes.high * FACTOR, ROW_SIZE - 1)};
    filter->max_diagonal_distance = max_diagonal_distance;
    filter->diagonal = INT_MAX;
}

/* Appends `span`, which ends no earlier than the last of `spans`. Where they overlap, the nearer candidate counts. */
static void append_overlapping_span(lit_span_list *spans, lit_span span) {
    for (; spans->count > 0; spans->count--) {
        lit_span *last = &spans->items[spans->count - 1];
        if (last->high < span.low) break;
        if (last->diagonal == span.diagonal) {
            span.low = MIN(span.low, last->low);
        } else if (last->diagonal < span.diagonal) {
            if (span.high == last->high) return;
            span.low = last->high;
            break;
        } else if (last->low < span.low) {
            last->high = span.low;
            break;
        }
    }
    VEC_PUSH(*spans, span);
}

/* Returns the first row from `row` and before `end` that has `value`, or `end`. */
static int find_row(const uint8_t *rows, int row, int end, uint8_t value) {
    if (row >= end) return end;
    const uint8_t *found = memchr(&rows[row], value, (size_t)(end - row));
    return found ? (int)(found - rows) : end;
}

/* The rows of one anti-diagonal, and the candidates among them that are not yet in `spans`. */
typedef struct {
    const uint8_t *is_candidate, *is_flagged;
    int first_row, end_row;
    int candidate_row;
} diagonal_rows;

static void append_candidates_before(beam_filter *filter, diagonal_rows *rows, int row) {
    while (rows->candidate_row < row) {
        const int first = rows->candidate_row, end = find_row(rows->is_candidate, first, rows->end_row, false);
        VEC_PUSH(filter->spans, (lit_span){first * ROW_SIZE - HALF_ROW, end * ROW_SIZE - HALF_ROW, filter->diagonal});
        rows->candidate_row = find_row(rows->is_candidate, end, rows->end_row, true);
    }
}

/* Appends the parts of `span` that lie on cells without flags. */
static void append_clipped_span(beam_filter *filter, diagonal_rows *rows, lit_span span) {
    if (span.high < -HALF_ROW) return;
    const int end = MIN((span.high + HALF_ROW) / ROW_SIZE + 1, rows->end_row);
    for (int row = MAX((span.low + HALF_ROW - 1) / ROW_SIZE, rows->first_row); row < end; row++) {
        if (rows->is_flagged[row]) continue;
        const int run_end = find_row(rows->is_flagged, row + 1, end, true);
        append_candidates_before(filter, rows, row);
        VEC_PUSH(filter->spans, (lit_span){MAX(span.low, row * ROW_SIZE - HALF_ROW),
                                           MIN(span.high, run_end * ROW_SIZE - HALF_ROW), span.diagonal});
        row = run_end;
    }
}

static void step_backward(beam_filter *filter) {
    constexpr int WORK_PER_SPAN = 16;
    constexpr int WORK_PER_DIAGONAL = 32;
    filter->diagonal--;
    filter->dilated_spans.count = 0;
    for (int i = 0; i < filter->spans.count; i++) {
        const lit_span span = filter->spans.items[i];
        if (span.diagonal - filter->diagonal > filter->max_diagonal_distance) continue;
        append_overlapping_span(&filter->dilated_spans, (lit_span){span.low - filter->slopes.high,
                                                                   span.high - filter->slopes.low, span.diagonal});
    }
    const cell_rect bounds = filter->bounds;
    const int first_index = filter->diagonal * bounds.height;
    diagonal_rows rows = {&filter->is_candidate[first_index], &filter->is_flagged[first_index],
                          MAX(0, filter->diagonal - bounds.width + 1),
                          .end_row = MIN(filter->diagonal + 1, bounds.height)};
    rows.candidate_row = find_row(rows.is_candidate, rows.first_row, rows.end_row, true);
    filter->spans.count = filter->span_cursor = 0;
    for (int i = 0; i < filter->dilated_spans.count; i++)
        append_clipped_span(filter, &rows, filter->dilated_spans.items[i]);
    append_candidates_before(filter, &rows, rows.end_row);
    filter->work += WORK_PER_DIAGONAL + WORK_PER_SPAN * filter->spans.count;
}

bool beam_filter_test_source(beam_filter *filter, const beam_source *source) {
    const grid_cell steps = get_steps(filter, source->cell);
    const int diagonal = steps.x + steps.z, center = steps.z * ROW_SIZE;
    const int start_diagonal = MIN(diagonal + filter->max_diagonal_distance + 1, count_diagonals(filter->bounds));
    if (filter->diagonal > start_diagonal) {
        filter->diagonal = start_diagonal;
        filter->spans.count = 0;
    }
    while (filter->diagonal > diagonal) step_backward(filter);
    /* The rays from a face travel for half a step before they cross the anti-diagonal of its cell. */
    const bool is_face = source->normal.x || source->normal.z;
    const int origin = center - abs(source->normal.z) * HALF_ROW;
    const int low = is_face ? origin + filter->slopes.low / 2 : center;
    const int high = is_face ? origin + (filter->slopes.high + 1) / 2 : center;
    const lit_span_list *spans = &filter->spans;
    while (filter->span_cursor < spans->count && spans->items[filter->span_cursor].high < center - HALF_ROW)
        filter->span_cursor++;
    filter->work += 4;
    for (int i = filter->span_cursor; i < spans->count && spans->items[i].low <= high; i++)
        if (spans->items[i].high >= low) return true;
    return false;
}
