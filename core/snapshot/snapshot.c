/* Builds a snapshot section by section, skipping the sections that a path filter excludes. */
#include "core/snapshot/snapshot.h"
#include "core/sim/actor_sight.h"
#include "core/sim/shelter_history.h"
#include "core/snapshot/json_builder.h"
#include "core/snapshot/json_path.h"

#include <limits.h>
#include <stdio.h>

typedef struct {
    bool include_grids;
    bool is_for_printing; /* The numbers of objects may be raw text. */
} snapshot_options;

static void add_pair(cJSON *object, const char *key, double first, double second) {
    json_builder_add_numbers(object, key, (double[]){first, second}, 2);
}

static void add_map_cells(cJSON *section, const loaded_scenario *scenario) {
    const map_grid *map = &scenario->terrain.map;
    cJSON *rows = cJSON_AddArrayToObject(section, "rows"), *rooms = cJSON_AddArrayToObject(section, "room_rects");
    char *row = MEM_NEW(char, map->bounds.width + 1);
    for (int z = 0; z < map->bounds.height; z++) {
        for (int x = 0; x < map->bounds.width; x++) {
            const int index = z * map->bounds.width + x;
            row[x] = (char)(map->walls[index] ? '#' : scenario->walk_grid.walls[index] ? '~' : '.');
        }
        cJSON_AddItemToArray(rows, cJSON_CreateString(row));
    }
    mem_free(row);
    for (int i = 0; i < scenario->spec.map.rooms.count; i++) {
        const cell_rect room = scenario->spec.map.rooms.items[i];
        cJSON_AddItemToArray(rooms, cJSON_CreateIntArray((int[]){room.x, room.z, room.width, room.height}, 4));
    }
}

static void add_map(cJSON *snapshot, const loaded_scenario *scenario, bool include_grids) {
    const cell_rect bounds = scenario->terrain.map.bounds;
    cJSON *section = cJSON_AddObjectToObject(snapshot, "map");
    add_pair(section, "size", bounds.width, bounds.height);
    add_pair(section, "origin", bounds.x, bounds.z);
    cJSON_AddNumberToObject(section, "wall_cells", scenario->wall_cell_count);
    cJSON_AddNumberToObject(section, "reachable_cells", scenario->reachable_cell_count);
    cJSON_AddNumberToObject(section, "rooms", scenario->spec.map.rooms.count);
    if (include_grids) add_map_cells(section, scenario);
}

static void add_hero(cJSON *snapshot, const sim_state *sim) {
    cJSON *section = cJSON_AddObjectToObject(snapshot, "hero");
    add_pair(section, "position", sim->hero.position.x, sim->hero.position.z);
    cJSON_AddNumberToObject(section, "facing", scalar_round_decimal(sim->hero.facing));
    cJSON_AddNumberToObject(section, "route_length", route_get_length(&sim->scenario->route));
}

typedef void (*list_writer)(FILE *out, const sim_state *sim);

/* Lists as large as the map are written as text: a node for each cell would take gigabytes. */
static void add_raw_list(cJSON *section, const char *key, const sim_state *sim, list_writer write) {
    char *text = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fputc('[', out);
    write(out, sim);
    fputc(']', out);
    fclose(out);
    cJSON_AddRawToObject(section, key, text);
    free(text); /* open_memstream uses the C library's allocator. */
}

static void write_unseen(FILE *out, const sim_state *sim) {
    const cell_rect bounds = sim->scenario->terrain.map.bounds;
    const char *separator = "";
    for (int i = 0; i < rect_get_area(bounds); i++) {
        const grid_cell cell = rect_get_cell(bounds, i);
        if (sim->scenario->reachable_mask[i] && fog_get_cell(sim->fog, cell).explored <= FOG_COUNT_THRESHOLD) {
            fprintf(out, "%s[%d,%d]", separator, cell.x, cell.z);
            separator = ",";
        }
    }
}

static void write_cells(FILE *out, const sim_state *sim, bool explored) {
    const cell_rect bounds = sim->scenario->terrain.map.bounds;
    for (int z = 0; z < bounds.height; z++) {
        fputs(z > 0 ? ",[" : "[", out);
        for (int x = 0; x < bounds.width; x++) {
            const fog_cell state = fog_get_cell(sim->fog, (grid_cell){bounds.x + x, bounds.z + z});
            const float value = explored ? state.explored : state.visible;
            if (x > 0) fputc(',', out);
            if (value == 0) {
                fputc('0', out);
            } else {
                fprintf(out, "%.7g", value);
            }
        }
        fputc(']', out);
    }
}

