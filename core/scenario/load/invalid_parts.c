/* Load stage: summarises the diagnostics by snapshot section, so that path checks can skip incomplete sections. */
#include "core/scenario/load/stages.h"

static bool has_invalid_observer(const load_context *context, const loaded_scenario *scenario) {
    for (int i = 0; i < scenario->observers.count; i++)
        if (load_has_invalid_field(context, scenario->observers.items[i].spec->node_id, "id")) return true;
    return load_has_invalid_field(context, scenario->spec.node_id, "observers") ||
           scenario->spec.observers.count > scenario->observers.count;
}

/* Returns true if an error may have changed which objects are breakable, or their ids. */
static bool has_invalid_object(const load_context *context, const loaded_scenario *scenario,
                               const entity_index *entities) {
    if (entities->lacks_object_ids || entities->lacks_numbered_ids) return true;
    for (int i = 0; i < scenario->objects.count; i++)
        if (load_has_invalid_field(context, scenario->objects.items[i].spec->node_id, "breakable")) return true;
    return load_has_invalid_field(context, scenario->spec.node_id, "prefabs") ||
           load_has_invalid_field(context, scenario->spec.map.node_id, "legend");
}

static bool has_invalid_event(const load_context *context, const loaded_scenario *scenario) {
    const diagnostic_log *log = context->document->diagnostics;
    for (int i = 0; i < scenario->events.count; i++) {
        const event_spec *event = scenario->events.items[i].spec;
        const cJSON *set = load_get_node(context, event->node_ids.set);
        if (load_has_invalid_field(context, event->node_id, "set") || diagnostics_has_entry(log, set)) return true;
        for (const cJSON *change = set ? set->child : nullptr; change; change = change->next)
            if (diagnostics_has_entry(log, change)) return true;
    }
    return load_has_invalid_field(context, scenario->spec.node_id, "events");
}

scenario_invalid_parts load_find_invalid_parts(const load_context *context, const loaded_scenario *scenario,
                                               const loaded_map *map, const preset_table *presets,
                                               const entity_index *entities) {
    const scenario_spec *spec = &scenario->spec;
    const json_node_id root = spec->node_id;
    const bool is_map_invalid = !map->are_cells_valid || load_has_invalid_field(context, root, "map");
    return (scenario_invalid_parts){
        .map = is_map_invalid,
        .hero = load_has_invalid_field(context, root, "hero"),
        .fog =
            load_has_invalid_field(context, root, "fog") || load_has_invalid_field(context, spec->fog.node_id, "mode"),
        .weather = load_has_invalid_field(context, root, "weather") || !presets->is_complete,
        .shatter = load_has_invalid_field(context, root, "shatter") || load_has_invalid_field(context, root, "hits") ||
                   spec->hits.count > scenario->hits.count,
        .doors = is_map_invalid || entities->lacks_door_ids || spec->map.doors.count > scenario->doors.count,
        .observers = has_invalid_observer(context, scenario),
        .objects = is_map_invalid || has_invalid_object(context, scenario, entities),
        .events = has_invalid_event(context, scenario)};
}
