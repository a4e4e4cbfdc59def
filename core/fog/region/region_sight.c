/* Sweeps backward from each point whose sight reveals a cell of the region: a floor's center, or the midpoint of a
 * wall's face. A viewer's cell is a candidate until it is found. Where there are many points, the slopes are bisected,
 * and a conservative filter discards those that can reach no candidate. */
#include "core/fog/region/region_sight.h"

#include "core/fog/region/beam_filter.h"

/* The distance in cells from a corner's center to that of the floor which reveals it, rounded up. */
static constexpr double MAX_SOURCE_DISTANCE = 1.42;

/* A source of rays, and the cell of the region that it reveals. */
typedef struct {
    int16_t x, z; /* The source's cell, from the first cell of the grid. */
    /* From the revealed cell to the source's: zero for a floor, the normal for a face, and diagonal for a corner. */
    int8_t offset_x, offset_z;
    bool is_swept;
} sight_target;

typedef VEC(sight_target) target_list;

typedef struct {
    const region_sight_query *query;
    sighting_listener listener;
    void *context;
    sight_grid grid;
    int candidate_count; /* 0 ends the search. */
    grid_cell quadrant;
    beam_sweep sweep;
    beam_sweep face_sweeps[2]; /* For the two walls beside a corner. */
    beam_filter filter;        /* Zeroed until it is needed. */
    int64_t filter_work;       /* That of its latest pass. */
    grid_cell revealed_cell;   /* That of the target which is being swept. */
    bool is_corner;
} region_search;

static bool is_in_region(const region_sight_query *query, grid_cell cell) {
    return rect_contains_cell(query->region, cell) &&
           (!query->region_mask || query->region_mask[rect_get_cell_index(query->region, cell)]);
}

static void report_sighting(region_search *search, const convex_set *positions, grid_cell revealed_cell) {
    uint8_t *flags = &search->grid.flags[rect_get_cell_index(search->grid.bounds, positions->cell)];
    *flags &= SIGHT_CELL_OPAQUE;
    if (search->filter.is_candidate) beam_filter_set_cell(&search->filter, positions->cell, *flags);
    search->candidate_count--;
    const region_sighting sighting = {*positions, {revealed_cell, search->query->range}};
    if (!search->listener(search->context, &sighting)) search->candidate_count = 0;
}

/* Restricts `positions` to those that see a face of each of the `wall_count` `walls`. Returns false if none in range
 * do. */
static bool restrict_to_faces(region_search *search, const grid_cell *walls, int wall_count, convex_set *positions) {
    constexpr int WORK_PER_SET = 100;
    search->sweep.work += WORK_PER_SET;
    if (!convex_set_intersects_disc(positions, (open_disc){search->revealed_cell, search->query->range})) return false;
    if (wall_count == 0) return true;
    beam_sweep *sweep = &search->face_sweeps[wall_count - 1];
    for (int i = 0; i < 8; i++) {
        const grid_cell normal = map_neighbor_offsets[i / 2];
        const int side = i % 2 ? 1 : -1;
        const beam_source source = {
            cell_add(walls[0], normal), normal, {normal.x ? normal.x : side, normal.z ? normal.z : side}};
        sweep->work = 0;
        const beam_list *beams = beam_sweep_find_beams(sweep, &source, positions->cell);
        search->sweep.work += sweep->work;
        for (int beam = 0; beam < beams->count; beam++) {
            convex_set restricted = *positions;
            beam_clip_convex_set(&source, beams->items[beam], &restricted);
            if (!restrict_to_faces(search, walls + 1, wall_count - 1, &restricted)) continue;
            *positions = restricted;
            return true;
        }
    }
    return false;
}

static void visit_candidate(void *context, const beam_source *source, grid_cell cell, sight_beam beam) {
    region_search *search = context;
    const grid_cell revealed = search->revealed_cell;
    const double dx = MAX(0.0, abs(cell.x - revealed.x) - 0.5), dz = MAX(0.0, abs(cell.z - revealed.z) - 0.5);
    if (search->candidate_count == 0 || sqrt(dx * dx + dz * dz) >= search->query->range) return;
    convex_set positions = convex_set_make_cell(cell);
    beam_clip_convex_set(source, beam, &positions);
    const grid_cell corner_walls[] = {{revealed.x, source->cell.z}, {source->cell.x, revealed.z}};
    if (restrict_to_faces(search, corner_walls, search->is_corner ? COUNT_OF(corner_walls) : 0, &positions))
        report_sighting(search, &positions, revealed);
}