static void write_visible(FILE *out, const sim_state *sim) {
    write_cells(out, sim, false);
}

static void write_explored(FILE *out, const sim_state *sim) {
    write_cells(out, sim, true);
}

static const char *const phase_names[] = {"room", "entering_room", "leaving_room", "corridor"};

static void add_room_status(cJSON *section, room_status status) {
    cJSON_AddStringToObject(section, "phase", phase_names[status.phase]);
    cJSON_AddItemToObject(section, "room", status.room < 0 ? cJSON_CreateNull() : cJSON_CreateNumber(status.room));
    cJSON_AddNumberToObject(section, "blend", status.blend);
}

static void add_fog(cJSON *snapshot, const sim_state *sim, bool include_grids) {
    const fog_counts counts = fog_get_counts(sim->fog);
    cJSON *section = cJSON_AddObjectToObject(snapshot, "fog");
    if (fog_of_war_get_rooms(sim->fog_of_war)) {
        add_room_status(section, room_fog_get_status(fog_of_war_get_rooms(sim->fog_of_war)));
    } else {
        cJSON_AddNumberToObject(section, "radius", sim->settings.fog.radius);
    }
    cJSON_AddNumberToObject(section, "visible_cells", counts.visible);
    cJSON_AddNumberToObject(section, "explored_cells", counts.explored);
    cJSON_AddNumberToObject(section, "unseen_cells", sim->scenario->reachable_cell_count - counts.explored_targets);
    if (!include_grids) return;
    add_raw_list(section, "unseen", sim, write_unseen);
    add_raw_list(section, "visible", sim, write_visible);
    add_raw_list(section, "explored", sim, write_explored);
}

static void add_teams(cJSON *snapshot, const sim_state *sim) {
    cJSON *section = cJSON_AddObjectToObject(snapshot, "teams");
    for (int i = 0; i < sim->scenario->teams.count; i++) {
        const fog_counts counts = fog_get_counts(fog_of_war_get_cells(sim->team_fogs[i]));
        cJSON *team = cJSON_AddObjectToObject(section, sim->scenario->teams.items[i].name);
        cJSON_AddNumberToObject(team, "visible_cells", counts.visible);
        cJSON_AddNumberToObject(team, "explored_cells", counts.explored);
    }
}

static void add_weather(cJSON *snapshot, const sim_state *sim) {
    const weather_state *weather = &sim->weather;
    cJSON *section = cJSON_AddObjectToObject(snapshot, "weather");
    cJSON_AddStringToObject(section, "preset", sim->scenario->preset_names[sim->scheduled_preset]);
    cJSON *weights = cJSON_AddObjectToObject(section, "weights");
    for (int i = 0; i < sim->scenario->preset_count; i++)
        cJSON_AddNumberToObject(weights, sim->scenario->preset_names[i], weather->weights[i]);
    cJSON_AddNumberToObject(section, "sun", weather->current.sun);
    cJSON_AddNumberToObject(section, "sun_elevation", sim->sun.current.sun_elevation);
    cJSON_AddNumberToObject(section, "sun_azimuth", sim->sun.current.sun_azimuth);
    cJSON_AddNumberToObject(section, "ambient", weather->current.ambient);
    cJSON_AddNumberToObject(section, "fog_density", weather->current.fog_density);
    cJSON_AddNumberToObject(section, "rain", weather->current.rain);
    cJSON_AddNumberToObject(section, "snow", weather->current.snow);
    add_pair(section, "wind", weather->current.wind.x, weather->current.wind.z);
    cJSON_AddNumberToObject(section, "wetness", weather->wetness);
    cJSON_AddNumberToObject(section, "snow_cover", weather->snow_cover);
    cJSON_AddNumberToObject(section, "puddle_level", weather->puddle_level);
    cJSON_AddNumberToObject(section, "footprints", sim->snow_trail.count);
    cJSON_AddBoolToObject(section, "lightning", weather->is_flashing);
}

static void add_pose(cJSON *object, physics_pose pose) {
    const vec3d position = pose.position, axis = pose.rotation.xyz;
    json_builder_add_numbers(object, "position", (double[]){position.x, position.y, position.z}, 3);
    json_builder_add_numbers(object, "rotation", (double[]){axis.x, axis.y, axis.z, pose.rotation.w}, 4);
}

