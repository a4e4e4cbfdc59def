/* The load driver: parses the document, reads the spec, and passes each stage's results to the stages that need them.
 */
#include "core/scenario/load/document_builder.h"
#include "core/scenario/load/level_preview.h"
#include "core/scenario/load/stages.h"

/* Results that later stages need, and that the loaded scenario does not keep. */
typedef struct {
    map_import_options map_options;
    loaded_map map;
    preset_table presets;
    entity_index entities;
    bool has_all_doors;
    bool is_duration_known;
} intermediate_results;

/* Loads the map, the actors, the doors, the weather, the events and the duration. */
static void run_timeline_stages(const load_context *context, field_reader *reader, loaded_scenario *scenario,
                                intermediate_results *results) {
    scenario_spec *spec = &scenario->spec;
    const loaded_map *map = &results->map;
    if (!load_should_continue(context)) return;
    results->map = load_map(context, results->map_options, spec, &scenario->terrain);
    results->entities.lacks_numbered_ids = !map->are_cells_valid;
    scenario->wall_cell_count = map->wall_cell_count;

    bool is_arrival_known = true;
    load_validate_observer_list(context, spec);
    if (spec->hero.is_present && load_should_continue(context))
        is_arrival_known = load_hero(context, spec, map, (actor_motion_source){&scenario->route, &scenario->track});
    load_observers(context, spec->observers, map, &scenario->observers);
    scenario->teams = load_teams(context, spec, &scenario->observers);
    if (!load_should_continue(context)) return;
    results->has_all_doors = load_doors(context, map, spec, &results->entities, &scenario->doors);

    if (!load_should_continue(context)) return;
    results->presets = (preset_table){.names = scenario->preset_names, .bases = scenario->preset_bases};
    load_weather(context, &spec->weather, &results->presets, &scenario->weather_schedule);
    scenario->preset_count = results->presets.count;

    load_events(context, reader, spec, &results->presets, &scenario->weather_schedule, &scenario->events);
    load_preset_blend_order(scenario);
    load_camera_keyframes(context, &scenario->events, spec);
    scenario->slow_motion = load_slow_motion(context, spec->slow_motion);
    if (!load_should_continue(context)) return;
    results->is_duration_known =
        load_resolve_duration(context, is_arrival_known ? &scenario->route : nullptr, &scenario->track,
                              &scenario->events, &scenario->slow_motion, spec);
    if (load_has_errors(context)) return;
    load_check_camera_lens(context, &scenario->events, spec);
    if (results->is_duration_known) load_check_slow_motion_range(context, spec->slow_motion, spec->duration);
}

static void run_fog_stages(const load_context *context, const loaded_map *map, loaded_scenario *scenario) {
    const scenario_spec *spec = &scenario->spec;
    map_grid *grid = &scenario->terrain.map;
    load_validate_fog_keys(context, &spec->fog, &scenario->events);
    if (spec->fog.is_present && !map->grid && map->are_cells_valid && load_should_continue(context))
        *grid = load_make_open_grid(context, spec, &scenario->route, &scenario->observers, &scenario->events);
    if (load_should_continue(context)) load_check_team_area(context, spec, &scenario->teams, grid->bounds);
    if (load_has_errors(context)) return;
    scenario->walk_grid = map->grid ? map->walk_grid : *grid;
    uint8_t *mask = ARENA_NEW(context->arena, uint8_t, rect_get_area(grid->bounds));
    scenario->reachable_cell_count =
        load_mark_reachable_cells(&scenario->walk_grid, spec->hero.is_present ? &scenario->route : nullptr, mask);
    scenario->reachable_mask = mask;
}

static void run_entity_stages(const load_context *context, loaded_scenario *scenario, intermediate_results *results) {
    const model_outputs models = {.solids = &scenario->solids,
                                  .objects = &scenario->objects,
                                  .breakables = &scenario->breakables,
                                  .hero_limbs = scenario->limbs,
                                  .hero_character = &scenario->hero_character,
                                  .terrain = &scenario->terrain,
                                  .doors = &scenario->doors,
                                  .observers = &scenario->observers};
    const bool has_all_blockers = load_models(context, &scenario->spec, &results->map, &results->entities, &models);
    if (!load_should_continue(context)) return;
    const bool has_footprints = load_footprints(context, scenario, scenario->objects.items);
    if (results->has_all_doors && has_all_blockers && has_footprints)
        load_orient_doors(context, &scenario->terrain.map, &scenario->objects, &scenario->doors);
    entity_index_build(context, &scenario->objects, &scenario->doors, &scenario->observers, &results->entities);
    load_resolve_event_targets(context, &scenario->spec.map, &results->entities, &scenario->events);
}