static beam_source get_source(const region_search *search, sight_target target) {
    const bool is_corner = target.offset_x && target.offset_z;
    return (beam_source){{search->grid.bounds.x + target.x, search->grid.bounds.z + target.z},
                         is_corner ? (grid_cell){} : (grid_cell){target.offset_x, target.offset_z},
                         search->quadrant};
}

/* Returns the last anti-diagonal that a ray with one of `slopes` can be on while it is in range. */
static int compute_last_diagonal(const region_search *search, slope_range slopes) {
    const double slope = (double)CLAMP(BEAM_FILTER_SLOPE_STEPS / 2, slopes.low, slopes.high) / BEAM_FILTER_SLOPE_STEPS;
    const double min_step_length = sqrt(slope * slope + (1 - slope) * (1 - slope));
    return (int)((search->query->range + MAX_SOURCE_DISTANCE) / min_step_length) + 1;
}

/* Sweeps an evenly spread sample of `targets`, until it has done `budget` work. Returns true if it swept them all. */
static bool sweep_sample(region_search *search, target_list *targets, slope_range slopes, int64_t budget) {
    const sight_beam beam = {{slopes.low, BEAM_FILTER_SLOPE_STEPS}, {slopes.high, BEAM_FILTER_SLOPE_STEPS}};
    const int diagonal_count = compute_last_diagonal(search, slopes) + 1;
    int stride = 1;
    while (2 * stride <= targets->count) stride *= 2;
    search->sweep.work = 0;
    for (; stride > 0; stride /= 2) {
        for (int i = stride - 1; i < targets->count && search->candidate_count > 0; i += 2 * stride) {
            if (search->sweep.work > budget) return false;
            sight_target *target = &targets->items[i];
            const beam_source source = get_source(search, *target);
            search->revealed_cell = (grid_cell){source.cell.x - target->offset_x, source.cell.z - target->offset_z};
            search->is_corner = target->offset_x && target->offset_z;
            beam_sweep_run(&search->sweep, &source, beam, diagonal_count);
            target->is_swept = true;
        }
    }
    return true;
}

/* Returns the `targets` that are not swept, and may reach a candidate with one of `slopes`. */
static target_list filter_targets(region_search *search, const target_list *targets, slope_range slopes) {
    if (!search->filter.is_candidate) search->filter = beam_filter_create(&search->grid, search->quadrant);
    search->filter.work = 0;
    beam_filter_begin_pass(&search->filter, slopes, compute_last_diagonal(search, slopes));
    target_list retained = {};
    for (int i = 0; i < targets->count; i++) {
        const beam_source source = get_source(search, targets->items[i]);
        if (!targets->items[i].is_swept && beam_filter_test_source(&search->filter, &source))
            VEC_PUSH(retained, targets->items[i]);
    }
    search->filter_work = search->filter.work;
    return retained;
}

/* Sweeping alternates with filtering, at equal cost, since each candidate that is found lets the filter discard more.
 * It frees `targets`. */
static void search_slopes(region_search *search, target_list targets, slope_range slopes) {
    const int middle = (slopes.low + slopes.high) / 2;
    for (int64_t budget = search->filter_work; !sweep_sample(search, &targets, slopes, budget); budget *= 2) {
        if (middle > slopes.low) {
            const slope_range halves[] = {{slopes.low, middle}, {middle, slopes.high}};
            for (int i = 0; i < COUNT_OF(halves) && search->candidate_count > 0; i++)
                search_slopes(search, filter_targets(search, &targets, halves[i]), halves[i]);
            break;
        }
        const target_list retained = filter_targets(search, &targets, slopes);
        mem_free(targets.items);
        targets = retained;
    }
    mem_free(targets.items);
}

