/* A schema is a sample snapshot that has every key, in the order of snapshot.c, and a value of the right type for each.
 * There are three extensions: null accepts any value and any path below it; an object with the member "*": null accepts
 * any other key; and a list with one item accepts any index. */
#include "cli/serialize/snapshot_schema.h"

#include "core/base/string_buffer.h"
#include "core/json/accessors.h"
#include "core/snapshot/json_path.h"

#include <string.h>

#define WILDCARD_KEY "*"
#define GRID_FOG_MEMBERS "'radius': 0, "
#define ROOM_FOG_MEMBERS "'phase': '', 'room': 0, 'blend': 0, "
#define FOG_SAMPLE(members) "{" members "'visible_cells': 0, 'explored_cells': 0, 'unseen_cells': 0}"

/* `sample` is JSON with single quotes. */
static cJSON *add_sample(cJSON *object, const char *key, const char *sample) {
    string_buffer text = string_buffer_format("%s", sample);
    for (char *quote = strchr(text.text, '\''); quote; quote = strchr(quote, '\'')) *quote = '"';
    cJSON *value = cJSON_Parse(text.text);
    cJSON_AddItemToObject(object, key, value);
    return value;
}

static cJSON *add_collection(cJSON *object, const char *key, bool accepts_any_id) {
    cJSON *section = cJSON_AddObjectToObject(object, key);
    if (accepts_any_id) cJSON_AddNullToObject(section, WILDCARD_KEY);
    return section;
}

static void add_doors(cJSON *schema, const loaded_scenario *scenario, const scenario_invalid_parts *invalid) {
    if (scenario->doors.count == 0 && !invalid->doors) return;
    cJSON *doors = add_collection(schema, "doors", invalid->doors);
    for (int i = 0; i < scenario->doors.count; i++) add_sample(doors, scenario->doors.items[i].id, "{'open': false}");
}

static void add_observers(cJSON *schema, const loaded_scenario *scenario, const scenario_invalid_parts *invalid) {
    if (scenario->observers.count == 0 && !invalid->observers) return;
    cJSON *observers = add_collection(schema, "observers", invalid->observers);
    for (int i = 0; i < scenario->observers.count; i++) {
        const scenario_observer *observer = &scenario->observers.items[i];
        add_sample(observers, observer->id,
                   observer_has_sight_keys(observer->spec)
                       ? "{'active': false, 'position': [0, 0], 'team': '', 'facing': 0, 'sees_hero': false}"
                       : "{'active': false, 'position': [0, 0]}");
    }
}

static void add_teams(cJSON *schema, const loaded_scenario *scenario, const scenario_invalid_parts *invalid) {
    if (scenario->teams.count <= 1 && !invalid->observers) return;
    cJSON *teams = add_collection(schema, "teams", invalid->observers);
    for (int i = 0; i < scenario->teams.count; i++)
        add_sample(teams, scenario->teams.items[i].name, "{'visible_cells': 0, 'explored_cells': 0}");
}

static const char *get_fog_sample(const loaded_scenario *scenario, const scenario_invalid_parts *invalid) {
    if (invalid->fog) return FOG_SAMPLE(GRID_FOG_MEMBERS ROOM_FOG_MEMBERS);
    return scenario_has_room_fog(scenario, scenario->teams.drawn_team) ? FOG_SAMPLE(ROOM_FOG_MEMBERS)
                                                                       : FOG_SAMPLE(GRID_FOG_MEMBERS);
}

static void add_weather(cJSON *schema, const loaded_scenario *scenario, const scenario_invalid_parts *invalid) {
    cJSON *weather = add_sample(schema, "weather",
                                "{'preset': '', 'weights': {}, 'sun': 0, 'sun_elevation': 0, 'sun_azimuth': 0, "
                                "'ambient': 0, 'fog_density': 0, 'rain': 0, "
                                "'snow': 0, 'wind': [0, 0], 'wetness': 0, 'snow_cover': 0, 'puddle_level': 0, "
                                "'footprints': 0, 'lightning': false}");
    cJSON *weights = cJSON_GetObjectItemCaseSensitive(weather, "weights");
    for (int i = 0; i < scenario->preset_count; i++) cJSON_AddNumberToObject(weights, scenario->preset_names[i], 0);
    if (invalid->weather) cJSON_AddNullToObject(weights, WILDCARD_KEY);
}

static void add_objects(cJSON *schema, const loaded_scenario *scenario, const scenario_invalid_parts *invalid) {
    cJSON *objects = add_collection(schema, "objects", invalid->objects);
    for (int i = 0; i < scenario->props.changeable_objects.count; i++) {
        cJSON *entry =
            add_sample(objects, scenario->objects.items[scenario->props.changeable_objects.items[i]].id,
                       "{'state': '', 'pieces': 0, 'moving': 0, 'position': [0, 0, 0], 'rotation': [0, 0, 0, 0]}");
        if (!scenario_has_weather(scenario) && !invalid->weather) continue;
        cJSON_AddNumberToObject(entry, "ground_wetness", 0);
        cJSON_AddNumberToObject(entry, "ground_snow_cover", 0);
    }
    cJSON_AddNumberToObject(schema, "baking", 0);
}

