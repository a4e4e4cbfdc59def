/* Opens and closes doors, and updates the collision and sight grids. */
#include "core/sim/systems.h"

static void set_door(sim_state *sim, int index, bool is_open) {
    index_set_insert(is_open ? &sim->open_doors : &sim->closed_doors, index);
    index_set_remove(is_open ? &sim->closed_doors : &sim->open_doors, index);
    if (sim->doors_open[index] == is_open) return;
    sim->doors_open[index] = is_open;
    const cell_rect cells = sim->scenario->doors.items[index].cells;
    const int delta = is_open ? -1 : 1;
    blocker_grid_adjust_count(&sim->collision_grid, cells, delta);
    fog_system_adjust_blockers(sim, cells, delta);
    shatter_system_set_door(sim, index, is_open);
}

void door_system_init(sim_state *sim) {
    const loaded_scenario *scenario = sim->scenario;
    sim->collision_grid = blocker_grid_create(&scenario->terrain.map);
    sim->doors_open = MEM_NEW(bool, scenario->doors.count);
    sim->open_doors = index_set_create(scenario->doors.count);
    sim->closed_doors = index_set_create(scenario->doors.count);
    for (int i = 0; i < scenario->doors.count; i++) {
        sim->doors_open[i] = true;
        set_door(sim, i, scenario->doors.items[i].spec->open);
    }
}

void door_system_set_open(sim_state *sim, int target, bool is_open) {
    if (target >= 0) {
        set_door(sim, target, is_open);
        return;
    }
    const index_set *pending = is_open ? &sim->closed_doors : &sim->open_doors;
    while (pending->count > 0) set_door(sim, pending->members[0], is_open);
}

void door_system_step(sim_state *sim) {
    for (int i = 0; i < sim->scenario->doors.count; i++) {
        const scenario_door *door = &sim->scenario->doors.items[i];
        if (sim->doors_open[i] || !door->spec->has.opens_within) continue;
        const cell_rect cells = door->cells;
        const ground_point hero = sim->hero.position;
        const ground_point nearest = {CLAMP(hero.x, cells.x, cells.x + cells.width - 1),
                                      CLAMP(hero.z, cells.z, cells.z + cells.height - 1)};
        if (scalar_round_decimal(point_compute_distance(hero, nearest)) > door->spec->opens_within) continue;
        set_door(sim, i, true);
        VEC_PUSH(sim->frame_events, (sim_event){SIM_EVENT_DOOR_OPENED, i});
    }
}
