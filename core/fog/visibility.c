/* Shadowcasting from an arbitrary point, with exact rational slopes. Each of four quadrants is swept by columns,
 * carrying the closed slope intervals that no wall has blocked. A wall removes an open interval, so a tangent line is
 * not blocked. */
#include "core/fog/visibility.h"

#include "core/map/raycast.h"

#include <string.h>

/* The range is up to 1.5 cells beyond the radius. The corner rule reads walls that are one cell beyond that, and floor
 * that is nearer than the corner. */
static constexpr int MAX_EXTENT = VISIBILITY_MAX_RADIUS + 4;
/* The margin of the window covers the rows that rounding adds, and the blocks that straddle its sides. */
static constexpr int WINDOW_MARGIN = VISIBILITY_BLOCK_LENGTH + 1;
static constexpr int MAX_WINDOW_SIDE = 2 * (MAX_EXTENT + WINDOW_MARGIN) + 1;
static constexpr double CELLS_PER_UNIT = 1.0 / (double)RAYCAST_UNITS_PER_CELL;

typedef enum { UNSEEN, SEEN_FLOOR, SEEN_FACE, SEEN_CORNER } cell_visibility;

typedef struct {
    int64_t rise, run; /* `run` is never negative. */
} rational_slope;

typedef struct {
    rational_slope low, high;
    double low_estimate, high_estimate; /* The slopes in rows per fixed-point unit, rounded. */
} slope_interval;

typedef VEC(slope_interval) interval_list;

struct visibility_scratch {
    cell_rect window;
    uint8_t *visibilities; /* Over `window`. All are UNSEEN between calls. */
    uint8_t *mask_blocks;
    VEC(grid_cell) faces;            /* The cells that are SEEN_FACE. */
    interval_list interval_lists[2]; /* Those of a column and of the next, in alternation. */
};

/* One column of one quadrant. Columns count away from the viewer's cell, and rows across. Lengths are fixed-point,
 * relative to the viewer. */
typedef struct {
    visibility_scratch *scratch;
    const map_grid *map;
    grid_cell origin, forward, lateral;
    int64_t viewer_lateral_offset;
    int map_stride, window_stride; /* The change of a cell's index from one row to the next. */
    int last_map_row;              /* The last row that is inside the map. */
    int min_row, max_row;          /* The rows that any column has swept. */
    interval_list *next_intervals;
    int column;
    int last_row; /* Rows beyond this are out of range, and so are their shadows. */
    int64_t near_distance, center_distance, far_distance;
} column_sweep;

[[gnu::always_inline]] static inline bool is_slope_less(rational_slope first, rational_slope second) {
    return (raycast_product)first.rise * second.run < (raycast_product)second.rise * first.run;
}

static double estimate_slope(rational_slope slope) {
    return (double)slope.rise * CELLS_PER_UNIT / (double)slope.run;
}

static inline bool interval_contains_slope(const slope_interval *interval, int64_t rise, int64_t run) {
    const rational_slope line = {rise, run};
    return run > 0 && !is_slope_less(line, interval->low) && !is_slope_less(interval->high, line);
}

static grid_cell get_cell(const column_sweep *sweep, int column, int row) {
    return (grid_cell){sweep->origin.x + column * sweep->forward.x + row * sweep->lateral.x,
                       sweep->origin.z + column * sweep->forward.z + row * sweep->lateral.z};
}

static inline bool is_wall(const column_sweep *sweep, int column, int row) {
    return (column != 0 || row != 0) && map_is_wall(sweep->map, get_cell(sweep, column, row));
}

static cell_visibility get_visibility(const visibility_scratch *scratch, grid_cell cell) {
    return scratch->visibilities[rect_get_cell_index(scratch->window, cell)];
}

