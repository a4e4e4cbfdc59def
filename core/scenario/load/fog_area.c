/* Load stages: the grid that replaces a map for fog on open ground, and the flood fill of reachable cells. */
#include "core/scenario/load/stages.h"

static double compute_max_sight_radius(const scenario_spec *spec, const scenario_observer_list *observers,
                                       const scenario_event_list *events) {
    const double initial_radius = fog_spec_get_sight_radius(&spec->fog);
    double max_radius = initial_radius;
    for (int i = 0; i < events->count; i++) {
        const fog_spec changed = load_apply_event(spec, &events->items[i]).fog;
        const double radius = fog_spec_get_sight_radius(&changed);
        /* Room fog's radius is a product, so two events together can exceed each one alone. */
        const bool may_compound = changed.mode == FOG_MODE_ROOMS && radius != initial_radius;
        max_radius = MAX(max_radius, may_compound ? VISIBILITY_MAX_RADIUS : radius);
    }
    for (int i = 0; i < observers->count; i++) {
        const observer_spec *observer = observers->items[i].spec;
        max_radius = MAX(max_radius, observer->has.radius ? observer->radius : spec->fog.radius);
    }
    return max_radius;
}

static cell_rect include_route(cell_rect bounds, const route_path *route) {
    for (int i = 0; i < route->count; i++) bounds = rect_include_cell(bounds, point_to_cell(route->items[i].position));
    return bounds;
}

map_grid load_make_open_grid(const load_context *context, const scenario_spec *spec, const route_path *hero_route,
                             const scenario_observer_list *observers, const scenario_event_list *events) {
    constexpr int MARGIN_CELLS = 2;
    cell_rect bounds = include_route((cell_rect){}, hero_route);
    for (int i = 0; i < observers->count; i++) bounds = include_route(bounds, &observers->items[i].route);
    bounds = rect_expand(bounds, (int)compute_max_sight_radius(spec, observers, events) + MARGIN_CELLS);
    if (bounds.width <= MAP_MAX_DIMENSION && bounds.height <= MAP_MAX_DIMENSION)
        return (map_grid){bounds, ARENA_NEW(context->arena, uint8_t, rect_get_area(bounds))};
    LOAD_FAIL(context, spec->node_ids.fog,
              "the paths and their sight radius span %d x %d cells; fog has a limit of %d x %d", bounds.width,
              bounds.height, MAP_MAX_DIMENSION, MAP_MAX_DIMENSION);
    return (map_grid){};
}

int load_mark_reachable_cells(const map_grid *grid, const route_path *hero_route, uint8_t *mask) {
    int count = 0;
    if (hero_route) {
        /* Every vertex seeds the fill, because a track may jump to a disconnected area. */
        for (int i = 0; i < hero_route->count; i++)
            count += map_flood_fill(grid, point_to_cell(hero_route->items[i].position), mask);
        return count;
    }
    const int area = rect_get_area(grid->bounds);
    for (int i = 0; i < area; i++) {
        mask[i] = !grid->walls[i];
        count += mask[i];
    }
    return count;
}
