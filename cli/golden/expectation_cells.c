/* Checks the fog state of a cell or a region: `is`. */
#include "cli/golden/expectation_checks.h"

static constexpr double CELL_HALF_WIDTH = 0.5;

static bool cell_has_status(fog_cell state, cell_status status) {
    if (status == CELL_UNKNOWN) return !state.was_seen;
    if (status == CELL_HIDDEN) return state.visible <= FOG_COUNT_THRESHOLD;
    return (status == CELL_VISIBLE ? state.visible : state.explored) > FOG_COUNT_THRESHOLD;
}

static string_buffer describe_cell(grid_cell cell, fog_cell state) {
    if (!state.was_seen) return string_buffer_format("cell [%d, %d] is unknown", cell.x, cell.z);
    if (state.visible == 0 && state.explored == 0)
        return string_buffer_format("cell [%d, %d] was seen earlier, and is no longer shown", cell.x, cell.z);
    const char *status = "partly seen";
    if (cell_has_status(state, CELL_EXPLORED)) status = "explored";
    if (cell_has_status(state, CELL_VISIBLE)) status = "visible";
    return string_buffer_format("cell [%d, %d] is %s (visible %.2g, explored %.2g)", cell.x, cell.z, status,
                                state.visible, state.explored);
}

/* Appends the nearest active observer of the team that has `cell` in range, because the hero may not be the one that
 * saw it. */
static void append_nearest_observer(expectation_state *expectation, const sim_state *sim, grid_cell cell) {
    int nearest_index = -1;
    double min_distance = INFINITY;
    for (int i = 0; i < sim->scenario->observers.count; i++) {
        const double distance = point_compute_distance(sim->observers[i].actor.position, cell_get_center(cell));
        if (!sim->observers[i].is_active || sim->scenario->observers.items[i].team != expectation->check->team ||
            distance >= MIN(min_distance, sim_get_observer_radius(sim, i) + CELL_HALF_WIDTH))
            continue;
        min_distance = distance;
        nearest_index = i;
    }
    if (nearest_index < 0) return;
    const ground_point position = sim->observers[nearest_index].actor.position;
    string_buffer_append(&expectation->failure_message, "; ", "\"%s\" is at [%g, %g]",
                         sim->scenario->observers.items[nearest_index].id, position.x, position.z);
}

void expectation_check_cells(expectation_state *expectation, const sim_state *sim) {
    if (!sim_is_fog_enabled(sim)) {
        expectation_record_failure(expectation, sim, string_buffer_format("the fog is off, so cells have no state"));
        return;
    }
    const cell_rect region = expectation->check->cells;
    const fog_of_war *team_fog = sim->team_fogs[expectation->check->team];
    const fog_grid *fog = fog_of_war_get_cells(team_fog);
    /* Room fog without memory does not track `known_bounds`. */
    const bool skips_unknown =
        expectation->spec->is == CELL_UNKNOWN && sim_has_explored_cells(sim, expectation->check->team);
    const cell_rect cells = skips_unknown ? rect_intersect(region, fog_get_texture(fog).known_bounds) : region;
    for (int z = cells.z; z < cells.z + cells.height; z++) {
        for (int x = cells.x; x < cells.x + cells.width; x++) {
            const grid_cell cell = {x, z};
            const fog_cell state = fog_get_cell(fog, cell);
            const bool is_exposed = expectation->spec->is == CELL_HIDDEN && fog_of_war_is_in_sight(team_fog, cell);
            if ((cell_has_status(state, expectation->spec->is) && !is_exposed) ||
                (expectation->check->mask && !expectation->check->mask[rect_get_cell_index(region, cell)]))
                continue;
            string_buffer description = describe_cell(cell, state);
            if (is_exposed) string_buffer_append(&description, " ", "and in sight");
            expectation_record_failure(expectation, sim, description);
            if (state.was_seen) append_nearest_observer(expectation, sim, cell);
            return;
        }
    }
}