static inline void mark_cell(visibility_scratch *scratch, grid_cell cell, cell_visibility visibility) {
    if (get_visibility(scratch, cell) != UNSEEN) return;
    scratch->visibilities[rect_get_cell_index(scratch->window, cell)] = (uint8_t)visibility;
    if (visibility == SEEN_FACE) VEC_PUSH(scratch->faces, cell);
}

/* No slope is steeper than 1, so a line to a center meets no other cell of the column, unless at a corner. */
static bool is_floor_visible(const column_sweep *sweep, const slope_interval *interval, int row, int64_t center) {
    if (sweep->column == 0 || !interval_contains_slope(interval, center, sweep->center_distance)) return false;
    if (llabs(center) != sweep->center_distance) return true;
    return !(is_wall(sweep, sweep->column - 1, row) && is_wall(sweep, sweep->column, center > 0 ? row - 1 : row + 1));
}

static bool is_face_visible(const column_sweep *sweep, const slope_interval *interval, int row, int64_t center) {
    if (interval_contains_slope(interval, center, sweep->near_distance) && !is_wall(sweep, sweep->column - 1, row))
        return true;
    if (llabs(center) <= RAYCAST_UNITS_PER_HALF_CELL) return false;
    const int toward_viewer = center > 0 ? -1 : 1;
    return interval_contains_slope(interval, center + toward_viewer * RAYCAST_UNITS_PER_HALF_CELL,
                                   sweep->center_distance) &&
           !is_wall(sweep, sweep->column, row + toward_viewer);
}

/* Subtracts a wall's shadow from `remainder`, and emits the part below the shadow. Returns true if a part remains above
 * it. */
static bool cast_shadow(const column_sweep *sweep, slope_interval *remainder, int row, int64_t center) {
    const int64_t bottom = center - RAYCAST_UNITS_PER_HALF_CELL, top = center + RAYCAST_UNITS_PER_HALF_CELL;
    const rational_slope low = {bottom, bottom >= 0 ? sweep->far_distance : sweep->near_distance},
                         high = {top, top <= 0 ? sweep->far_distance : sweep->near_distance};
    if (sweep->far_distance == 0 || is_slope_less(remainder->high, low) || is_slope_less(high, remainder->low))
        return true;
    /* A diagonally adjacent wall blocks the line through their common vertex. */
    const bool is_sealed_below = sweep->column > 0 && bottom <= 0 && is_wall(sweep, sweep->column - 1, row - 1);
    const bool is_sealed_above = sweep->column > 0 && top >= 0 && is_wall(sweep, sweep->column - 1, row + 1);
    if (!is_sealed_below && !is_slope_less(low, remainder->low))
        VEC_PUSH(*sweep->next_intervals,
                 (slope_interval){remainder->low, low, remainder->low_estimate, estimate_slope(low)});
    if (is_sealed_above || is_slope_less(remainder->high, high)) return false;
    remainder->low = high;
    remainder->low_estimate = estimate_slope(high);
    return true;
}

/* Where one side of an interval crosses a column. Rows are negated for the low side. */
typedef struct {
    int outer_row;    /* A conservative bound on the rows that the line touches. */
    int inner_row;    /* The last row whose center is certainly inside. */
    bool is_next_tie; /* The center of the row after `inner_row` is too near the line for floating point to decide. */
} line_crossing;

static inline int round_down(double row) {
    constexpr int BIAS = 2 * MAX_EXTENT;
    return (int)(row + BIAS) - BIAS;
}

/* `side` is -1 for the low side, and 1 for the high side. */
static inline line_crossing compute_crossing(const column_sweep *sweep, double slope_estimate, int side) {
    constexpr double TIE_MARGIN = 1e-6;
    const double slope = side * slope_estimate;
    const double offset = (double)(side * sweep->viewer_lateral_offset) * CELLS_PER_UNIT;
    const double outer = offset + slope * (double)(slope > 0 ? sweep->far_distance : sweep->near_distance);
    const double center = offset + slope * (double)sweep->center_distance;
    const int inner_row = round_down(center - TIE_MARGIN);
    return (line_crossing){round_down(outer + 0.501), inner_row, round_down(center + TIE_MARGIN) != inner_row};
}