/* Appends the targets whose source is in the cell at `position` from the first cell of the grid. */
static void append_targets(const region_search *search, grid_cell position, target_list *targets) {
    const region_sight_query *query = search->query;
    const grid_cell cell = {search->grid.bounds.x + position.x, search->grid.bounds.z + position.z};
    const uint8_t flags = search->grid.flags[rect_get_cell_index(search->grid.bounds, cell)];
    if (flags == SIGHT_CELL_OPAQUE) return;
    sight_target target = {.x = (int16_t)position.x, .z = (int16_t)position.z};
    if (!(flags & SIGHT_CELL_OPAQUE) && is_in_region(query, cell)) VEC_PUSH(*targets, target);
    for (int i = 0; i < COUNT_OF(map_neighbor_offsets); i++) {
        const grid_cell offset = map_neighbor_offsets[i], wall = {cell.x - offset.x, cell.z - offset.z};
        if (!map_is_wall(query->walls, wall) || !is_in_region(query, wall)) continue;
        const bool is_target = offset.x && offset.z ? map_is_wall(query->walls, (grid_cell){wall.x, cell.z}) &&
                                                          map_is_wall(query->walls, (grid_cell){cell.x, wall.z})
                                                    : offset.x == search->quadrant.x || offset.z == search->quadrant.z;
        target.offset_x = (int8_t)offset.x;
        target.offset_z = (int8_t)offset.z;
        if (is_target) VEC_PUSH(*targets, target);
    }
}

/* Lists the targets in the order of a beam_filter. */
static target_list list_targets(const region_search *search) {
    const cell_rect bounds = search->grid.bounds, cells = rect_intersect(rect_expand(search->query->region, 1), bounds);
    target_list targets = {};
    for (int diagonal = cells.width + cells.height - 2; diagonal >= 0; diagonal--) {
        for (int row = MAX(0, diagonal - cells.width + 1); row <= MIN(diagonal, cells.height - 1); row++) {
            const grid_cell offset = quadrant_reflect_offset(cells, search->quadrant, (grid_cell){diagonal - row, row});
            append_targets(search, (grid_cell){cells.x - bounds.x + offset.x, cells.z - bounds.z + offset.z}, &targets);
        }
    }
    return targets;
}

static void fill_grid(region_search *search) {
    const region_sight_query *query = search->query;
    const cell_rect bounds = rect_intersect(rect_expand(query->region, (int)query->range + 2), query->walls->bounds);
    search->grid = (sight_grid){bounds, MEM_NEW(uint8_t, rect_get_area(bounds))};
    uint8_t *flags = search->grid.flags;
    for (int z = bounds.z; z < bounds.z + bounds.height; z++) {
        for (int x = bounds.x; x < bounds.x + bounds.width; x++, flags++) {
            const int index = rect_get_cell_index(query->walls->bounds, (grid_cell){x, z});
            *flags = (query->walls->walls[index] ? SIGHT_CELL_OPAQUE : 0) |
                     (query->viewer_mask[index] ? SIGHT_CELL_CANDIDATE : 0);
            search->candidate_count += query->viewer_mask[index] != 0;
        }
    }
}

/* A viewer sees its own cell. */
static void report_region_cells(region_search *search) {
    const region_sight_query *query = search->query;
    for (int i = 0; i < rect_get_area(query->region) && search->candidate_count > 0; i++) {
        const grid_cell cell = rect_get_cell(query->region, i);
        if (!is_in_region(query, cell) || !query->viewer_mask[rect_get_cell_index(query->walls->bounds, cell)])
            continue;
        const convex_set positions = convex_set_make_cell(cell);
        report_sighting(search, &positions, cell);
    }
}

void region_sight_search(const region_sight_query *query, sighting_listener listener, void *context) {
    if (query->range <= 0) return;
    region_search search = {.query = query, .listener = listener, .context = context};
    fill_grid(&search);
    search.sweep = (beam_sweep){.grid = &search.grid, .visit = visit_candidate, .context = &search};
    for (int i = 0; i < COUNT_OF(search.face_sweeps); i++) search.face_sweeps[i].grid = &search.grid;
    report_region_cells(&search);
    for (int diagonal_direction = 4; diagonal_direction < 8 && search.candidate_count > 0; diagonal_direction++) {
        search.quadrant = map_neighbor_offsets[diagonal_direction];
        search.filter_work = 4 * (int64_t)rect_get_area(search.grid.bounds);
        search_slopes(&search, list_targets(&search), (slope_range){0, BEAM_FILTER_SLOPE_STEPS});
        beam_filter_free(&search.filter);
        search.filter = (beam_filter){};
    }
    beam_sweep_free(&search.sweep);
    for (int i = 0; i < COUNT_OF(search.face_sweeps); i++) beam_sweep_free(&search.face_sweeps[i]);
    mem_free(search.grid.flags);
}

ground_point region_sighting_find_position(const region_sighting *sighting) {
    const grid_cell cell = sighting->positions.cell, seen_cell = sighting->range.center;
    if (cell.x == seen_cell.x && cell.z == seen_cell.z) return cell_get_center(cell);
    return convex_set_find_point(&sighting->positions, sighting->range);
}
