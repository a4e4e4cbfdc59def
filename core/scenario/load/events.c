/* Load stages: compiles each event's `set` into patches, validates the resulting settings, and resolves targets. */
#include "core/base/string_util.h"
#include "core/json/patch_reader.h"
#include "core/scenario/load/stages.h"

/* `spec` is the scenario's settings, initially or after an event. */
static bool check_camera(const load_context *context, const scenario_spec *spec) {
    const camera_spec *camera = &spec->camera;
    if (camera->mode == CAMERA_FOLLOW && !spec->hero.is_present)
        return LOAD_FAIL(context, camera->node_ids.mode, "a follow camera needs a \"hero\" section");
    const vec3_value offset = camera->offset;
    if (offset.x == 0 && offset.y == 0 && offset.z == 0)
        return LOAD_FAIL(context, camera->node_ids.offset,
                         "the offset [0, 0, 0] puts the camera at the hero's position; expected a nonzero offset");
    if (camera->has.position && camera->has.target &&
        glms_vec3_eqv(vec3_value_to_vec3s(camera->position), vec3_value_to_vec3s(camera->target)))
        return LOAD_FAIL(context, camera->node_ids.position, "the camera cannot be at its own target");
    return true;
}

static void check_weather_repeat(const load_context *context, const weather_spec *weather,
                                 const weather_change_list *schedule) {
    const double last_time = schedule->count > 0 ? schedule->items[schedule->count - 1].seconds : 0;
    if (weather->has.repeat && last_time >= weather->repeat)
        LOAD_FAIL(context, weather->node_ids.repeat, "the schedule would start again before its change at %g s",
                  last_time);
}

/* Reports a change to a section that the scenario omits, because it would have no effect. */
static void check_section_exists(const load_context *context, const scenario_spec *spec, const cJSON *change) {
    const struct {
        const char *key;
        bool is_present;
    } sections[] = {
        {"fog", spec->fog.is_present}, {"hero", spec->hero.is_present}, {"weather", spec->weather.is_present}};
    for (int i = 0; i < COUNT_OF(sections); i++)
        if (!sections[i].is_present && string_starts_with(change->string, sections[i].key))
            LOAD_FAIL_AT_NODE(context, change, "the scenario has no \"%s\" section to change", sections[i].key);
}

/* Appends a patch for the camera mode that the keys in `patches` imply, if it differs from `initial_mode`. */
static void patch_implied_camera_mode(mem_arena *arena, camera_mode initial_mode, field_patch_list *patches) {
    scenario_spec changes = {};
    field_apply_patches(patches->items, patches->count, &changes);
    const camera_mode mode = load_infer_camera_mode(&changes.camera, initial_mode);
    if (changes.camera.has.mode || mode == initial_mode) return;
    VEC_PUSH(*patches, (field_patch){offsetof(scenario_spec, camera.mode), sizeof mode,
                                     arena_copy(arena, &mode, 1, sizeof mode)});
}

static void read_changes(const load_context *context, const patch_reader *patcher, const scenario_spec *spec,
                         const weather_change_list *schedule, const cJSON *set) {
    if (!cJSON_IsObject(set) || !set->child) {
        LOAD_FAIL_AT_NODE(context, set, "expected paths and their new values, such as {\"fog.radius\": 9}");
        return;
    }
    for (const cJSON *change = set->child; change && load_should_continue(context); change = change->next)
        if (patch_reader_read_member(patcher, &scenario_spec_type, change)) check_section_exists(context, spec, change);
    scenario_spec changed = *spec;
    field_apply_patches(patcher->patches->items, patcher->patches->count, &changed);
    if (changed.hero.has.track && changed.hero.has.speed) {
        LOAD_FAIL(context, changed.hero.node_ids.speed, "the hero follows a \"track\", which defines the speed");
        return;
    }
    if (!spec->camera.has.mode) patch_implied_camera_mode(context->arena, spec->camera.mode, patcher->patches);
    if (check_camera(context, &changed)) check_weather_repeat(context, &changed.weather, schedule);
}

static void check_action(const load_context *context, const event_spec *event, bool has_fog) {
    if (load_has_invalid_field(context, event->node_id, "do")) return;
    if (!event->has.set && !event->has.action) {
        LOAD_FAIL(context, event->node_id, "an event needs \"set\" or \"do\"");
    } else if (event->has.target && (!event->has.action || event->action == ACTION_CLEAR_MAP)) {
        LOAD_FAIL(context, event->node_ids.target, "this event has no action that takes a target");
    } else if (event_has_action(event, ACTION_CLEAR_MAP) && !has_fog) {
        LOAD_FAIL(context, event->node_ids.action, "there is no map to clear without a \"fog\" section");
    }
}

void load_events(const load_context *context, field_reader *reader, const scenario_spec *spec,
                 const preset_table *presets, const weather_change_list *schedule, scenario_event_list *events) {
    field_patch_list patches = {};
    const patch_reader patcher = {
        .reader = reader,
        .mutable_map = {presets->names, presets->count, offsetof(weather_spec, resolved_presets)},
        .patches = &patches};
    check_camera(context, spec);
    for (int i = 0; i < spec->events.count && load_should_continue(context); i++) {
        const event_spec *event = &spec->events.items[i];
        check_action(context, event, spec->fog.is_present);
        patches.count = 0;
        if (event->has.set)
            read_changes(context, &patcher, spec, schedule, load_get_node(context, event->node_ids.set));
        VEC_PUSH(*events, (scenario_event){event, ARENA_COPY_VEC(context->arena, patches), patches.count, -1});
    }
    mem_free(patches.items);
}

void load_resolve_event_targets(const load_context *context, const map_spec *map, const entity_index *entities,
                                scenario_event_list *events) {
    for (int i = 0; i < events->count && load_should_continue(context); i++) {
        scenario_event *event = &events->items[i];
        const event_spec *spec = event->spec;
        const bool acts_on_doors = event_has_action(spec, ACTION_OPEN) || event_has_action(spec, ACTION_CLOSE);
        if (spec->has.target && event_has_action(spec, ACTION_RESTORE)) {
            entity_index_find(context, entities, spec->node_ids.target, ENTITY_OBJECT, &event->target);
        } else if (spec->has.target && acts_on_doors) {
            entity_index_find(context, entities, spec->node_ids.target, ENTITY_DOOR, &event->target);
        } else if (acts_on_doors && map->doors.count == 0 && !entities->lacks_door_ids) {
            LOAD_FAIL(context, spec->node_ids.action, "the map has no doors");
        }
    }
}