static int64_t get_row_center(const column_sweep *sweep, int row) {
    return row * RAYCAST_UNITS_PER_CELL - sweep->viewer_lateral_offset;
}

static void resolve_tie(const column_sweep *sweep, const slope_interval *interval, int row) {
    if (abs(row) <= sweep->last_row && !is_wall(sweep, sweep->column, row) &&
        is_floor_visible(sweep, interval, row, get_row_center(sweep, row)))
        mark_cell(sweep->scratch, get_cell(sweep, sweep->column, row), SEEN_FLOOR);
}

/* Returns the first wall from `row` to `last`, or `last` + 1. */
static inline int find_wall(const column_sweep *sweep, int row, int last) {
    const grid_cell start = get_cell(sweep, sweep->column, row);
    if (sweep->column == 0 || !rect_contains_cell(sweep->map->bounds, start)) {
        while (row <= last && !is_wall(sweep, sweep->column, row)) row++;
        return row;
    }
    const uint8_t *walls = sweep->map->walls;
    const int last_inside = MIN(last, sweep->last_map_row);
    for (int index = rect_get_cell_index(sweep->map->bounds, start); row <= last_inside && !walls[index]; row++)
        index += sweep->map_stride;
    return row;
}

static inline void mark_floor_rows(const column_sweep *sweep, int first, int last) {
    const visibility_scratch *scratch = sweep->scratch;
    /* Local copies avoid reloads, since a byte store may alias any of them. */
    uint8_t *visibilities = scratch->visibilities;
    const int stride = sweep->window_stride;
    int index = rect_get_cell_index(scratch->window, get_cell(sweep, sweep->column, first));
    for (int row = first; row <= last; row++, index += stride) visibilities[index] = SEEN_FLOOR;
}

static void sweep_interval(column_sweep *sweep, const slope_interval *interval) {
    const line_crossing low = compute_crossing(sweep, interval->low_estimate, -1),
                        high = compute_crossing(sweep, interval->high_estimate, 1);
    const int first = -MIN(low.outer_row, sweep->last_row), last = MIN(high.outer_row, sweep->last_row);
    sweep->min_row = MIN(sweep->min_row, first);
    sweep->max_row = MAX(sweep->max_row, last);
    if (low.is_next_tie) resolve_tie(sweep, interval, -low.inner_row - 1);
    if (high.is_next_tie) resolve_tie(sweep, interval, high.inner_row + 1);
    slope_interval remainder = *interval;
    bool has_remainder = true;
    for (int row = first; row <= last; row++) {
        const int wall_row = find_wall(sweep, row, last);
        if (sweep->column > 0) mark_floor_rows(sweep, MAX(row, -low.inner_row), MIN(wall_row - 1, high.inner_row));
        row = wall_row;
        if (row > last) break;
        const int64_t center = get_row_center(sweep, row);
        if (is_face_visible(sweep, interval, row, center))
            mark_cell(sweep->scratch, get_cell(sweep, sweep->column, row), SEEN_FACE);
        if (has_remainder) has_remainder = cast_shadow(sweep, &remainder, row, center);
    }
    if (has_remainder) VEC_PUSH(*sweep->next_intervals, remainder);
}