static void add_fragments(cJSON *object, const sim_state *sim, const shatter_rules *rules, int index,
                          piece_list pieces) {
    cJSON *fragments = cJSON_AddArrayToObject(object, "fragments");
    const bool is_gone = shatter_get_state(sim->shatter, index) == SHATTER_REMOVED;
    for (int i = 0; i < pieces.count; i++) {
        const shatter_fragment state = shatter_get_fragment(sim->shatter, index, i);
        if (state.state == FRAGMENT_REPLACED || (state.state == FRAGMENT_REMOVED && !is_gone)) continue;
        const vec3d site = pieces.items[i].site;
        cJSON *fragment = json_builder_append_object(fragments);
        json_builder_add_numbers(fragment, "site", (double[]){site.x, site.y, site.z}, 3);
        cJSON_AddNumberToObject(fragment, "volume", pieces.items[i].volume);
        add_pose(fragment, (physics_pose){state.position, state.rotation});
        cJSON_AddNumberToObject(fragment, "lowest",
                                scalar_round_decimal(shatter_get_fragment_min_height(sim->shatter, rules, index, i)));
        cJSON_AddBoolToObject(fragment, "attached", state.state == FRAGMENT_ATTACHED);
    }
}

static const char *get_breakable_id(const loaded_scenario *scenario, int index) {
    return scenario->objects.items[scenario->breakables.items[index].object].id;
}

static const char *get_object_id(const loaded_scenario *scenario, int index) {
    return scenario->objects.items[scenario->props.changeable_objects.items[index]].id;
}

static const char *get_door_id(const loaded_scenario *scenario, int index) {
    return scenario->doors.items[index].id;
}

static const char *get_observer_id(const loaded_scenario *scenario, int index) {
    return scenario->observers.items[index].id;
}

static void fill_door(cJSON *door, const sim_state *sim, int index, [[maybe_unused]] snapshot_options options) {
    cJSON_AddBoolToObject(door, "open", sim->doors_open[index]);
}

static void fill_observer(cJSON *observer, const sim_state *sim, int index, [[maybe_unused]] snapshot_options options) {
    cJSON_AddBoolToObject(observer, "active", sim->observers[index].is_active);
    add_pair(observer, "position", sim->observers[index].actor.position.x, sim->observers[index].actor.position.z);
    const loaded_scenario *scenario = sim->scenario;
    if (!observer_has_sight_keys(scenario->observers.items[index].spec)) return;
    cJSON_AddStringToObject(observer, "team", scenario->teams.items[scenario->observers.items[index].team].name);
    cJSON_AddNumberToObject(observer, "facing", scalar_round_decimal(sim->observers[index].actor.facing));
    cJSON_AddBoolToObject(observer, "sees_hero", sim->fog && actor_sight_sees_actor(sim, index, ACTOR_HERO));
}

static void fill_object(cJSON *entry, const sim_state *sim, int index, snapshot_options options) {
    static const char *const states[] = {"intact", "broken", "sinking", "gone", "damaged"};
    const int object = sim->scenario->props.changeable_objects.items[index];
    const scenario_object *source = &sim->scenario->objects.items[object];
    const shatter_rules rules = sim_make_shatter_settings(sim).rules;
    const shatter_status status =
        source->breakable < 0 ? (shatter_status){} : shatter_get_status(sim->shatter, &rules, source->breakable);
    const shatter_prop_status prop = shatter_get_prop_status(sim->shatter, object);
    cJSON_AddStringToObject(entry, "state", states[status.state]);
    const vec3d position = prop.is_released ? prop.pose.position : source->position, axis = prop.pose.rotation.xyz;
    const bool is_raw = options.is_for_printing;
    json_builder_add_fixed(entry, "pieces", &(double){status.pieces.count - status.replaced_count}, 1, is_raw);
    json_builder_add_fixed(entry, "moving", &(double){status.moving_count + prop.is_moving}, 1, is_raw);
    json_builder_add_fixed(entry, "position", (double[]){position.x, position.y, position.z}, 3, is_raw);
    json_builder_add_fixed(entry, "rotation", (double[]){axis.x, axis.y, axis.z, prop.pose.rotation.w}, 4, is_raw);
    if (sim_is_weather_enabled(sim)) {
        const ground_state ground = shelter_history_get_ground(sim->shelters, sim, index);
        json_builder_add_fixed(entry, "ground_wetness", &ground.wetness, 1, is_raw);
        json_builder_add_fixed(entry, "ground_snow_cover", &ground.snow_cover, 1, is_raw);
    }
    if (!options.include_grids || source->breakable < 0) return;
    cJSON_AddNumberToObject(entry, "volume", status.volume);
    add_fragments(entry, sim, &rules, source->breakable, status.pieces);
}

