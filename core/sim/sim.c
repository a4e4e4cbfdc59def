/* Creation, cloning and the step order of the simulation. */
#include "core/sim/sim.h"

#include "core/base/time_step.h"
#include "core/sim/fog_memory.h"
#include "core/sim/shelter_history.h"
#include "core/sim/systems.h"

static actor_params make_hero_params(const sim_state *sim) {
    const hero_spec *hero = &sim->settings.hero;
    return (actor_params){&sim->scenario->route, hero->loop, hero->speed, hero->turn_rate, &sim->scenario->track};
}

/* Reserves capacity for a frame in which every event occurs once, so that no hit or restore allocates. */
static void reserve_frame_events(sim_state *sim) {
    VEC_RESERVE(sim->frame_events, sim->scenario->events.count + sim->scenario->breakables.count + 1);
}

sim_state *sim_create_with_profiler(const loaded_scenario *scenario, zone_profiler *profiler) {
    sim_state *sim = MEM_NEW(sim_state, 1);
    sim->scenario = scenario;
    sim->profiler = profiler;
    sim->settings = scenario->spec;
    for (int i = 0; i < scenario->events.count; i++)
        event_queue_push(&sim->event_queue, i, scenario->events.items[i].spec->at,
                         scenario->events.items[i].spec->every);
    if (scenario_has_hero(scenario)) {
        const actor_params params = make_hero_params(sim);
        sim->hero = actor_make_state(&params, scenario->spec.hero.facing);
    }
    observer_system_init(sim);
    fog_system_init(sim);
    door_system_init(sim);
    profiler_end_zone(profiler, PROFILE_ZONE_LOAD);
    if (scenario_has_shatter(scenario)) shatter_system_init(sim);
    weather_system_init(sim);
    if (sim->fog) sim->memory = fog_memory_create(sim);
    fog_system_update_memory(sim);
    if (scenario_has_weather(scenario) && scenario->props.changeable_objects.count > 0)
        sim->shelters = shelter_history_create(sim);
    reserve_frame_events(sim);
    sim->camera = camera_make_state(&scenario->spec.camera, sim->hero.position);
    return sim;
}

sim_state *sim_clone(const sim_state *sim) {
    sim_state *clone = MEM_COPY(sim, 1);
    clone->profiler = nullptr;
    clone->event_queue = VEC_CLONE(sim->event_queue);
    clone->hit_queue = VEC_CLONE(sim->hit_queue);
    clone->frame_events = VEC_CLONE(sim->frame_events);
    reserve_frame_events(clone);
    clone->observers = MEM_COPY(sim->observers, sim->scenario->observers.count);
    clone->doors_open = MEM_COPY(sim->doors_open, sim->scenario->doors.count);
    clone->open_doors = index_set_clone(&sim->open_doors);
    clone->closed_doors = index_set_clone(&sim->closed_doors);
    clone->collision_grid = blocker_grid_clone(&sim->collision_grid);
    if (sim->fog_of_war) {
        fog_system_clone_fogs(sim, clone);
        clone->sight_walls = blocker_grid_clone(&sim->sight_walls);
        clone->footprints = footprint_table_clone(&sim->footprints);
        clone->memory = fog_memory_clone(sim->memory);
    }
    if (sim->shatter) clone->shatter = shatter_clone(sim->shatter);
    clone->snow_trail = VEC_CLONE(sim->snow_trail);
    if (sim->shelters) clone->shelters = shelter_history_clone(sim->shelters);
    return clone;
}

void sim_destroy(sim_state *sim) {
    if (!sim) return;
    fog_system_free_fogs(sim);
    mem_free(sim->observers);
    blocker_grid_free(&sim->collision_grid);
    index_set_free(&sim->open_doors);
    index_set_free(&sim->closed_doors);
    mem_free(sim->doors_open);
    shelter_history_destroy(sim->shelters);
    mem_free(sim->snow_trail.items);
    shatter_destroy(sim->shatter);
    footprint_table_free(&sim->footprints);
    blocker_grid_free(&sim->sight_walls);
    fog_memory_destroy(sim->memory);
    mem_free(sim->hit_queue.items);
    mem_free(sim->event_queue.items);
    mem_free(sim->frame_events.items);
    mem_free(sim);
}

static void apply_action(sim_state *sim, const scenario_event *event) {
    switch (event->spec->action) {
    case ACTION_CLEAR_MAP: fog_system_clear(sim); break;
    case ACTION_RESTORE: shatter_system_restore(sim, event->target); break;
    case ACTION_OPEN:
    case ACTION_CLOSE: door_system_set_open(sim, event->target, event->spec->action == ACTION_OPEN); break;
    }
}

static void run_events(sim_state *sim) {
    for (int index; event_queue_pop_due(&sim->event_queue, sim->seconds.total, &index);) {
        const scenario_event *event = &sim->scenario->events.items[index];
        field_apply_patches(event->patches, event->patch_count, &sim->settings);
        scenario_inherit_presets(sim->scenario, &sim->settings.weather);
        if (event->spec->has.action) apply_action(sim, event);
        VEC_PUSH(sim->frame_events, (sim_event){SIM_EVENT_SCRIPTED, index});
    }
}

static void step_systems(sim_state *sim, double dt) {
    kahan_sum_add(&sim->seconds, dt);
    run_events(sim);
    profiler_end_zone(sim->profiler, PROFILE_ZONE_OTHER);
    if (sim->shatter) shatter_system_apply_hits(sim);
    const actor_state previous_hero = sim->hero;
    if (scenario_has_hero(sim->scenario)) {
        const actor_params params = make_hero_params(sim);
        actor_step(&sim->hero, &params, dt);
        door_system_step(sim);
        profiler_end_zone(sim->profiler, PROFILE_ZONE_HERO);
    }
    /* Shattering precedes the fog, so that an object stops blocking sight in the step in which it breaks. */
    if (sim_is_shatter_enabled(sim)) shatter_system_step(sim, dt);
    observer_system_step(sim, dt);
    fog_system_step(sim, dt);
    if (sim_is_weather_enabled(sim)) weather_system_step(sim, &previous_hero, dt);
    fog_system_update_memory(sim);
    if (sim_is_fog_enabled(sim)) profiler_end_zone(sim->profiler, PROFILE_ZONE_FOG);
    if (sim_is_weather_enabled(sim) && sim->shelters) weather_system_step_shelters(sim, dt);
    if (sim_is_shatter_enabled(sim)) shatter_system_apply_hit_stop(sim);
    camera_step(&sim->camera, &sim->settings.camera, sim->hero.position, dt);
}

void sim_advance_with_listener(sim_state *sim, double dt, sim_listener after_step, void *context) {
    sim->frame++;
    sim->dt = dt;
    sim->frame_events.count = 0;
    const time_substeps steps =
        time_step_split(time_warp_compute_step(&sim->scenario->slow_motion, sim->playback_seconds.total, dt));
    kahan_sum_add(&sim->playback_seconds, dt);
    for (int i = 0; i < steps.count; i++) {
        step_systems(sim, steps.duration);
        if (after_step) after_step(sim, context);
    }
}