/* Returns the bounds of the cells that it swept. */
static cell_rect sweep_quadrant(column_sweep *sweep, int64_t viewer_forward_offset, double extent) {
    visibility_scratch *scratch = sweep->scratch;
    interval_list *intervals = &scratch->interval_lists[0];
    intervals->count = 0;
    VEC_PUSH(*intervals, (slope_interval){{-1, 1}, {1, 1}, -CELLS_PER_UNIT, CELLS_PER_UNIT});
    const int last_column = (int)(extent + (double)viewer_forward_offset * CELLS_PER_UNIT);
    for (sweep->column = 0; sweep->column <= last_column && intervals->count > 0; sweep->column++) {
        sweep->center_distance = sweep->column * RAYCAST_UNITS_PER_CELL - viewer_forward_offset;
        sweep->near_distance = MAX(0, sweep->center_distance - RAYCAST_UNITS_PER_HALF_CELL);
        sweep->far_distance = sweep->center_distance + RAYCAST_UNITS_PER_HALF_CELL;
        const double forward = (double)sweep->center_distance * CELLS_PER_UNIT;
        sweep->last_row = (int)(sqrt(MAX(0.0, extent * extent - forward * forward)) + 0.5);
        sweep->next_intervals = &scratch->interval_lists[(sweep->column + 1) % 2];
        sweep->next_intervals->count = 0;
        for (int i = 0; i < intervals->count; i++) sweep_interval(sweep, &intervals->items[i]);
        intervals = sweep->next_intervals;
    }
    const grid_cell near = get_cell(sweep, 0, sweep->min_row), far = get_cell(sweep, sweep->column - 1, sweep->max_row);
    return (cell_rect){MIN(near.x, far.x), MIN(near.z, far.z), abs(far.x - near.x) + 1, abs(far.z - near.z) + 1};
}

/* The corner rule: a wall is visible if it adjoins two visible walls and is diagonal to visible floor. */
static void add_corners(visibility_scratch *scratch, const map_grid *map) {
    for (int i = 0; i < scratch->faces.count; i++) {
        const grid_cell wall = scratch->faces.items[i];
        for (int direction = 4; direction < 8; direction++) {
            const grid_cell other = cell_add(wall, map_neighbor_offsets[direction]), floor_cell = {other.x, wall.z},
                            corner = {wall.x, other.z};
            if (get_visibility(scratch, other) == SEEN_FACE && get_visibility(scratch, floor_cell) == SEEN_FLOOR &&
                map_is_wall(map, corner))
                mark_cell(scratch, corner, SEEN_CORNER);
        }
    }
}

/* Returns a bit for each of the VISIBILITY_BLOCK_LENGTH `visibilities` that is not UNSEEN. */
static uint8_t pack_block(const uint8_t *visibilities) {
    constexpr uint64_t LOW_BITS = 0x0101'0101'0101'0101;
    constexpr uint64_t GATHER_FACTOR = 0x0102'0408'1020'4080; /* It moves the low bit of byte i to bit 56 + i. */
    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && SEEN_CORNER < 4);
    uint64_t bytes;
    memcpy(&bytes, visibilities, sizeof bytes);
    return (uint8_t)(((bytes | bytes >> 1) & LOW_BITS) * GATHER_FACTOR >> 56);
}

static visibility_mask pack_mask(visibility_scratch *scratch, cell_rect map_bounds, cell_rect swept_bounds) {
    const cell_rect cells = rect_intersect(swept_bounds, map_bounds);
    if (rect_get_area(cells) == 0)
        return (visibility_mask){{swept_bounds.x, swept_bounds.z, 0, 0}, scratch->mask_blocks};
    const int first_x = cells.x - (cells.x - map_bounds.x) % VISIBILITY_BLOCK_LENGTH;
    const int last_offset = cells.x + cells.width - 1 - first_x,
              block_count = last_offset / VISIBILITY_BLOCK_LENGTH + 1;
    const uint8_t last_block_mask = (uint8_t)((2U << last_offset % VISIBILITY_BLOCK_LENGTH) - 1);
    uint8_t *out = scratch->mask_blocks;
    for (int z = cells.z; z < cells.z + cells.height; z++, out += block_count) {
        const uint8_t *row = &scratch->visibilities[rect_get_cell_index(scratch->window, (grid_cell){first_x, z})];
        for (int i = 0; i < block_count; i++) out[i] = pack_block(&row[(ptrdiff_t)i * VISIBILITY_BLOCK_LENGTH]);
        out[block_count - 1] &= last_block_mask;
    }
    return (visibility_mask){{first_x, cells.z, block_count * VISIBILITY_BLOCK_LENGTH, cells.height},
                             scratch->mask_blocks};
}