/* A section with one entry for each id. */
typedef struct {
    const char *key;
    int entry_count;
    const char *(*get_id)(const loaded_scenario *scenario, int index);
    void (*fill_entry)(cJSON *entry, const sim_state *sim, int index, snapshot_options options);
} snapshot_collection;

static snapshot_collection get_doors(const loaded_scenario *scenario) {
    return (snapshot_collection){"doors", scenario->doors.count, get_door_id, fill_door};
}

static snapshot_collection get_observers(const loaded_scenario *scenario) {
    return (snapshot_collection){"observers", scenario->observers.count, get_observer_id, fill_observer};
}

static snapshot_collection get_objects(const loaded_scenario *scenario) {
    return (snapshot_collection){"objects", scenario->props.changeable_objects.count, get_object_id, fill_object};
}

/* Returns the part of `path` below `key`, or null if `path` does not select `key`. An empty path selects every key. */
static const char *select_key(const char *path, const char *key) {
    return *path ? json_path_strip_key(path, key) : path;
}

static void add_collection(cJSON *snapshot, const sim_state *sim, snapshot_collection entries,
                           const snapshot_filter *filter, snapshot_options options) {
    const char *entry_path = select_key(filter->path, entries.key);
    if (!entry_path) return;
    cJSON *section = cJSON_AddObjectToObject(snapshot, entries.key);
    for (int i = filter->first_entry; i < MIN(filter->end_entry, entries.entry_count); i++) {
        const char *id = entries.get_id(sim->scenario, i);
        if (select_key(entry_path, id)) entries.fill_entry(cJSON_AddObjectToObject(section, id), sim, i, options);
    }
}

static cJSON *add_event(cJSON *events, const char *type) {
    cJSON *event = json_builder_append_object(events);
    cJSON_AddStringToObject(event, "type", type);
    return event;
}

static void add_events(cJSON *snapshot, const sim_state *sim) {
    cJSON *events = cJSON_AddArrayToObject(snapshot, "events");
    for (int i = 0; i < sim->frame_events.count; i++) {
        const sim_event event = sim->frame_events.items[i];
        if (event.kind == SIM_EVENT_LIGHTNING) add_event(events, "lightning");
        if (event.kind == SIM_EVENT_HIT)
            cJSON_AddStringToObject(add_event(events, "hit"), "target", get_breakable_id(sim->scenario, event.index));
        if (event.kind == SIM_EVENT_DOOR_OPENED)
            cJSON_AddStringToObject(add_event(events, "open"), "target", sim->scenario->doors.items[event.index].id);
        if (event.kind == SIM_EVENT_ROOM_PHASE)
            cJSON_AddStringToObject(add_event(events, "phase"), "phase", phase_names[event.index]);
        if (event.kind != SIM_EVENT_SCRIPTED) continue;
        const event_spec *spec = sim->scenario->events.items[event.index].spec;
        if (spec->set) cJSON_AddItemToObject(add_event(events, "set"), "set", cJSON_Parse(spec->set));
        cJSON *action_event =
            spec->has.action ? add_event(events, event_action_type.enum_names[spec->action]) : nullptr;
        if (spec->target) cJSON_AddStringToObject(action_event, "target", spec->target);
    }
}

static void add_hashes(cJSON *snapshot, const sim_state *sim, const char *path) {
    cJSON *hashes = cJSON_AddObjectToObject(snapshot, "hash");
    if (scenario_has_hero(sim->scenario) && select_key(path, "hero"))
        json_builder_add_hash(hashes, "hero", actor_compute_hash(&sim->hero));
    if (sim_is_fog_enabled(sim) && select_key(path, "fog"))
        json_builder_add_hash(hashes, "fog", fog_of_war_compute_hash(sim->fog_of_war));
    if (sim_is_weather_enabled(sim) && select_key(path, "weather"))
        json_builder_add_hash(hashes, "weather", sun_add_to_hash(weather_compute_hash(&sim->weather), &sim->sun));
    if (sim_is_shatter_enabled(sim) && select_key(path, "shatter"))
        json_builder_add_hash(hashes, "shatter", shatter_compute_hash(sim->shatter));
    if (sim_is_shatter_enabled(sim) && select_key(path, "physics"))
        json_builder_add_hash(hashes, "physics", shatter_compute_physics_hash(sim->shatter));
}

