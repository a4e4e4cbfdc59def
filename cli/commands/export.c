/* `fogsim export`: writes the pieces of one object, or the animation of a run, as binary glTF. */
#include "cli/commands/commands.h"
#include "cli/export/animation_export.h"
#include "cli/export/glb_writer.h"
#include "cli/export/piece_export.h"
#include "cli/jobs/scenario_input.h"
#include "cli/options/option_parsers.h"
#include "cli/output/output_guard.h"
#include "cli/platform/path.h"
#include "core/base/string_buffer.h"
#include "core/base/suggestion.h"

#include <stdio.h>
#include <string.h>

/* Returns the breakable index of the object `id`, or -1 with `error` set. */
static int find_breakable(const loaded_scenario *scenario, const char *id, error_info *error) {
    name_suggestion suggestion = {.input = id};
    for (int i = 0; i < scenario->objects.count; i++) {
        const scenario_object *object = &scenario->objects.items[i];
        if (object->breakable >= 0) suggestion_add_candidate(&suggestion, object->id);
        if (strcmp(object->id, id) != 0) continue;
        if (object->breakable < 0)
            error_set(error, ERROR_INPUT, "--object %s: the object is not breakable; set \"breakable\": true", id);
        return object->breakable;
    }
    if (suggestion.best_match)
        error_set(error, ERROR_INPUT, "--object %s: unknown id; did you mean \"%s\"?", id, suggestion.best_match);
    if (scenario->breakables.count == 0)
        error_set(error, ERROR_INPUT, "--object %s: %s has no breakable object", id, scenario->name);
    error_set(error, ERROR_INPUT, "--object %s: unknown id; fogsim inspect lists the breakable objects", id);
    return -1;
}

static bool declare_output(const parsed_arguments *args, error_info *error) {
    const char *path = args->values[FLAG_GLB_FILE];
    if (!path_has_extension(path, ".glb")) return option_reject_value(args, FLAG_GLB_FILE, error, "a .glb file");
    return output_guard_declare_file(FLAG_GLB_FILE, path, error);
}

/* Events can change the piece count, so this simulates until the object breaks or the scenario ends. */
static piece_list simulate_until_broken(sim_state *sim, frame_timeline *timeline, int breakable) {
    shatter_status status;
    do {
        const shatter_rules rules = sim_make_shatter_settings(sim).rules;
        status = shatter_get_status(sim->shatter, &rules, breakable);
    } while (status.state == SHATTER_INTACT && sim->scenario->events.count > 0 &&
             timeline_advance_frame(timeline, sim));
    return status.pieces;
}

static void export_pieces(const parsed_arguments *args, const loaded_scenario *scenario, frame_timeline *timeline,
                          const shading_kernel *kernel, error_info *error) {
    const char *path = args->values[FLAG_GLB_FILE];
    const int breakable = find_breakable(scenario, args->values[FLAG_OBJECT], error);
    if (breakable < 0) return;
    sim_state *sim = sim_create(scenario);
    const piece_list pieces = simulate_until_broken(sim, timeline, breakable);
    if (piece_export_write_file(scenario, &scenario->breakables.items[breakable], pieces, kernel, path, error))
        printf("Wrote %d pieces to %s\n", pieces.count, path);
    sim_destroy(sim);
}

static void export_animation(const parsed_arguments *args, const loaded_scenario *scenario, frame_timeline *timeline,
                             const shading_kernel *kernel, error_info *error) {
    image_size size = scenario->spec.size;
    if (!option_parse_image_size(args, &size, error)) return;
    const animation_request request = {scenario, kernel, size, args->values[FLAG_GLB_FILE], GLB_MAX_FILE_SIZE};
    const animation_summary summary = animation_export_write_file(&request, timeline, error);
    if (error_is_none(error))
        printf("Wrote %s of %d nodes, with %s, to %s\n", string_buffer_format_count(summary.frame_count, "frame").text,
               summary.node_count, string_buffer_format_count(summary.piece_count, "piece").text, request.path);
}

static bool execute_export(const parsed_arguments *args, error_info *error) {
    const bool is_animation = args->values[FLAG_ANIMATION];
    if (!args->values[FLAG_GLB_FILE] || (!is_animation && !args->values[FLAG_OBJECT]))
        return error_set(error, ERROR_INPUT,
                         "fogsim export needs --object and --out, or --animation and --out, as in: %s",
                         export_command.example);
    if (!option_check_exclusive(args, FLAG_OBJECT, FLAG_ANIMATION, error) ||
        !option_check_exclusive(args, FLAG_OBJECT, FLAG_SIZE, error))
        return false;
    const shading_kernel *kernel = kernel_select(error);
    loaded_scenario *scenario = kernel ? scenario_input_load(args->operands.items[0], args, error) : nullptr;
    frame_timeline timeline = {};
    if (scenario && declare_output(args, error) && timeline_parse_flags(&timeline, args, scenario, error)) {
        if (is_animation) {
            export_animation(args, scenario, &timeline, kernel, error);
        } else {
            export_pieces(args, scenario, &timeline, kernel, error);
        }
    }
    timeline_free(&timeline);
    scenario_free(scenario);
    return true;
}

const command_spec export_command = {
    .name = "export",
    .operands = "SCENARIO",
    .summary = "Write an object's pieces, or a run's animation, as binary glTF.\n"
               "A piece is a node with its pivot at its centroid, in meters, with y up.",
    .example = "fogsim export scenarios/shatter.json --animation --out shot.glb",
    .min_operands = 1,
    .max_operands = 1,
    .flag_mask = FLAG_BIT(OBJECT) | FLAG_BIT(ANIMATION) | FLAG_BIT(GLB_FILE) | FLAG_BIT(FRAMES) | FLAG_BIT(DT) |
                 FLAG_BIT(REPLAY) | FLAG_BIT(SIZE) | FLAG_BIT(VARIANT) | FLAG_BIT(SET),
    .run = execute_export};
