/* The entry points of each system, which connect it to the scenario and to the other systems. Private to core/sim. */
#pragma once

#include "core/sim/sim.h"

/* observer_system.c */
void observer_system_init(sim_state *sim);
void observer_system_step(sim_state *sim, double dt);

/* fog_system.c */
void fog_system_init(sim_state *sim);
/* Replaces the teams' fogs in `clone`, a shallow copy of `sim`, with copies of its own. */
void fog_system_clone_fogs(const sim_state *sim, sim_state *clone);
void fog_system_free_fogs(sim_state *sim);
void fog_system_step(sim_state *sim, double dt);
void fog_system_clear(sim_state *sim);
/* Records what is in sight in `sim->memory`. It runs after every system that changes an appearance. */
void fog_system_update_memory(sim_state *sim);
/* `delta` is 1 to add a blocker to `cells`, and -1 to remove it. */
void fog_system_adjust_blockers(sim_state *sim, cell_rect cells, int delta);
/* Updates the footprint of `object`, which has moved, broken or been restored. */
void fog_system_update_object(sim_state *sim, int object);

/* door_system.c. A `target` of -1 selects all doors. */
void door_system_init(sim_state *sim);
void door_system_set_open(sim_state *sim, int target, bool is_open);
void door_system_step(sim_state *sim);

/* shatter_system.c */
void shatter_system_init(sim_state *sim);
/* `target` is an object, or -1 for all. */
void shatter_system_restore(sim_state *sim, int target);
void shatter_system_set_door(sim_state *sim, int door, bool is_open);
void shatter_system_apply_hits(sim_state *sim);
void shatter_system_step(sim_state *sim, double dt);
/* Starts the hit-stop if an object that broke in this step was in sight. */
void shatter_system_apply_hit_stop(sim_state *sim);

/* weather_system.c */
void weather_system_init(sim_state *sim);
/* `previous_hero` is the hero before this step. */
void weather_system_step(sim_state *sim, const actor_state *previous_hero, double dt);
/* Steps `sim->shelters`. It runs after fog_system_update_memory. */
void weather_system_step_shelters(sim_state *sim, double dt);
