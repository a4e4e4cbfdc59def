/* Beams are split at opaque cells. Each run of open cells passes a closed interval, so a ray may graze one wall but not
 * pass between two. */
#include "core/fog/region/beam_sweep.h"

/* One anti-diagonal. Its cell `row` is `row` steps along z from the source's cell, and the rest along x. */
typedef struct {
    const beam_source *source;
    int number;
    int first_row, last_row; /* The rows inside the grid. */
    int first_index, stride; /* Row 0 in the grid's flags, and the step to the next row. */
} sweep_diagonal;

void beam_sweep_free(beam_sweep *sweep) {
    for (int i = 0; i < COUNT_OF(sweep->lists); i++) mem_free(sweep->lists[i].items);
}

static bool is_slope_less(beam_slope first, beam_slope second) {
    return first.numerator * second.denominator < second.numerator * first.denominator;
}

/* Returns x + z of the vertices between the cells of diagonal `number`, in half cells from the source. */
static int get_denominator(const beam_source *source, int number) {
    return 2 * number + abs(source->normal.x) + abs(source->normal.z);
}

/* Returns the part of `beam` that meets the cells from `first_row` to `last_row` of diagonal `number`. */
static sight_beam clip_beam(sight_beam beam, const beam_source *source, int number, int first_row, int last_row) {
    const int denominator = get_denominator(source, number), offset = abs(source->normal.z);
    const beam_slope low = {2 * first_row - 1 + offset, denominator}, high = {2 * last_row + 1 + offset, denominator};
    return (sight_beam){is_slope_less(beam.low, low) ? low : beam.low,
                        is_slope_less(high, beam.high) ? high : beam.high};
}

static void sweep_beam(beam_sweep *sweep, const sweep_diagonal *diagonal, sight_beam beam, beam_list *out) {
    constexpr int WORK_PER_BEAM = 8;
    const beam_source *source = diagonal->source;
    const int number = diagonal->number, denominator = get_denominator(source, number), offset = abs(source->normal.z);
    const int low_z = (beam.low.numerator * denominator + beam.low.denominator - 1) / beam.low.denominator;
    const int high_z = beam.high.numerator * denominator / beam.high.denominator;
    const int first = MAX((low_z - offset) / 2, diagonal->first_row);
    const int last = MIN((high_z + 1 - offset) / 2, diagonal->last_row);
    const uint8_t *flags = sweep->grid->flags;
    int run_start = first;
    for (int row = first; row <= last; row++) {
        const uint8_t cell_flags = flags[diagonal->first_index + row * diagonal->stride];
        if (!cell_flags) continue;
        if (cell_flags & SIGHT_CELL_CANDIDATE && sweep->visit) {
            const grid_cell cell = {source->cell.x + source->quadrant.x * (number - row),
                                    source->cell.z + source->quadrant.z * row};
            sweep->visit(sweep->context, source, cell, clip_beam(beam, source, number, row, row));
        }
        if (!(cell_flags & SIGHT_CELL_OPAQUE)) continue;
        if (row > run_start) VEC_PUSH(*out, clip_beam(beam, source, number, run_start, row - 1));
        run_start = row + 1;
    }
    if (run_start <= last) VEC_PUSH(*out, clip_beam(beam, source, number, run_start, last));
    sweep->work += WORK_PER_BEAM + MAX(0, last - first);
}

const beam_list *beam_sweep_run(beam_sweep *sweep, const beam_source *source, sight_beam beam, int diagonal_count) {
    const cell_rect bounds = sweep->grid->bounds;
    const grid_cell cell = source->cell, quadrant = source->quadrant;
    const int max_x_steps = quadrant.x > 0 ? bounds.x + bounds.width - 1 - cell.x : cell.x - bounds.x;
    const int max_z_steps = quadrant.z > 0 ? bounds.z + bounds.height - 1 - cell.z : cell.z - bounds.z;
    beam_list *beams = &sweep->lists[0];
    beams->count = 0;
    if (rect_contains_cell(bounds, cell)) VEC_PUSH(*beams, beam);
    for (int number = 0; number < diagonal_count && beams->count > 0; number++) {
        const sweep_diagonal diagonal = {source,
                                         number,
                                         MAX(0, number - max_x_steps),
                                         MIN(number, max_z_steps),
                                         rect_get_cell_index(bounds, cell) + number * quadrant.x,
                                         quadrant.z * bounds.width - quadrant.x};
        beam_list *next_beams = &sweep->lists[(number + 1) % 2];
        next_beams->count = 0;
        for (int i = 0; i < beams->count; i++) sweep_beam(sweep, &diagonal, beams->items[i], next_beams);
        beams = next_beams;
    }
    return beams;
}

const beam_list *beam_sweep_find_beams(beam_sweep *sweep, const beam_source *source, grid_cell cell) {
    const int column = (cell.x - source->cell.x) * source->quadrant.x,
              row = (cell.z - source->cell.z) * source->quadrant.z;
    if (column < 0 || row < 0) {
        sweep->lists[0].count = 0;
        return &sweep->lists[0];
    }
    const sight_beam beam = clip_beam((sight_beam){{0, 1}, {1, 1}}, source, column + row, row, row);
    return beam_sweep_run(sweep, source, beam, column + row);
}

static grid_cell get_direction(const beam_source *source, beam_slope slope, int sign) {
    return (grid_cell){sign * source->quadrant.x * (slope.denominator - slope.numerator),
                       sign * source->quadrant.z * slope.numerator};
}

void beam_clip_convex_set(const beam_source *source, sight_beam beam, convex_set *set) {
    const grid_cell normal = source->normal;
    const grid_cell anchor = {2 * (source->cell.x - set->cell.x) - normal.x,
                              2 * (source->cell.z - set->cell.z) - normal.z};
    const int orientation = source->quadrant.x * source->quadrant.z;
    convex_set_add_plane(set, (half_plane){anchor, get_direction(source, beam.low, orientation), false});
    convex_set_add_plane(set, (half_plane){anchor, get_direction(source, beam.high, -orientation), false});
    if (normal.x || normal.z) convex_set_add_plane(set, (half_plane){anchor, {normal.z, -normal.x}, true});
}
