/* Connects the scenario loader to font validation and to the output guard. */
#include "cli/jobs/scenario_input.h"

#include "cli/output/output_guard.h"
#include "render/hud/font_validation.h"

#include <stdio.h>

void scenario_input_print_warning(const char *message) {
    static VEC(uint64_t) printed_hashes;
    const uint64_t hash = hash_add_string(0, message);
    for (int i = 0; i < printed_hashes.count; i++)
        if (printed_hashes.items[i] == hash) return;
    VEC_PUSH(printed_hashes, hash);
    fprintf(stderr, "fogsim: warning: %s\n", message);
}

static file_observer observe_file = output_guard_add_input;
static warning_observer report_warning = scenario_input_print_warning;
static image_decoder decode_texture;

void scenario_input_set_callbacks(file_observer on_file, warning_observer on_warning, image_decoder texture_decoder) {
    observe_file = on_file;
    report_warning = on_warning;
    decode_texture = texture_decoder;
}

static loaded_scenario *load_scenario(const char *path, const parsed_arguments *args, bool skips_art,
                                      scenario_document *document, error_info *error) {
    const argument_list overrides = args->all_values[FLAG_SET];
    const scenario_source source = {path, nullptr, overrides.items, overrides.count};
    return scenario_load_with_options(&source,
                                      (scenario_options){.variant = args->values[FLAG_VARIANT],
                                                         .validate_font = font_validate_file,
                                                         .observe_file = observe_file,
                                                         .report_warning = report_warning,
                                                         .decode_texture = decode_texture,
                                                         .document = document,
                                                         .accepts_level = true,
                                                         .skips_art = skips_art},
                                      error);
}

bool scenario_input_reject_pipe(const char *path, const char *unit, error_info *error) {
    return error_set(error, ERROR_INPUT, "%s: each %s reads the scenario again, so save it as a file", path, unit);
}

loaded_scenario *scenario_input_load(const char *path, const parsed_arguments *args, error_info *error) {
    return load_scenario(path, args, false, nullptr, error);
}

loaded_scenario *scenario_input_load_without_art(const char *path, const parsed_arguments *args, error_info *error) {
    return load_scenario(path, args, true, nullptr, error);
}

loaded_scenario *scenario_input_load_document(const char *path, const parsed_arguments *args,
                                              scenario_document *document, error_info *error) {
    return load_scenario(path, args, true, document, error);
}