static void add_events(cJSON *schema, const loaded_scenario *scenario, const scenario_invalid_parts *invalid) {
    cJSON *events = add_sample(schema, "events", "[{'type': '', 'target': '', 'phase': ''}]");
    cJSON *changes = add_collection(events->child, "set", invalid->events);
    for (int i = 0; i < scenario->events.count; i++) {
        cJSON *set = cJSON_Parse(scenario->events.items[i].spec->set);
        for (const cJSON *change = cJSON_IsObject(set) ? set->child : nullptr; change; change = change->next)
            if (!json_get_member(changes, change->string)) cJSON_AddNullToObject(changes, change->string);
        cJSON_Delete(set);
    }
}

cJSON *snapshot_schema_create(const loaded_scenario *scenario, const scenario_invalid_parts *invalid) {
    const bool has_hero = scenario_has_hero(scenario) || invalid->hero;
    const bool has_fog = scenario_has_fog(scenario) || invalid->fog;
    const bool has_weather = scenario_has_weather(scenario) || invalid->weather;
    const bool has_shatter = scenario_has_shatter(scenario) || invalid->objects || invalid->shatter;
    cJSON *schema = cJSON_Parse("{\"version\": 0, \"frame\": 0, \"t\": 0, \"dt\": 0}");
    cJSON *hashes = cJSON_AddObjectToObject(schema, "hash");
    if (has_hero) cJSON_AddStringToObject(hashes, "hero", "");
    if (has_fog) cJSON_AddStringToObject(hashes, "fog", "");
    if (has_weather) cJSON_AddStringToObject(hashes, "weather", "");
    if (has_shatter) cJSON_AddStringToObject(hashes, "shatter", "");
    if (has_shatter) cJSON_AddStringToObject(hashes, "physics", "");
    if (scenario->terrain.has_map || has_fog || invalid->map)
        add_sample(schema, "map",
                   "{'size': [0, 0], 'origin': [0, 0], 'wall_cells': 0, 'reachable_cells': 0, 'rooms': 0}");
    if (has_hero) add_sample(schema, "hero", "{'position': [0, 0], 'facing': 0, 'route_length': 0}");
    add_doors(schema, scenario, invalid);
    add_observers(schema, scenario, invalid);
    if (has_fog) add_sample(schema, "fog", get_fog_sample(scenario, invalid));
    if (has_fog) add_teams(schema, scenario, invalid);
    if (has_weather) add_weather(schema, scenario, invalid);
    if (has_shatter) add_objects(schema, scenario, invalid);
    add_events(schema, scenario, invalid);
    return schema;
}

static bool is_variable_list(const cJSON *node) {
    return cJSON_IsArray(node) && cJSON_GetArraySize(node) == 1;
}

/* As json_path_resolve, but every index of a variable-length list resolves to its one item. */
static json_path_result resolve_path(const cJSON *schema, const char *path) {
    const json_path_result result = json_path_resolve(schema, path);
    if (!result.remainder || !is_variable_list(result.node)) return result;
    const char *suffix = result.remainder + strspn(result.remainder, "0123456789");
    if (suffix == result.remainder || *result.remainder == '0') return result;
    if (*suffix == '\0') return (json_path_result){result.node->child, nullptr};
    return *suffix == '.' ? resolve_path(result.node->child, suffix + 1) : result;
}

static string_buffer describe_type(const cJSON *node) {
    if (cJSON_IsNumber(node)) return string_buffer_format("a number");
    if (cJSON_IsString(node)) return string_buffer_format("a string");
    if (cJSON_IsBool(node)) return string_buffer_format("a boolean");
    return string_buffer_format("%s", is_variable_list(node) ? "a list" : json_describe_value(node).text);
}

bool snapshot_schema_check_path(const cJSON *schema, const expect_spec *expect, error_info *error) {
    const json_path_result result = resolve_path(schema, expect->value);
    if (cJSON_IsNull(result.node)) return true;
    const string_buffer type = describe_type(result.node);
    if (result.remainder) {
        const bool accepts_any_key = cJSON_IsNull(json_get_member(result.node, WILDCARD_KEY));
        return accepts_any_key || json_path_set_unresolved_error(expect->value, result, type.text, error);
    }
    const bool needs_number = (expect->has.min || expect->has.max) && !expect->equals && !expect->sequence;
    if (!needs_number || cJSON_IsNumber(result.node)) return true;
    return error_set(error, ERROR_INPUT, "this is %s, and \"min\" and \"max\" need a number", type.text);
}

void snapshot_schema_check_expectations(const loaded_scenario *scenario, const scenario_invalid_parts *invalid,
                                        expectation_error_sink sink) {
    cJSON *schema = nullptr;
    for (int i = 0; i < scenario->spec.expect.count; i++) {
        const expect_spec *expect = &scenario->spec.expect.items[i];
        if (!expect->value) continue;
        if (!schema) schema = snapshot_schema_create(scenario, invalid);
        error_info cause = {};
        if (!snapshot_schema_check_path(schema, expect, &cause) && !sink.report(sink.context, i, &cause)) break;
    }
    cJSON_Delete(schema);
}
