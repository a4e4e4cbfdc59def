/* Viewers from actors, and the line of sight between two actors. */
#include "core/sim/actor_sight.h"

/* A path tangent to the vertex of a wall or an obstacle has one point in its cell, from which a viewer would see what
 * no floor does. */
static ground_point get_viewer_position(const sim_state *sim, int actor) {
    const loaded_scenario *scenario = sim->scenario;
    ground_point position = sim_get_actor(sim, actor)->position;
    if (scenario->terrain.has_map && !map_resolve_penetration(&scenario->walk_grid, &position, 0))
        map_resolve_penetration(&scenario->terrain.map, &position, 0);
    return position;
}

fog_viewer actor_sight_make_viewer(const sim_state *sim, int actor) {
    fog_viewer viewer = {get_viewer_position(sim, actor), .facing = sim_get_actor(sim, actor)->facing};
    if (!sim_is_actor_active(sim, actor)) return viewer;
    if (actor == ACTOR_HERO) {
        viewer.radius = sim->settings.fog.radius;
        return viewer;
    }
    viewer.radius = sim_get_observer_radius(sim, actor);
    viewer.half_angle = sim->scenario->observers.items[actor].spec->half_angle;
    viewer.has_cone = viewer.half_angle < VIEWER_MAX_HALF_ANGLE;
    return viewer;
}

bool actor_sight_sees_actor(const sim_state *sim, int actor, int target) {
    if (actor == target || !sim_is_actor_active(sim, actor) || !sim_is_actor_active(sim, target)) return false;
    const ground_point position = get_viewer_position(sim, target);
    const int team = scenario_get_actor_team(sim->scenario, actor);
    if (scenario_has_room_fog(sim->scenario, team))
        return !sim_is_fog_enabled(sim) || fog_of_war_is_in_sight(sim->team_fogs[team], point_to_cell(position));
    const fog_viewer viewer = actor_sight_make_viewer(sim, actor);
    return fog_viewer_sees_point(&viewer, &sim->sight_walls.map, position);
}
