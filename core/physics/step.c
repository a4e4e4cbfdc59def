/* The order of the stages of a step. */
#include "core/physics/world.h"

void physics_world_step(physics_world *world, double dt) {
    /* A shorter step would overflow the speeds that close gaps. */
    constexpr double MIN_TIME_STEP = 1e-12;
    const float time_step = (float)MAX(dt, MIN_TIME_STEP);
    /* The last step predicted this one, so that calls between them find the bodies at their new poses. */
    for (int i = 0; i < world->awake_bodies.count; i++) {
        const int id = world->awake_bodies.items[i];
        if (world->bodies.items[id].predicted_time != time_step) body_update_bounds(world, id, time_step);
    }
    pair_find_new_pairs(world);
    narrow_phase_update_contacts(world, time_step);
    solver_solve_contacts(world, time_step);
    integration_advance_bodies(world, time_step);
    sweep_move_bodies(world);
    impacts_list_pairs(world);
    sleep_update_bodies(world, time_step);
    for (int i = 0; i < world->awake_bodies.count; i++)
        body_update_bounds(world, world->awake_bodies.items[i], time_step);
}