static void clear_visibilities(visibility_scratch *scratch, cell_rect cells) {
    const int first = rect_get_cell_index(scratch->window, (grid_cell){cells.x, cells.z});
    const int count = (cells.height - 1) * scratch->window.width + cells.width;
    memset(&scratch->visibilities[first], UNSEEN, (size_t)count);
    scratch->faces.count = 0;
}

/* The sweeps along x read the map by columns, in which each cell is a cache miss that depends on the one before. */
[[gnu::always_inline]] static inline void prefetch_walls(const map_grid *map, grid_cell origin, int extent) {
    constexpr int MAX_PREFETCH_EXTENT = 24;
    const cell_rect cells = rect_intersect(
        rect_expand((cell_rect){origin.x, origin.z, 1, 1}, MIN(extent, MAX_PREFETCH_EXTENT)), map->bounds);
    for (int z = cells.z; z < cells.z + cells.height; z++) {
        const uint8_t *row = &map->walls[rect_get_cell_index(map->bounds, (grid_cell){cells.x, z})];
        __builtin_prefetch(row);
        __builtin_prefetch(row + cells.width - 1);
    }
}

visibility_mask visibility_compute_mask(visibility_scratch *scratch, const map_grid *map, ground_point viewer,
                                        double radius) {
    const raycast_coordinate x = raycast_make_coordinate(viewer.x), z = raycast_make_coordinate(viewer.z);
    const grid_cell origin = {x.cell, z.cell};
    const cell_rect bounds = map->bounds;
    const double extent = MIN(radius + 1, MAX_EXTENT - 1);
    cell_rect swept_bounds = {origin.x, origin.z, 1, 1};
    scratch->window = rect_expand(swept_bounds, (int)extent + WINDOW_MARGIN);
    prefetch_walls(map, origin, (int)extent);
    mark_cell(scratch, origin, SEEN_FLOOR);
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        const grid_cell forward = map_neighbor_offsets[quadrant], lateral = {abs(forward.z), abs(forward.x)};
        column_sweep sweep = {scratch,
                              map,
                              origin,
                              forward,
                              lateral,
                              .viewer_lateral_offset = lateral.x * x.offset + lateral.z * z.offset,
                              .map_stride = lateral.x + lateral.z * bounds.width,
                              .window_stride = lateral.x + lateral.z * scratch->window.width,
                              .last_map_row = lateral.x ? bounds.x + bounds.width - 1 - origin.x
                                                        : bounds.z + bounds.height - 1 - origin.z};
        swept_bounds =
            rect_union(swept_bounds, sweep_quadrant(&sweep, forward.x * x.offset + forward.z * z.offset, extent));
    }
    add_corners(scratch, map);
    const visibility_mask mask = pack_mask(scratch, bounds, swept_bounds);
    clear_visibilities(scratch, swept_bounds);
    return mask;
}

visibility_scratch *visibility_create_scratch(void) {
    visibility_scratch *scratch = MEM_NEW(visibility_scratch, 1);
    scratch->visibilities = MEM_NEW(uint8_t, MAX_WINDOW_SIDE *MAX_WINDOW_SIDE);
    scratch->mask_blocks = MEM_NEW(uint8_t, MAX_WINDOW_SIDE *MAX_WINDOW_SIDE / VISIBILITY_BLOCK_LENGTH);
    return scratch;
}

void visibility_destroy_scratch(visibility_scratch *scratch) {
    mem_free(scratch->visibilities);
    mem_free(scratch->mask_blocks);
    mem_free(scratch->faces.items);
    for (int i = 0; i < COUNT_OF(scratch->interval_lists); i++) mem_free(scratch->interval_lists[i].items);
    mem_free(scratch);
}
