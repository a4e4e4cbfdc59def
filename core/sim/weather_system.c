/* Selects the scheduled preset by binary search, and steps the weather and what it leaves on the ground. */
#include "core/base/binary_search.h"
#include "core/base/time_step.h"
#include "core/sim/hero_rig.h"
#include "core/sim/shelter_history.h"
#include "core/sim/systems.h"

static int find_scheduled_preset(const sim_state *sim) {
    const weather_spec *weather = &sim->settings.weather;
    const double now = sim->seconds.total + TIME_STEP_EPSILON,
                 time = weather->has.repeat ? fmod(now, weather->repeat) : now;
    int started_count; /* The number of changes at or before `time`. */
    FIND_PARTITION_POINT(started_count, i, sim->scenario->weather_schedule.count,
                         sim->scenario->weather_schedule.items[i].seconds <= time);
    return started_count > 0 ? sim->scenario->weather_schedule.items[started_count - 1].preset : 0;
}

/* The result points into `presets`. */
static weather_input make_weather_input(const sim_state *sim, weather_preset presets[WEATHER_MAX_PRESETS]) {
    const weather_spec *weather = &sim->settings.weather;
    for (int i = 0; i < sim->scenario->preset_count; i++)
        presets[i] = (weather_preset){PRESET_WEATHER_VALUES(RULE_COPY_MEMBER, weather->resolved_presets[i])};
    return (weather_input){{WEATHER_RULES(RULE_COPY_MEMBER, *weather).dry_rate = weather->dry_rate},
                           presets,
                           sim->scenario->preset_count,
                           sim->scheduled_preset,
                           scenario_derive_seed(sim->scenario, STREAM_LIGHTNING),
                           sim->scenario->preset_blend_order};
}

static void step_sun(sim_state *sim, double dt) {
    const weather_spec *weather = &sim->settings.weather;
    sun_params presets[WEATHER_MAX_PRESETS];
    for (int i = 0; i < sim->scenario->preset_count; i++)
        presets[i] = (sun_params){PRESET_SUN_VALUES(RULE_COPY_MEMBER, weather->resolved_presets[i])};
    sun_step(&sim->sun, &(sun_input){presets, sim->weather.weights, sim->scenario->preset_count, sim->scheduled_preset,
                                     scalar_exp(-weather->blend_rate * dt), sim->scenario->preset_blend_order});
}

void weather_system_init(sim_state *sim) {
    sim->scheduled_preset = find_scheduled_preset(sim);
    weather_preset presets[WEATHER_MAX_PRESETS];
    const weather_input input = make_weather_input(sim, presets);
    sim->weather = weather_start(&input);
    step_sun(sim, 0);
}

/* Adds a footprint for each foot that landed since the hero was `previous`. */
static void add_footprints(sim_state *sim, const actor_state *previous) {
    constexpr double MAX_CYCLES_PER_STEP = 4; /* A longer move is a jump in a recorded track. */
    const hero_gait gait = hero_rig_get_gait(sim);
    const double start = previous->distance.total, end = sim->hero.distance.total;
    if (end <= start || end - start > MAX_CYCLES_PER_STEP * gait.cycle_length) return;
    const int last_cycle_offset = (int)(floor(end / gait.cycle_length) - floor(start / gait.cycle_length));
    const double cosine = scalar_cos(sim->hero.facing / DEGREES_PER_RADIAN);
    const double sine = scalar_sin(sim->hero.facing / DEGREES_PER_RADIAN);
    for (int i = 0; i < GAIT_FOOT_COUNT * (last_cycle_offset + 1); i++) {
        const hero_footfall *footfall = &gait.footfalls[i % GAIT_FOOT_COUNT];
        const int cycle_offset = i / GAIT_FOOT_COUNT;
        const double cycle = floor(start / gait.cycle_length) + cycle_offset;
        const double distance = cycle * gait.cycle_length + footfall->distance;
        if (distance <= start || distance > end) continue;
        const ground_point body =
            point_lerp(previous->position, sim->hero.position, (distance - start) / (end - start));
        const ground_point position = {body.x + footfall->forward * cosine + footfall->right * sine,
                                       body.z - footfall->forward * sine + footfall->right * cosine};
        if (!sim_is_in_sight(sim, point_to_cell(position))) continue;
        snow_trail_add_footprint(&sim->snow_trail, (snow_footprint){position, sim->hero.facing, gait.foot_length,
                                                                    sim->weather.snow_cover, footfall->right < 0});
    }
}

static void step_snow_trail(sim_state *sim, const actor_state *previous_hero, double dt) {
    const weather_spec *spec = &sim->settings.weather;
    const double snow_cover = spec->footprints ? sim->weather.snow_cover : 0;
    snow_trail_fill(&sim->snow_trail, spec->footprint_fill_rate * sim->weather.current.snow * dt, snow_cover);
    if (snow_cover > 0) add_footprints(sim, previous_hero);
}

void weather_system_step(sim_state *sim, const actor_state *previous_hero, double dt) {
    sim->scheduled_preset = find_scheduled_preset(sim);
    weather_preset presets[WEATHER_MAX_PRESETS];
    const weather_input input = make_weather_input(sim, presets);
    weather_step(&sim->weather, &input, sim->seconds.total, dt);
    step_sun(sim, dt);
    if (sim->weather.has_struck) VEC_PUSH(sim->frame_events, (sim_event){SIM_EVENT_LIGHTNING, 0});
    if (scenario_has_hero(sim->scenario)) step_snow_trail(sim, previous_hero, dt);
    profiler_end_zone(sim->profiler, PROFILE_ZONE_WEATHER);
}

void weather_system_step_shelters(sim_state *sim, double dt) {
    weather_preset presets[WEATHER_MAX_PRESETS];
    const weather_input input = make_weather_input(sim, presets);
    shelter_history_step(sim->shelters, sim, &input, dt);
    profiler_end_zone(sim->profiler, PROFILE_ZONE_WEATHER);
}
