/* Collects one hash from each simulation system. */
#include "cli/digest/state_hash.h"

#include "cli/digest/hash_geometry.h"

void state_hash_compute_map(const loaded_scenario *scenario, system_hashes *hashes) {
    const map_grid *map = &scenario->terrain.map;
    hash_stream stream = {};
    hash_write_rect(&stream, map->bounds);
    hash_write_bytes(&stream, map->walls, (size_t)rect_get_area(map->bounds));
    if (scenario->walk_grid.walls != map->walls)
        hash_write_bytes(&stream, scenario->walk_grid.walls, (size_t)rect_get_area(map->bounds));
    for (int i = 0; i < scenario->spec.map.rooms.count; i++)
        hash_write_rect(&stream, scenario->spec.map.rooms.items[i]);
    hashes->values[SYSTEM_STATE_MAP] = scenario->terrain.has_map ? hash_stream_flush(&stream) : 0;
}

static uint64_t hash_doors(const sim_state *sim) {
    uint64_t hash = 0;
    for (int i = 0; i < sim->scenario->doors.count; i++) hash = hash_add(hash, sim->doors_open[i]);
    return hash;
}

static uint64_t hash_observers(const sim_state *sim) {
    uint64_t hash = 0;
    for (int i = 0; i < sim->scenario->observers.count; i++) {
        hash = hash_add(hash, sim->observers[i].is_active);
        hash = hash_add(hash, actor_compute_hash(&sim->observers[i].actor));
    }
    return hash;
}

static uint64_t hash_fog(const sim_state *sim) {
    if (!sim_is_fog_enabled(sim)) return 0;
    uint64_t hash = fog_of_war_compute_hash(sim->team_fogs[0]);
    for (int team = 1; team < sim->scenario->teams.count; team++)
        hash = hash_add(hash, fog_of_war_compute_hash(sim->team_fogs[team]));
    const room_fog *rooms = fog_of_war_get_rooms(sim->team_fogs[0]);
    return rooms ? hash_add(hash, room_fog_get_status(rooms).phase) : hash_add_number(hash, sim->settings.fog.radius);
}

/* Presets are indexed in the order of their JSON keys, so their weights are hashed by name and summed. */
static uint64_t hash_weather(const sim_state *sim) {
    if (!sim_is_weather_enabled(sim)) return 0;
    weather_state weather = sim->weather;
    uint64_t weight_sum = 0;
    for (int i = 0; i < sim->scenario->preset_count; i++) {
        if (weather.weights[i] != 0)
            weight_sum += hash_add_string(hash_add_number(0, weather.weights[i]), sim->scenario->preset_names[i]);
        weather.weights[i] = 0;
    }
    const uint64_t hash = hash_add(hash_add(weather_compute_hash(&weather), weight_sum), weather.is_flashing);
    return hash_add_string(sun_add_to_hash(hash, &sim->sun), sim->scenario->preset_names[sim->scheduled_preset]);
}

void state_hash_compute_systems(const sim_state *sim, system_hashes *hashes) {
    uint64_t *values = hashes->values;
    values[SYSTEM_STATE_HERO] = scenario_has_hero(sim->scenario) ? actor_compute_hash(&sim->hero) : 0;
    values[SYSTEM_STATE_DOORS] = hash_doors(sim);
    values[SYSTEM_STATE_OBSERVERS] = hash_observers(sim);
    values[SYSTEM_STATE_FOG] = hash_fog(sim);
    values[SYSTEM_STATE_WEATHER] = hash_weather(sim);
    values[SYSTEM_STATE_SHATTER] = sim_is_shatter_enabled(sim) ? shatter_compute_hash(sim->shatter) : 0;
    values[SYSTEM_STATE_PHYSICS] = sim_is_shatter_enabled(sim) ? shatter_compute_physics_hash(sim->shatter) : 0;
}
