/* Load stage: what `fogsim test` checks, which is the golden times and the entries of `expect`. */
#include "core/json/exact_copy.h"
#include "core/scenario/load/level_objects.h"
#include "core/scenario/load/stages.h"

#include <string.h>

/* Accepts a `node` that is null or not a number. */
static bool check_time(const load_context *context, const cJSON *node, double max_seconds) {
    if (!cJSON_IsNumber(node) || cJSON_GetNumberValue(node) <= max_seconds) return true;
    return LOAD_FAIL_AT_NODE(context, node,
                             "%g s is past the scenario's duration of %g s; to run less of it, use --frames or --at",
                             cJSON_GetNumberValue(node), max_seconds);
}

static bool check_time_range(const load_context *context, const expect_spec *spec, double max_seconds) {
    if (spec->has.at && (spec->has.from || spec->has.until))
        return LOAD_FAIL(context, spec->node_ids.at, "give either \"at\", or \"from\" and \"until\"");
    if (load_is_number(context, spec->node_ids.until) && spec->until.seconds < spec->from)
        return LOAD_FAIL(context, spec->node_ids.until, "%g s is before \"from\", which is %g s", spec->until.seconds,
                         spec->from);
    const json_node_id times[] = {spec->node_ids.at, spec->node_ids.from, spec->node_ids.until};
    for (int i = 0; i < COUNT_OF(times); i++)
        if (!check_time(context, load_get_node(context, times[i]), max_seconds)) return false;
    return true;
}

static bool check_sequence(const load_context *context, const expect_spec *spec) {
    const cJSON *sequence = load_get_node(context, spec->node_ids.sequence);
    if (!cJSON_IsArray(sequence) || !sequence->child)
        return LOAD_FAIL_AT_NODE(context, sequence, "expected a list of values");
    for (const cJSON *item = sequence->child; item->next; item = item->next)
        if (cJSON_Compare(item, item->next, true))
            return LOAD_FAIL_AT_NODE(context, item->next,
                                     "this repeats the value before it; a sequence lists only the changes");
    return !spec->has.at ||
           LOAD_FAIL(context, spec->node_ids.at, "a sequence takes \"from\" and \"until\", or neither");
}

static int count_value_conditions(const expect_spec *spec) {
    return (spec->has.min || spec->has.max) + spec->has.equals + spec->has.sequence;
}

static bool check_value_condition(const load_context *context, const expect_spec *spec) {
    if (count_value_conditions(spec) != 1 || spec->has.is)
        return LOAD_FAIL(context, spec->node_id,
                         "a \"value\" takes one of: \"min\" and \"max\", \"equals\", \"sequence\"");
    if (spec->has.min && spec->has.max && spec->min > spec->max)
        return LOAD_FAIL(context, spec->node_ids.max, "%g is less than \"min\", which is %g", spec->max, spec->min);
    return !spec->has.sequence || check_sequence(context, spec);
}

bool load_region(const load_context *context, const loaded_map *map, json_node_id node_id, cell_rect cells,
                 scenario_expectation *out) {
    if (load_get_string(context, node_id)) return level_objects_import_region(context, map, node_id, out);
    out->cells = cells;
    if (cells.width < 1 || cells.height < 1)
        return LOAD_FAIL(context, node_id, "expected a width and height of at least 1");
    if (!map->grid || loaded_map_contains_rect(map, cells)) return true;
    return LOAD_FAIL(context, node_id, "this is outside %s", loaded_map_describe_bounds(map).text);
}

static bool load_cells(const load_context *context, const loaded_map *map, bool has_fog, scenario_expectation *out) {
    const expect_spec *spec = out->spec;
    const json_node_id node_id = spec->has.cell ? spec->node_ids.cell : spec->node_ids.region;
    const cJSON *node = load_get_node(context, node_id);
    if (!spec->has.is || count_value_conditions(spec) > 0)
        return LOAD_FAIL(context, spec->node_id, "a \"%s\" takes \"is\": unknown, explored, visible or hidden",
                         node->string);
    if (!has_fog) return LOAD_FAIL(context, node_id, "cells have no state without a \"fog\" section");
    out->cells_json = json_print_exact(node, context->arena);
    return load_region(context, map, node_id,
                       spec->has.cell ? (cell_rect){spec->cell.x, spec->cell.z, 1, 1} : spec->region, out);
}

