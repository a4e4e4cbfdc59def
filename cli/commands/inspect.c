/* `fogsim inspect`: prints snapshots, the resolved scenario or the summary of a model, as JSON. */
#include "cli/commands/commands.h"
#include "cli/jobs/scenario_input.h"
#include "cli/jobs/timeline.h"
#include "cli/options/option_parsers.h"
#include "cli/serialize/model_summary.h"
#include "cli/serialize/resolved_scenario.h"
#include "cli/serialize/seen_from_json.h"
#include "core/import/model/model_import.h"
#include "core/snapshot/snapshot.h"
#include "render/hud/font_validation.h"

#include <stdio.h>
#include <unistd.h>

static void print_and_delete_json(cJSON *json) {
    char *text = cJSON_Print(json);
    if (text) puts(text);
    cJSON_free(text);
    cJSON_Delete(json);
}

static bool print_resolved(const parsed_arguments *args, error_info *error) {
    for (flag_id flag = 0; flag < FLAG_COUNT; flag++)
        if (flag != FLAG_RESOLVED && flag != FLAG_SET && flag != FLAG_QUALITY && flag != FLAG_VARIANT)
            option_check_exclusive(args, FLAG_RESOLVED, flag, error);
    if (!error_is_none(error)) return false;
    const argument_list overrides = args->all_values[FLAG_SET];
    const scenario_source source = {args->operands.items[0], nullptr, overrides.items, overrides.count};
    scenario_document document = {};
    const scenario_options options = {.variant = args->values[FLAG_VARIANT],
                                      .validate_font = font_validate_file,
                                      .document = &document,
                                      .skips_art = true};
    loaded_scenario *scenario = scenario_load_with_options(&source, options, error);
    if (scenario) print_and_delete_json(resolved_scenario_to_json(scenario, &document, error));
    scenario_document_free(&document);
    scenario_free(scenario);
    return true;
}

static bool print_model_summary(const parsed_arguments *args, error_info *error) {
    for (flag_id flag = 0; flag < FLAG_COUNT; flag++)
        if (args->values[flag])
            return error_set(error, ERROR_INPUT, "--%s applies to a scenario, not to a model",
                             command_line_get_flag_name(flag));
    mem_arena arena = {};
    asset_cache cache = {.arena = &arena, .report_warning = scenario_input_print_warning};
    const scene_mesh *mesh = model_load(&cache, args->operands.items[0], error);
    if (mesh) {
        asset_cache_load_deferred_images(&cache);
        print_and_delete_json(model_summary_to_json(mesh));
    }
    asset_cache_free(&cache);
    arena_free(&arena);
    return true;
}

static bool execute_inspect(const parsed_arguments *args, error_info *error) {
    if (model_has_known_extension(args->operands.items[0])) return print_model_summary(args, error);
    if (args->values[FLAG_RESOLVED]) return print_resolved(args, error);
    loaded_scenario *scenario = scenario_input_load_without_art(args->operands.items[0], args, error);
    frame_timeline timeline = {};
    if (scenario && args->values[FLAG_SEEN_FROM]) {
        print_and_delete_json(seen_from_to_json(scenario));
    } else if (scenario && timeline_parse_flags(&timeline, args, scenario, error)) {
        const bool is_single_frame = args->values[FLAG_AT], include_grids = args->values[FLAG_FULL];
        sim_state *sim = sim_create(scenario);
        while (!ferror(stdout) && timeline_advance_frame(&timeline, sim))
            if (!is_single_frame) trace_write_line(stdout, sim, include_grids);
        if (is_single_frame && isatty(STDOUT_FILENO)) {
            print_and_delete_json(snapshot_create(sim, include_grids));
        } else if (is_single_frame) {
            trace_write_line(stdout, sim, include_grids);
        }
        sim_destroy(sim);
    }
    timeline_free(&timeline);
    scenario_free(scenario);
    return true;
}

const command_spec inspect_command = {
    .name = "inspect",
    .operands = "SCENARIO|MODEL",
    .summary = "Print the simulation's state as JSON, without drawing.\n"
               "With --at it is one snapshot; otherwise it is one per line, as in trace.jsonl.\n"
               "For a .glb, .gltf or .obj file, print its size, nodes, clips and materials.",
    .example = "fogsim inspect scenarios/dungeon.json --at 2.5",
    .min_operands = 1,
    .max_operands = 1,
    .flag_mask = FLAG_BIT(FRAMES) | FLAG_BIT(AT) | FLAG_BIT(DT) | FLAG_BIT(REPLAY) | FLAG_BIT(FULL) |
                 FLAG_BIT(RESOLVED) | FLAG_BIT(SEEN_FROM) | FLAG_BIT(VARIANT) | FLAG_BIT(SET) | FLAG_BIT(QUALITY),
    .run = execute_inspect};