static void run_shatter_stages(const load_context *context, const entity_index *entities, loaded_scenario *scenario) {
    const scenario_spec *spec = &scenario->spec;
    /* The piece limit is checked first, because the solids of too many objects would take long to build. */
    load_count_pieces(context, spec, &scenario->events, &scenario->objects, &scenario->breakables);
    load_breakable_solids(context, scenario_derive_seed(scenario, STREAM_SHATTER), scenario->solids.items,
                          &scenario->objects, &scenario->breakables);
    load_hits(context, spec, entities, &scenario->objects, &scenario->hits);
    for (int i = 0; i < scenario->hits.count; i++) scenario->has_swings |= scenario->hits.items[i].spec->swing;
    load_validate_shatter_rules(context, spec, &scenario->events, &scenario->hits);
    if (!load_has_errors(context)) {
        load_compute_impact_directions(&scenario->hits, &scenario->route, &scenario->breakables);
        load_hit_points(context, &scenario->hits, &scenario->objects, &scenario->breakables);
        load_reserve_fragments(&scenario->hits, &scenario->breakables);
    }
    if (!load_should_continue(context)) return;
    load_props(context, scenario, &scenario->props);
    load_check_restore_targets(context, scenario);
    load_check_hit_points(context, scenario);
}

typedef struct {
    const load_context *context;
    const expect_spec *expectations;
} value_error_target;

static bool report_value_error(const void *sink_context, int index, const error_info *cause) {
    const value_error_target *target = sink_context;
    load_propagate_error(target->context, target->expectations[index].node_ids.value, cause);
    return load_should_continue(target->context);
}

static void run_expectation_stages(const load_context *context, const intermediate_results *results,
                                   scenario_value_checker check_values, loaded_scenario *scenario) {
    const scenario_spec *spec = &scenario->spec;
    const double max_seconds = results->is_duration_known ? spec->duration : (double)INFINITY;
    load_check_golden_ignore(context, spec);
    scenario->expectations = load_expectations(context, scenario, &results->map, &results->entities, max_seconds);
    if (!load_has_errors(context) && spec->expect.count > 0) {
        load_check_region_coverage(context, scenario);
        load_check_sight_coverage(context, scenario);
        if (load_should_continue(context)) load_check_run_length(context, scenario);
    }
    if (!check_values || spec->expect.count == 0 || !load_should_continue(context)) return;
    const scenario_invalid_parts invalid =
        load_find_invalid_parts(context, scenario, &results->map, &results->presets, &results->entities);
    const value_error_target target = {context, spec->expect.items};
    check_values(scenario, &invalid, (expectation_error_sink){report_value_error, &target});
}

static void run_stages(const load_context *context, field_reader *reader, const scenario_options *options,
                       bool is_preview, loaded_scenario *scenario) {
    intermediate_results results = {.map_options = {is_preview, options->skips_art}};
    load_resolve_defaults(&scenario->spec);
    run_timeline_stages(context, reader, scenario, &results);
    if (load_should_continue(context)) run_fog_stages(context, &results.map, scenario);
    if (load_should_continue(context)) run_entity_stages(context, scenario, &results);
    if (load_should_continue(context)) run_shatter_stages(context, &results.entities, scenario);
    if (load_should_continue(context)) scenario->font = load_font(context, &scenario->spec.hud, options->validate_font);
    if (load_should_continue(context)) run_expectation_stages(context, &results, options->check_values, scenario);
    if (load_should_continue(context)) scenario->seen_from = load_seen_from(context, scenario, &results.map);
    mem_free(results.map.placements.items);
    mem_free(results.entities.entries.items);
    if (load_has_errors(context)) return;
    load_assign_id_numbers(context->arena, &scenario->doors, &scenario->observers, &scenario->objects,
                           &scenario->breakables);
    load_assign_prop_keys(&scenario->objects, &scenario->doors, &scenario->props.list);
    scenario->focus_bounds = load_compute_focus_bounds(scenario);
    scenario->fingerprint = context->files->fingerprint ^ scenario_compute_json_hash(context->document->root);
}

loaded_scenario *scenario_load_with_options(const scenario_source *source, scenario_options options,
                                            error_info *error) {
    loaded_scenario *scenario = MEM_NEW(loaded_scenario, 1);
    scenario->name = source->path;
    scenario_document document = {.json = {.name = source->path, .diagnostics = options.diagnostics}};
    json_node_table nodes = {};
    input_file_log files = {.observe = options.observe_file,
                            .report_warning = options.report_warning,
                            .decode_texture = options.decode_texture,
                            .references = &document.file_references};
    const load_context context = {&document.json, &nodes, error, &scenario->arena, &files};
    char *preview_text = options.accepts_level && !source->text ? level_preview_make_scenario(source->path) : nullptr;
    scenario_source input = *source;
    if (preview_text) input.text = preview_text;
    bool is_skipped = false;
    if (load_build_document(&context, &input, options.variant, &document.json, &scenario->variant_count)) {
        field_reader reader = {.document = &document.json, .arena = &scenario->arena, .error = error, .nodes = &nodes};
        field_reader_read_document(&reader, &scenario_spec_type, &scenario->spec);
        is_skipped = options.skips_abstract && scenario->spec.abstract;
        if (!is_skipped) run_stages(&context, &reader, &options, preview_text != nullptr, scenario);
        field_reader_free(&reader);
    }
    mem_free(nodes.items);
    cJSON_free(preview_text);
    const bool is_loaded = error_is_none(error) && !is_skipped;
    if (options.document && is_loaded) {
        document.json.diagnostics = nullptr;
        *options.document = document;
    } else {
        scenario_document_free(&document);
    }
    if (is_loaded) return scenario;
    scenario_free(scenario);
    return nullptr;
}