static bool load_any_route(const load_context *context, const loaded_scenario *scenario, const loaded_map *map,
                           scenario_expectation *out) {
    const expect_spec *spec = out->spec;
    const json_node_id route = spec->node_ids.route;
    if (spec->is != CELL_UNKNOWN) return LOAD_FAIL(context, route, "\"any\" needs \"is\": \"unknown\"");
    if (spec->has.team)
        return LOAD_FAIL(context, spec->node_ids.team, "the route \"any\" is the hero's, and takes no team");
    if (!scenario_has_hero(scenario))
        return !load_has_invalid_field(context, scenario->spec.node_id, "hero") &&
               LOAD_FAIL(context, route, "\"any\" needs a \"hero\", at whose start the routes begin");
    if (!map->grid && map->are_cells_valid)
        return LOAD_FAIL(context, route, "\"any\" needs a \"map\"; on open ground, the hero can reach every cell");
    out->team = scenario->teams.hero_team;
    return true;
}

static void report_unknown_actor(const load_context *context, const loaded_scenario *scenario, json_node_id name,
                                 bool accepts_team) {
    VEC(const char *) names = {};
    if (scenario_has_hero(scenario)) VEC_PUSH(names, scenario_get_actor_id(scenario, ACTOR_HERO));
    for (int i = 0; accepts_team && i < scenario->teams.count; i++)
        if (i != scenario->teams.hero_team) VEC_PUSH(names, scenario->teams.items[i].name);
    for (int i = 0; i < scenario->observers.count; i++) VEC_PUSH(names, scenario->observers.items[i].id);
    load_report_unknown_name(context, name,
                             (unknown_name){"observer", load_get_string(context, name), names.items, names.count});
    mem_free(names.items);
}

/* Sets `*actors` to the one actor that the node `name` gives, or if `accepts_team` to the members of a team. Returns
 * their count, which is 0 after an error. */
static int resolve_actors(const load_context *context, const loaded_scenario *scenario, const entity_index *entities,
                          json_node_id name, bool accepts_team, const int **actors) {
    const char *id = load_get_string(context, name);
    const named_entity *entity = entity_index_search(entities, id);
    const bool is_observer = entity && entity->kind == ENTITY_OBSERVER;
    const bool is_hero = scenario_has_hero(scenario) && strcmp(id, scenario_get_actor_id(scenario, ACTOR_HERO)) == 0;
    const int team = load_find_team(&scenario->teams, id);
    const int member_count = team >= 0 ? scenario->teams.items[team].actor_count : 0;
    const bool is_also_team =
        accepts_team && member_count > (is_observer && scenario_get_actor_team(scenario, entity->index) == team);
    if (is_observer && (is_hero || is_also_team)) {
        LOAD_FAIL(context, name, "\"%.60s\" is both %s and an observer; change the observer's id", id,
                  is_hero ? "the hero" : "a team");
    } else if (is_hero || is_observer) {
        *actors = arena_copy(context->arena, &(int){is_hero ? ACTOR_HERO : entity->index}, 1, sizeof(int));
        return 1;
    } else if (member_count == 0) {
        report_unknown_actor(context, scenario, name, accepts_team);
    } else if (!accepts_team) {
        LOAD_FAIL(context, name, "\"%.60s\" is a team; name one observer, or the hero", id);
    } else {
        *actors = scenario->teams.items[team].actors;
        return member_count;
    }
    return 0;
}

