/* Load stage: warns of a region that has only walls, and of doors that limit what the route "any" proves. */
#include "core/scenario/load/stages.h"
#include "core/scenario/route_sight.h"

/* A single wall cell is checked on purpose, unless it is enclosed by other walls. */
static void warn_of_wall_region(const load_context *context, const map_grid *map, const scenario_expectation *check) {
    const expect_spec *spec = check->spec;
    if (spec->is != CELL_UNKNOWN && spec->is != CELL_HIDDEN) return;
    const cell_rect cells = spec->has.cell ? rect_expand(check->cells, 1) : check->cells;
    for (int i = 0; i < rect_get_area(cells); i++)
        if ((!check->mask || check->mask[i]) && !map_is_wall(map, rect_get_cell(cells, i))) return;
    load_report_warning(
        context, spec->has.cell ? spec->node_ids.cell : spec->node_ids.region,
        "this is entirely inside walls, so no floor is checked; check its position and the map's walls");
}

/* Returns for each door the earliest time in seconds at which it may open, or infinity if it cannot open or does not
 * bound the hero's area. The caller frees the result. */
static double *compute_opening_times(const loaded_scenario *scenario) {
    double *times = MEM_NEW(double, scenario->doors.count), all_doors_time = INFINITY;
    for (int i = 0; i < scenario->doors.count; i++)
        times[i] = scenario->doors.items[i].spec->has.opens_within ? 0 : (double)INFINITY;
    for (int i = 0; i < scenario->events.count; i++) {
        const scenario_event *event = &scenario->events.items[i];
        if (!event_has_action(event->spec, ACTION_OPEN)) continue;
        double *time = event->target >= 0 ? &times[event->target] : &all_doors_time;
        *time = MIN(*time, event->spec->at);
    }
    bool *is_boundary = route_sight_mark_boundary_doors(scenario);
    for (int i = 0; i < scenario->doors.count; i++)
        times[i] = is_boundary[i] ? MIN(times[i], all_doors_time) : (double)INFINITY;
    mem_free(is_boundary);
    return times;
}

/* The door of `until` is exempt, because the expectation ends when it opens. */
static void warn_of_boundary_doors(const load_context *context, const loaded_scenario *scenario,
                                   const double *opening_times, const scenario_expectation *check) {
    constexpr int MAX_LISTED_DOORS = 8;
    const double end_time = expect_get_period(check->spec, scenario->spec.duration).max;
    string_buffer doors = {};
    int count = 0;
    for (int i = 0; i < scenario->doors.count; i++) {
        if (i == check->door || opening_times[i] > end_time) continue;
        const scenario_door *door = &scenario->doors.items[i];
        if (count < MAX_LISTED_DOORS)
            string_buffer_append(&doors, ", ", "\"%.60s\" (%s)", door->id,
                                 door->spec->has.opens_within ? "opens_within" : "an event");
        count++;
    }
    if (count == 0) return;
    const string_buffer message = string_buffer_format(
        "the proof covers no route through these doors, which start closed but can open: %s%s; to include one, add "
        "the event {\"at\": 0, \"do\": \"open\", \"target\": ID}; to end the check at one, use \"until\": {\"opened\": "
        "ID}",
        doors.text, count > MAX_LISTED_DOORS ? ", ..." : "");
    load_report_warning(context, check->spec->node_ids.route, message.text);
}

void load_check_region_coverage(const load_context *context, const loaded_scenario *scenario) {
    double *opening_times = nullptr;
    for (int i = 0; i < scenario->spec.expect.count && scenario->terrain.has_map; i++) {
        const scenario_expectation *check = &scenario->expectations[i];
        if (check->spec->has.is) warn_of_wall_region(context, &scenario->terrain.map, check);
        if (check->spec->route != EXPECT_ROUTE_ANY || scenario->doors.count == 0) continue;
        if (!opening_times) opening_times = compute_opening_times(scenario);
        warn_of_boundary_doors(context, scenario, opening_times, check);
    }
    mem_free(opening_times);
}
