/* Steps each team's fog of war and the drawn team's memory. */
#include "core/sim/actor_sight.h"
#include "core/sim/fog_memory.h"
#include "core/sim/systems.h"

static room_rules make_room_rules(const fog_spec *spec) {
    return (room_rules){ROOM_FOG_RULES(RULE_COPY_MEMBER, *spec).occlusion = spec->occlusion, .memory = spec->memory};
}

static room_viewer make_room_viewer(const sim_state *sim) {
    const fog_viewer hero = actor_sight_make_viewer(sim, ACTOR_HERO);
    return (room_viewer){scenario_has_hero(sim->scenario), hero.position, hero.facing};
}

static fog_of_war *create_fog(const sim_state *sim, int team) {
    const loaded_scenario *scenario = sim->scenario;
    const map_grid *map = &scenario->terrain.map;
    if (!scenario_has_room_fog(scenario, team))
        return fog_of_war_create_from_grid(fog_create(map, scenario->reachable_mask));
    const room_rules rules = make_room_rules(&scenario->spec.fog);
    const rect_list rooms = scenario->spec.map.rooms;
    return fog_of_war_create_from_rooms(
        room_fog_create(map, rooms.items, rooms.count, scenario->reachable_mask, &rules, make_room_viewer(sim)));
}

static void adjust_object_blockers(sim_state *sim, rect_list blocked_cells, int delta) {
    for (int i = 0; i < blocked_cells.count; i++) fog_system_adjust_blockers(sim, blocked_cells.items[i], delta);
}

/* Allocates the fogs of `sim`, as copies of those of `source` unless that is null. */
static void allocate_fogs(sim_state *sim, const sim_state *source) {
    const scenario_teams *teams = &sim->scenario->teams;
    const int max_actor_count = sim->scenario->observers.count + 1;
    sim->team_fogs = MEM_NEW(fog_of_war *, teams->count + 1);
    for (int team = 0; team < teams->count; team++)
        sim->team_fogs[team] = source ? fog_of_war_clone(source->team_fogs[team]) : create_fog(sim, team);
    sim->fog_of_war = sim->team_fogs[teams->drawn_team];
    sim->fog = fog_of_war_get_cells(sim->fog_of_war);
    sim->viewers = MEM_NEW(fog_viewer, max_actor_count);
    sim->sight_regions = MEM_NEW(cell_rect, max_actor_count);
    sim->sight_region_count = fog_of_war_get_sight_regions(sim->fog_of_war, &(fog_of_war_input){}, sim->sight_regions);
}

void fog_system_clone_fogs(const sim_state *sim, sim_state *clone) {
    allocate_fogs(clone, sim);
}

void fog_system_free_fogs(sim_state *sim) {
    for (int team = 0; sim->team_fogs && sim->team_fogs[team]; team++) fog_of_war_destroy(sim->team_fogs[team]);
    mem_free((void *)sim->team_fogs);
    mem_free(sim->viewers);
    mem_free(sim->sight_regions);
}

void fog_system_init(sim_state *sim) {
    const loaded_scenario *scenario = sim->scenario;
    if (!scenario_has_fog(scenario)) return;
    allocate_fogs(sim, nullptr);
    sim->sight_walls = blocker_grid_create(&scenario->terrain.map);
    sim->footprints = footprint_table_create(scenario);
    for (int i = 0; i < scenario->objects.count; i++)
        adjust_object_blockers(sim, scenario->objects.items[i].blocked_cells, 1);
}

void fog_system_adjust_blockers(sim_state *sim, cell_rect cells, int delta) {
    if (!sim->fog) return;
    blocker_grid_adjust_count(&sim->sight_walls, cells, delta);
    for (int i = 0; i < rect_get_area(cells); i++) {
        const grid_cell position = rect_get_cell(cells, i);
        const bool is_wall = map_is_wall(&sim->sight_walls.map, position);
        for (int team = 0; team < sim->scenario->teams.count; team++)
            fog_of_war_set_wall(sim->team_fogs[team], position, is_wall);
    }
}

void fog_system_update_object(sim_state *sim, int object) {
    if (!sim->fog) return;
    footprint_builder builder = {.clip = sim->scenario->terrain.map.bounds};
    const object_footprint previous = footprint_table_get(&sim->footprints, object);
    const object_footprint current = object_footprint_compute(sim->scenario, sim->shatter, object, &builder);
    if (!object_footprints_block_same_cells(&previous, &current)) {
        adjust_object_blockers(sim, current.blocked_cells, 1);
        adjust_object_blockers(sim, previous.blocked_cells, -1);
    }
    footprint_table_set(&sim->footprints, object, &current);
    if (current.is_moved && sim->memory) fog_memory_track_moved_object(sim->memory, object);
    footprint_builder_free(&builder);
}

void fog_system_clear(sim_state *sim) {
    for (int team = 0; team < sim->scenario->teams.count; team++) fog_of_war_clear(sim->team_fogs[team]);
}

/* An inactive observer keeps its index among the viewers, so that the others can reuse their sight. */
static void step_team(sim_state *sim, int team, double dt) {
    const scenario_team *members = &sim->scenario->teams.items[team];
    const fog_spec *spec = &sim->settings.fog;
    fog_of_war *fog = sim->team_fogs[team];
    for (int i = 0; i < members->actor_count; i++) sim->viewers[i] = actor_sight_make_viewer(sim, members->actors[i]);
    const fog_of_war_input input = {{FOG_RULES(RULE_COPY_MEMBER, *spec)},
                                    sim->viewers,
                                    members->actor_count,
                                    make_room_rules(spec),
                                    make_room_viewer(sim)};
    const bool has_phase_changed = fog_of_war_step(fog, &input, dt);
    if (has_phase_changed) {
        const room_phase phase = room_fog_get_status(fog_of_war_get_rooms(fog)).phase;
        VEC_PUSH(sim->frame_events, (sim_event){SIM_EVENT_ROOM_PHASE, (int)phase});
    }
    if (fog == sim->fog_of_war) sim->sight_region_count = fog_of_war_get_sight_regions(fog, &input, sim->sight_regions);
}

void fog_system_step(sim_state *sim, double dt) {
    if (!sim_is_fog_enabled(sim)) return;
    for (int team = 0; team < sim->scenario->teams.count; team++) step_team(sim, team, dt);
    profiler_end_zone(sim->profiler, PROFILE_ZONE_FOG);
}

void fog_system_update_memory(sim_state *sim) {
    if (!sim->memory) return;
    if (sim_is_fog_enabled(sim)) {
        fog_memory_update(sim->memory, sim, sim->sight_regions, sim->sight_region_count);
    } else {
        fog_memory_update(sim->memory, sim, &sim->scenario->terrain.map.bounds, 1);
    }
}