static bool load_sight_check(const load_context *context, const loaded_scenario *scenario, const entity_index *entities,
                             scenario_expectation *out) {
    const expect_spec *spec = out->spec;
    if (spec->has.sees == spec->has.never_sees || spec->has.is || count_value_conditions(spec) > 0)
        return LOAD_FAIL(context, spec->node_id, "an \"observer\" takes one of \"sees\" and \"never_sees\"");
    if (!scenario_has_fog(scenario))
        return LOAD_FAIL(context, spec->node_ids.observer, "observers have no sight without a \"fog\" section");
    const json_node_id target_node = spec->has.sees ? spec->node_ids.sees : spec->node_ids.never_sees;
    const int *target = nullptr;
    out->viewer_count = resolve_actors(context, scenario, entities, spec->node_ids.observer, true, &out->viewers);
    if (out->viewer_count == 0 || resolve_actors(context, scenario, entities, target_node, false, &target) == 0)
        return false;
    out->target = *target;
    return out->viewer_count > 1 || out->viewers[0] != out->target ||
           LOAD_FAIL(context, target_node, "this is the \"observer\" itself");
}

/* Reports the first key that belongs to another kind of expectation. */
static bool check_unused_keys(const load_context *context, const expect_spec *spec) {
    const json_node_id cell_key = spec->has.route ? spec->node_ids.route : spec->node_ids.team;
    if (cell_key && !spec->has.cell && !spec->has.region)
        return LOAD_FAIL(context, cell_key, "this key needs a \"cell\" or a \"region\" beside it");
    const json_node_id sight_key = spec->has.sees ? spec->node_ids.sees : spec->node_ids.never_sees;
    return !sight_key || spec->has.observer ||
           LOAD_FAIL(context, sight_key, "this key needs an \"observer\" beside it");
}

static void load_condition(const load_context *context, const loaded_scenario *scenario, const loaded_map *map,
                           const entity_index *entities, scenario_expectation *out) {
    const expect_spec *spec = out->spec;
    if (spec->has.value + spec->has.cell + spec->has.region + spec->has.observer != 1) {
        LOAD_FAIL(context, spec->node_id,
                  "an expectation needs one of \"value\", \"cell\", \"region\" and \"observer\"");
        return;
    }
    if (!check_unused_keys(context, spec)) return;
    if (spec->has.value) {
        check_value_condition(context, spec);
    } else if (spec->has.observer) {
        load_sight_check(context, scenario, entities, out);
    } else if (load_cells(context, map, scenario_has_fog(scenario), out)) {
        out->team = spec->has.team ? load_resolve_team(context, &scenario->teams, spec->node_ids.team)
                                   : scenario->teams.drawn_team;
        if (spec->route == EXPECT_ROUTE_ANY && load_should_continue(context))
            load_any_route(context, scenario, map, out);
    }
}

/* Sets each `value_location`. One cursor serves all, so that the text is scanned once. */
static void format_value_locations(const load_context *context, scenario_expectation *expectations, int count) {
    json_text_cursor cursor = {};
    for (int i = 0; i < count; i++) {
        const cJSON *node = load_get_node(context, expectations[i].spec->node_ids.value);
        if (!node) continue;
        const string_buffer path = string_buffer_format("expect.%d.value", i);
        const string_buffer location = json_format_location(context->document, &cursor, node, path.text);
        expectations[i].value_location = arena_copy_string(context->arena, location.text);
    }
}

const scenario_expectation *load_expectations(const load_context *context, const loaded_scenario *scenario,
                                              const loaded_map *map, const entity_index *entities, double max_seconds) {
    const scenario_spec *spec = &scenario->spec;
    const cJSON *golden_times = load_get_node(context, spec->golden.node_ids.at), *golden_time;
    cJSON_ArrayForEach(golden_time, golden_times) check_time(context, golden_time, max_seconds);
    scenario_expectation *expectations = ARENA_NEW(context->arena, scenario_expectation, spec->expect.count);
    for (int i = 0; i < spec->expect.count && load_should_continue(context); i++) {
        const expect_spec *expect = &spec->expect.items[i];
        expectations[i] = (scenario_expectation){.spec = expect, .door = -1};
        if (expect->until.door.has.opened)
            entity_index_find(context, entities, expect->until.door.node_ids.opened, ENTITY_DOOR,
                              &expectations[i].door);
        check_time_range(context, expect, max_seconds);
        load_condition(context, scenario, map, entities, &expectations[i]);
    }
    if (!load_has_errors(context)) format_value_locations(context, expectations, spec->expect.count);
    return expectations;
}
