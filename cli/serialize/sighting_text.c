/* Formats a path so that it can be pasted into a scenario. */
#include "cli/serialize/sighting_text.h"

#include "core/scenario/route_sight.h"

static constexpr int MAX_WAYPOINTS = 56; /* As many as always fit in a message. */

static string_buffer format_point(ground_point point) {
    return string_buffer_format("[%.12g, %.12g]", point.x, point.z);
}

/* A path with too many turns keeps evenly spaced ones, which the route "grid" joins. */
static string_buffer format_path(const route_path *path) {
    const int count = MIN(path->count, MAX_WAYPOINTS);
    string_buffer points = {};
    for (int i = 0; i < count; i++) {
        const int index = count == path->count ? i : (int)((int64_t)i * (path->count - 1) / (count - 1));
        string_buffer_append(&points, ", ", "%s", format_point(path->items[index].position).text);
    }
    return string_buffer_format("[%s]", points.text);
}

/* Returns an object that blocks sight in the cell of `position`, or null. */
static const char *find_blocker_id(const loaded_scenario *scenario, ground_point position) {
    for (int i = 0; i < scenario->objects.count; i++) {
        const rect_list cells = scenario->objects.items[i].blocked_cells;
        for (int rect = 0; rect < cells.count; rect++)
            if (rect_contains_cell(cells.items[rect], point_to_cell(position))) return scenario->objects.items[i].id;
    }
    return nullptr;
}

string_buffer sighting_describe_any_route_failure(const loaded_scenario *scenario, const scenario_expectation *check) {
    static const char *const conditions[] = {[SIGHTING_CERTAIN] = "",
                                             [SIGHTING_AFTER_EVENT] = " with the sight range that events set",
                                             [SIGHTING_WHILE_FADING] =
                                                 " while room fog fades, which cannot be ruled out"};
    if (!scenario->spec.fog.enabled) return string_buffer_format("the fog is off, so cells have no state");
    const route_sighting sighting = route_sight_find_sighting(scenario, check->cells, check->mask);
    if (sighting.kind == SIGHTING_NONE) return (string_buffer){};
    string_buffer message = string_buffer_format("cell [%d, %d] %s seen from %s%s", sighting.cell.x, sighting.cell.z,
                                                 sighting.kind == SIGHTING_WHILE_FADING ? "may be" : "is",
                                                 format_point(sighting.position).text, conditions[sighting.kind]);
    const char *blocker_id = find_blocker_id(scenario, sighting.position);
    if (blocker_id) string_buffer_append(&message, ", ", "inside \"%.60s\", which does not block walking", blocker_id);
    string_buffer_append(&message, "; ", "the hero gets there with \"path\": %s", format_path(&sighting.path).text);
    if (sighting.path.count > MAX_WAYPOINTS) {
        string_buffer_append(&message, ", ", "\"route\": \"grid\"");
    } else if (sighting.needs_facing) {
        string_buffer_append(&message, ", ", "\"route\": \"straight\"");
    }
    mem_free(sighting.path.items);
    return message;
}
