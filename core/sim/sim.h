/* The simulation: its state, and the stepping of its systems in a fixed order. A step uses no file, clock or global. */
#pragma once

#include "core/actor/actor_motion.h"
#include "core/base/event_queue.h"
#include "core/base/index_set.h"
#include "core/base/profiler.h"
#include "core/fog/fog_of_war.h"
#include "core/map/blocker_grid.h"
#include "core/scenario/scenario.h"
#include "core/sim/camera.h"
#include "core/sim/footprint_table.h"
#include "core/sim/snow_trail.h"

typedef enum {
    SIM_EVENT_SCRIPTED,
    SIM_EVENT_LIGHTNING,
    SIM_EVENT_HIT,
    SIM_EVENT_DOOR_OPENED,
    SIM_EVENT_ROOM_PHASE
} sim_event_kind;

typedef struct {
    sim_event_kind kind;
    int index; /* The scenario's index of the event, breakable or door; or the new room_phase. */
} sim_event;

typedef struct {
    actor_state actor;
    bool is_active;
} observer_state;

typedef struct fog_memory fog_memory;
typedef struct shelter_history shelter_history;

/* All mutable state. Callers only read it. sim_clone must copy every member that owns memory. */
typedef struct {
    const loaded_scenario *scenario;
    scenario_spec settings;     /* The scenario's settings, as modified by events. */
    int frame;                  /* 0 before the first frame. */
    kahan_sum seconds;          /* Scenario time. */
    kahan_sum playback_seconds; /* The sum of the frames' `dt`, which slow motion makes greater than `seconds`. */
    double dt;                  /* The duration of the latest frame, in playback seconds. */
    event_queue event_queue, hit_queue;
    VEC(sim_event) frame_events; /* The events of the latest frame. */
    actor_state hero;
    observer_state *observers;
    bool *doors_open;
    index_set open_doors, closed_doors;
    blocker_grid collision_grid; /* The walls and the closed doors. */
    fog_of_war **team_fogs;      /* One for each team, and then null. Null without a fog section. */
    fog_of_war *fog_of_war;      /* That of the drawn team, or null. */
    fog_viewer *viewers;         /* Scratch for the actors of one team. */
    cell_rect *sight_regions;    /* Rectangles that cover the drawn team's sight, one for each of its actors. */
    int sight_region_count;
    const fog_grid *fog;        /* The cells of `fog_of_war`, or null. */
    blocker_grid sight_walls;   /* With fog: `collision_grid`, plus the objects that block sight. */
    footprint_table footprints; /* With fog. */
    fog_memory *memory;         /* Null without a fog section. */
    shatter_world *shatter;     /* Null unless scenario_has_shatter. */
    weather_state weather;
    sun_state sun;
    int scheduled_preset;
    snow_trail snow_trail;
    shelter_history *shelters; /* Null unless there is weather, and an object that can change. */
    camera_state camera;
    zone_profiler *profiler; /* May be null. */
} sim_state;

[[nodiscard]] sim_state *sim_create_with_profiler(const loaded_scenario *scenario, zone_profiler *profiler);

static inline sim_state *sim_create(const loaded_scenario *scenario) {
    return sim_create_with_profiler(scenario, nullptr);
}

/* Returns a copy of `sim` that continues identically and may outlive it. The copy has no profiler. It shares the
 * scenario and the reference-counted fragment geometry with `sim`, and may run on another thread. */
[[nodiscard]] sim_state *sim_clone(const sim_state *sim);
void sim_destroy(sim_state *sim);

typedef void (*sim_listener)(const sim_state *sim, void *context);

/* Advances by one frame of `dt` playback seconds. `after_step`, which may be null, is called after each substep. */
void sim_advance_with_listener(sim_state *sim, double dt, sim_listener after_step, void *context);

static inline void sim_advance(sim_state *sim, double dt) {
    sim_advance_with_listener(sim, dt, nullptr, nullptr);
}

/* Returns the time of the latest frame in a video. Without slow motion it is exactly `seconds`. */
static inline double sim_get_playback_time(const sim_state *sim) {
    return sim->seconds.total + time_warp_compute_delay(&sim->scenario->slow_motion, sim->playback_seconds.total);
}

static inline bool sim_is_fog_enabled(const sim_state *sim) {
    return sim->fog && sim->settings.fog.enabled;
}

/* Returns true if the drawn team saw `position` in the last step, or if there is no fog. */
static inline bool sim_is_in_sight(const sim_state *sim, grid_cell position) {
    return !sim_is_fog_enabled(sim) || fog_of_war_is_in_sight(sim->fog_of_war, position);
}

/* Returns true if the fog of `team`, which must exist, records explored cells. */
static inline bool sim_has_explored_cells(const sim_state *sim, int team) {
    return !scenario_has_room_fog(sim->scenario, team) || sim->settings.fog.memory;
}

static inline const actor_state *sim_get_actor(const sim_state *sim, int actor) {
    return actor == ACTOR_HERO ? &sim->hero : &sim->observers[actor].actor;
}

static inline bool sim_is_actor_active(const sim_state *sim, int actor) {
    return actor == ACTOR_HERO ? scenario_has_hero(sim->scenario) : sim->observers[actor].is_active;
}

/* Returns the sight radius of `observer`, in cells. */
static inline double sim_get_observer_radius(const sim_state *sim, int observer) {
    const observer_spec *spec = sim->scenario->observers.items[observer].spec;
    return spec->has.radius ? spec->radius : sim->settings.fog.radius;
}

static inline bool sim_is_weather_enabled(const sim_state *sim) {
    return scenario_has_weather(sim->scenario) && sim->settings.weather.enabled;
}

/* Returns the fraction of the weather that is not clear. */
static inline float sim_get_overcast(const sim_state *sim) {
    return sim_is_weather_enabled(sim) ? (float)(1 - sim->weather.weights[0]) : 0;
}

static inline bool sim_is_shatter_enabled(const sim_state *sim) {
    return sim->shatter && sim->settings.shatter.enabled;
}

shatter_settings sim_make_shatter_settings(const sim_state *sim);

/* The swing of an animated hero is enlarged to the reach of its drawn blade, unless the scenario gives `blade_end`. */
static inline swing_attacker sim_make_attacker(const sim_state *sim) {
    const character_model *character = sim->scenario->hero_character;
    const shatter_spec *rules = &sim->settings.shatter;
    const double factor =
        character && !rules->has.blade_end ? MAX(1, character->strike_distance / rules->blade_end) : 1;
    return (swing_attacker){sim->hero.position, sim->hero.facing, factor * sim->settings.hero.scale};
}