static cJSON *build_snapshot(const sim_state *sim, const snapshot_filter *filter, snapshot_options options) {
    const loaded_scenario *scenario = sim->scenario;
    const char *path = filter->path, *hash_path = select_key(path, "hash");
    cJSON *snapshot = cJSON_CreateObject();
    if (select_key(path, "version")) cJSON_AddNumberToObject(snapshot, "version", SNAPSHOT_VERSION);
    if (select_key(path, "frame")) cJSON_AddNumberToObject(snapshot, "frame", sim->frame);
    if (select_key(path, "t")) cJSON_AddNumberToObject(snapshot, "t", sim->seconds.total);
    if (select_key(path, "dt")) json_builder_add_exact_number(snapshot, "dt", sim->dt);
    if (hash_path) add_hashes(snapshot, sim, hash_path);
    if ((scenario->terrain.has_map || sim_is_fog_enabled(sim)) && select_key(path, "map"))
        add_map(snapshot, scenario, options.include_grids);
    if (scenario_has_hero(scenario) && select_key(path, "hero")) add_hero(snapshot, sim);
    if (scenario->doors.count > 0) add_collection(snapshot, sim, get_doors(scenario), filter, options);
    if (scenario->observers.count > 0) add_collection(snapshot, sim, get_observers(scenario), filter, options);
    if (sim_is_fog_enabled(sim) && select_key(path, "fog")) add_fog(snapshot, sim, options.include_grids);
    if (sim_is_fog_enabled(sim) && scenario->teams.count > 1 && select_key(path, "teams")) add_teams(snapshot, sim);
    if (sim_is_weather_enabled(sim) && select_key(path, "weather")) add_weather(snapshot, sim);
    if (sim_is_shatter_enabled(sim)) {
        add_collection(snapshot, sim, get_objects(scenario), filter, options);
        if (select_key(path, "baking"))
            cJSON_AddNumberToObject(snapshot, "baking", shatter_count_pending_pieces(sim->shatter));
    }
    if (select_key(path, "events")) add_events(snapshot, sim);
    return snapshot;
}

cJSON *snapshot_create(const sim_state *sim, bool include_grids) {
    return build_snapshot(sim, &(snapshot_filter){.path = "", .end_entry = INT_MAX},
                          (snapshot_options){.include_grids = include_grids});
}

char *snapshot_print(const sim_state *sim, bool include_grids) {
    cJSON *snapshot = build_snapshot(sim, &(snapshot_filter){.path = "", .end_entry = INT_MAX},
                                     (snapshot_options){include_grids, true});
    char *text = cJSON_PrintUnformatted(snapshot);
    cJSON_Delete(snapshot);
    return text;
}

snapshot_filter snapshot_make_filter(const loaded_scenario *scenario, const char *path) {
    const snapshot_collection collections[] = {get_doors(scenario), get_observers(scenario), get_objects(scenario)};
    snapshot_filter filter = {.path = path, .first_entry = INT_MAX};
    for (const snapshot_collection *entries = collections; entries < collections + COUNT_OF(collections); entries++) {
        const char *entry_path = select_key(path, entries->key);
        for (int i = 0; entry_path && i < entries->entry_count; i++) {
            if (!select_key(entry_path, entries->get_id(scenario, i))) continue;
            filter.first_entry = MIN(filter.first_entry, i);
            filter.end_entry = MAX(filter.end_entry, i + 1);
        }
    }
    return filter;
}

cJSON *snapshot_read_value(const sim_state *sim, const snapshot_filter *filter) {
    cJSON *snapshot = build_snapshot(sim, filter, (snapshot_options){});
    const json_path_result result = json_path_resolve(snapshot, filter->path);
    cJSON *value = result.remainder ? nullptr : json_builder_copy_round_trip(result.node);
    cJSON_Delete(snapshot);
    return value;
}
