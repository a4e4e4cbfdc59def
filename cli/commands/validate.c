/* `fogsim validate`: loads each scenario with a diagnostic log, and prints every error. */
#include "cli/commands/commands.h"
#include "cli/jobs/scenario_input.h"
#include "cli/platform/path.h"
#include "cli/serialize/snapshot_schema.h"
#include "core/base/string_buffer.h"
#include "core/scenario/variants.h"
#include "render/hud/font_validation.h"

#include <limits.h>
#include <stdio.h>

typedef struct {
    scenario_source source;
    VEC(uint64_t) message_hashes; /* One for each error so far. */
    bool has_variants;
    bool is_truncated; /* The file may have more errors. */
} file_validation;

static bool has_message(const file_validation *file, uint64_t hash) {
    for (int i = 0; i < file->message_hashes.count; i++)
        if (file->message_hashes.items[i] == hash) return true;
    return false;
}

/* Loads the file, or its `variant` if that is not null, and prints each error that an earlier load did not have. A
 * system error goes to `error` instead. */
static void validate_case(file_validation *file, const char *variant, error_info *error) {
    diagnostic_log log = {};
    const scenario_options options = {.variant = variant,
                                      .validate_font = font_validate_file,
                                      .diagnostics = &log,
                                      .report_warning = scenario_input_print_warning,
                                      .check_values = snapshot_schema_check_expectations,
                                      .skips_abstract = true};
    loaded_scenario *scenario = scenario_load_with_options(&file->source, options, &(error_info){});
    file->has_variants = scenario && scenario->variant_count > 0;
    scenario_free(scenario);
    for (int i = 0; i < log.entries.count; i++) {
        const error_info *diagnostic = &log.entries.items[i].error;
        const uint64_t hash = hash_add_string(0, diagnostic->message);
        if (variant && has_message(file, hash)) continue;
        VEC_PUSH(file->message_hashes, hash);
        if (diagnostic->kind == ERROR_SYSTEM) {
            error_set(error, ERROR_SYSTEM, "%s", diagnostic->message);
        } else if (variant) {
            fprintf(stderr, "%s (in the variant %s)\n", diagnostic->message, variant);
        } else {
            fprintf(stderr, "%s\n", diagnostic->message);
        }
    }
    file->is_truncated = log.is_full || file->message_hashes.count >= DIAGNOSTICS_MAX_ENTRIES;
    diagnostics_free(&log);
}

/* Returns the number of variants. validate_case has reported any error in their definition. */
static int validate_variants(file_validation *file, error_info *error) {
    if (path_is_special_file(file->source.path)) {
        if (file->has_variants) scenario_input_reject_pipe(file->source.path, "variant", error);
        return 0;
    }
    diagnostic_log log = {}; /* It lets the parser recover from a comment, as the load does. */
    json_document document = {.name = file->source.path, .diagnostics = &log};
    json_read(&document, nullptr, &(error_info){});
    variant_table variants;
    variant_table_read(&variants, &document, &(error_info){});
    const int count = variants.count;
    for (int i = 0; i < count && !file->is_truncated; i++)
        validate_case(file, variant_table_format_name(&variants, i).text, error);
    variant_table_free(&variants);
    json_free(&document);
    diagnostics_free(&log);
    return count;
}

/* Prints the errors in the scenario at `path` and in its variants, and returns their count. */
static int validate_file(const char *path, argument_list overrides, error_info *error) {
    file_validation file = {.source = {path, nullptr, overrides.items, overrides.count}};
    validate_case(&file, nullptr, error);
    const int variant_count = validate_variants(&file, error), error_count = file.message_hashes.count;
    if (file.is_truncated) fprintf(stderr, "%s: stopped after %d errors; there may be more\n", path, error_count);
    if (error_count == 0 && !file.has_variants && variant_count == 0) printf("%s: valid\n", path);
    if (error_count == 0 && variant_count > 0)
        printf("%s: valid, with %s\n", path, string_buffer_format_count(variant_count, "variant").text);
    fflush(stdout); /* So that the two streams keep their order in one log. */
    mem_free(file.message_hashes.items);
    return error_count;
}

static bool execute_validate(const parsed_arguments *args, error_info *error) {
    const argument_list files = args->operands;
    int error_count = 0, invalid_file_count = 0;
    for (int i = 0; i < files.count; i++) {
        const int count = validate_file(files.items[i], args->all_values[FLAG_SET], error);
        error_count += count;
        if (count > 0) invalid_file_count++;
    }
    return error_count == 0 ||
           error_set(error, ERROR_INPUT, "%s in %d of %s", string_buffer_format_count(error_count, "error").text,
                     invalid_file_count, string_buffer_format_count(files.count, "file").text);
}

const command_spec validate_command = {
    .name = "validate",
    .operands = "SCENARIO...",
    .summary = "Report every error in each scenario and its variants, without running it.\n"
               "It also reads the maps, tracks, models, textures and font that a scenario refers to.",
    .example = "fogsim validate scenarios/*.json",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .flag_mask = FLAG_BIT(SET) | FLAG_BIT(QUALITY),
    .run = execute_validate};
