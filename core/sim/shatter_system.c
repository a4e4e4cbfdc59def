/* Applies scheduled hits and restores to the shatter world, and updates the sight blockers. */
#include "core/sim/fog_memory.h"
#include "core/sim/systems.h"

shatter_settings sim_make_shatter_settings(const sim_state *sim) {
    const shatter_spec *spec = &sim->settings.shatter;
    const scene_terrain *terrain = &sim->scenario->terrain;
    return (shatter_settings){{SHATTER_RULES(RULE_COPY_MEMBER, *spec)},
                              spec->pieces,
                              spec->lifetime,
                              {terrain->has_map ? &sim->collision_grid.map : nullptr, terrain->wall_height},
                              .has_manual_hit_stop = true,
                              .physics = spec->physics};
}

void shatter_system_init(sim_state *sim) {
    const loaded_scenario *scenario = sim->scenario;
    for (int i = 0; i < scenario->hits.count; i++)
        event_queue_push(&sim->hit_queue, i, scenario->hits.items[i].spec->at, scenario->hits.items[i].spec->every);
    shatter_object *objects = MEM_NEW(shatter_object, scenario->breakables.count);
    for (int i = 0; i < scenario->breakables.count; i++) objects[i] = scenario->breakables.items[i].shatter_params;
    const shatter_settings settings = sim_make_shatter_settings(sim);
    const shatter_scene scene = {scenario->props.list.items, scenario->props.list.count, scenario->solids.items,
                                 &scenario->terrain, scenario->props.has_ground_plane};
    sim->shatter = shatter_create(objects, scenario->breakables.count, &scene, &settings);
    mem_free(objects);
    profiler_end_zone(sim->profiler, PROFILE_ZONE_BAKE);
}

static void update_changed_objects(sim_state *sim) {
    for (int object; (object = shatter_pop_changed_prop(sim->shatter)) >= 0;) fog_system_update_object(sim, object);
}

void shatter_system_restore(sim_state *sim, int target) {
    if (!sim->shatter) return;
    if (target >= 0) {
        shatter_restore_prop(sim->shatter, target);
    } else {
        shatter_restore_all(sim->shatter);
    }
    update_changed_objects(sim);
}

void shatter_system_set_door(sim_state *sim, int door, bool is_open) {
    if (!sim->shatter || sim->scenario->props.list.count == 0) return;
    shatter_set_prop_enabled(sim->shatter, scenario_get_door_prop(sim->scenario, door, is_open), true);
    shatter_set_prop_enabled(sim->shatter, scenario_get_door_prop(sim->scenario, door, !is_open), false);
}

static void apply_hit(sim_state *sim, const shatter_settings *settings, const scenario_hit *source, double power) {
    const loaded_scenario *scenario = sim->scenario;
    const hit_spec *spec = source->spec;
    shatter_hit hit = {.source = spec->has.from ? spec->from : sim->hero.position,
                       .power = power,
                       .has_point = spec->has.point,
                       .point = spec->point,
                       .radius = spec->has.radius ? spec->radius : (double)INFINITY,
                       .has_source = spec->has.from};
    if (source->target < 0) {
        for (int i = 0; i < scenario->breakables.count; i++) shatter_apply_hit(sim->shatter, settings, i, &hit);
        return;
    }
    const vec3d base =
        shatter_get_prop_status(sim->shatter, scenario->breakables.items[source->target].object).pose.position;
    if (!spec->has.from && !scenario_has_hero(scenario)) hit.source = (ground_point){base.x - 1, base.z};
    shatter_apply_hit(sim->shatter, settings, source->target, &hit);
}

void shatter_system_apply_hits(sim_state *sim) {
    const loaded_scenario *scenario = sim->scenario;
    const shatter_settings settings = sim_make_shatter_settings(sim);
    const bool has_cut = sim_is_shatter_enabled(sim) && shatter_bake(sim->shatter, &settings);
    /* Under fog all objects are cut in one step: the length of the queue would reveal those that are hidden. */
    while (has_cut && sim_is_fog_enabled(sim) && shatter_count_pending_pieces(sim->shatter) > 0)
        shatter_bake(sim->shatter, &settings);
    profiler_end_zone(sim->profiler, has_cut ? PROFILE_ZONE_BAKE : PROFILE_ZONE_OTHER);
    for (int index; event_queue_pop_due(&sim->hit_queue, sim->seconds.total, &index);) {
        const scenario_hit *hit = &scenario->hits.items[index];
        const double power = hit->spec->has.power ? hit->spec->power : settings.rules.power;
        if (!sim_is_shatter_enabled(sim)) continue;
        if (hit->spec->swing) {
            shatter_start_swing(sim->shatter, power);
        } else {
            apply_hit(sim, &settings, hit, power);
        }
    }
    profiler_end_zone(sim->profiler, PROFILE_ZONE_DEBRIS);
}

void shatter_system_step(sim_state *sim, double dt) {
    const shatter_settings settings = sim_make_shatter_settings(sim);
    const swing_attacker hero = sim_make_attacker(sim);
    shatter_step(sim->shatter, &settings, scenario_has_hero(sim->scenario) ? &hero : nullptr, dt);
    const shatter_hits hits = shatter_get_latest_hits(sim->shatter);
    for (int i = 0; i < hits.count; i++) VEC_PUSH(sim->frame_events, (sim_event){SIM_EVENT_HIT, hits.objects[i]});
    update_changed_objects(sim);
    profiler_end_zone(sim->profiler, PROFILE_ZONE_DEBRIS);
}

void shatter_system_apply_hit_stop(sim_state *sim) {
    const shatter_hits hits = shatter_get_latest_hits(sim->shatter);
    for (int i = 0; i < hits.count; i++) {
        const int object = sim->scenario->breakables.items[hits.objects[i]].object;
        if (sim_is_fog_enabled(sim) && !fog_memory_is_object_in_sight(sim->memory, object)) continue;
        const shatter_rules rules = sim_make_shatter_settings(sim).rules;
        if (shatter_get_status(sim->shatter, &rules, hits.objects[i]).is_broken_by_impact) continue;
        shatter_start_hit_stop(sim->shatter, &rules);
        return;
    }
}
