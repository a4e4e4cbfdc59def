/* Selects the scenarios of a shard, and derives their golden frames and paths. */
#include "cli/golden/suite.h"

#include "cli/jobs/scenario_input.h"
#include "cli/options/option_parsers.h"
#include "cli/output/output_directory.h"
#include "cli/output/output_guard.h"
#include "core/base/string_util.h"
#include "render/hud/font_validation.h"

#include <string.h>

/* Only shard 1 looks for the goldens of removed scenarios. */
static void select_shard(scenario_suite *suite, shard_spec shard) {
    for (int i = 0; i < suite->search.matches.count; i++) {
        const scenario_search_match *match = &suite->search.matches.items[i];
        const suite_entry entry = {.name = match->name,
                                   .path = match->path,
                                   .operand = match->operand,
                                   .variant = match->variant,
                                   .is_pipe = path_is_special_file(match->path)};
        if (shard_contains_index(shard, i)) {
            VEC_PUSH(suite->entries, entry);
        } else {
            VEC_PUSH(suite->other_shard_entries, entry);
        }
    }
    if (shard.number > 1) scenario_search_clear_coverage(&suite->search);
}

static int compare_frames(const void *first, const void *second) {
    return THREE_WAY_COMPARE(*(const int *)first, *(const int *)second);
}

loaded_scenario *suite_load_scenario(const scenario_suite *suite, const suite_entry *entry, error_info *error) {
    const argument_list *overrides = &suite->args->all_values[FLAG_SET];
    const scenario_source source = {entry->path, nullptr, overrides->items, overrides->count};
    const scenario_options options = {.variant = entry->variant,
                                      .validate_font = font_validate_file,
                                      .observe_file = output_guard_add_input,
                                      .report_warning = scenario_input_print_warning};
    loaded_scenario *scenario = scenario_load_with_options(&source, options, error);
    if (!scenario || entry->variant || scenario->variant_count == 0) return scenario;
    scenario_free(scenario);
    scenario_input_reject_pipe(entry->path, "variant", error);
    return nullptr;
}

static bool has_golden_images(const scenario_spec *spec) {
    const bool has_no_times = spec->golden.has.at && spec->golden.at.count == 0;
    return spec->golden.enabled && !has_no_times && !golden_is_state_only(spec);
}

static bool has_digest(const scenario_spec *spec) {
    return has_golden_images(spec) || golden_is_state_only(spec);
}

void suite_set_golden_info(suite_entry *entry, const loaded_scenario *scenario) {
    const scenario_spec *spec = &scenario->spec;
    entry->size = spec->golden.size;
    entry->quality = spec->quality;
    entry->has_digest = has_digest(spec);
    if (!has_golden_images(spec)) return;
    const double default_times[] = {spec->duration / 4, spec->duration / 2, spec->duration};
    const time_list times = spec->golden.has.at ? spec->golden.at : (time_list){default_times, COUNT_OF(default_times)};
    for (int i = 0; i < times.count; i++)
        VEC_PUSH(entry->golden_frames, scenario_compute_frame(scenario, times.items[i]));
    VEC_SORT(entry->golden_frames, compare_frames);
    int unique_count = 1;
    for (int i = 1; i < entry->golden_frames.count; i++) {
        if (entry->golden_frames.items[i] == entry->golden_frames.items[unique_count - 1]) continue;
        entry->golden_frames.items[unique_count] = entry->golden_frames.items[i];
        unique_count++;
    }
    entry->golden_frames.count = unique_count;
}

bool suite_other_shards_have_checks(const scenario_suite *suite) {
    for (int i = 0; i < suite->other_shard_entries.count; i++) {
        loaded_scenario *scenario = suite_load_scenario(suite, &suite->other_shard_entries.items[i], &(error_info){});
        const bool has_checks = !scenario || has_digest(&scenario->spec) || scenario->spec.expect.count > 0;
        scenario_free(scenario);
        if (has_checks) return true;
    }
    return false;
}

bool suite_discover_shard(scenario_suite *suite, const parsed_arguments *args, error_info *error) {
    *suite = (scenario_suite){.args = args};
    scenario_search_run(&suite->search, args, error);
    suite->golden_directory = suite->search.golden_directory;
    if (path_exists(suite->golden_directory) && !path_is_directory(suite->golden_directory))
        return error_set(error, ERROR_INPUT, "%s: this is a file, and the goldens need a directory",
                         suite->golden_directory);
    shard_spec shard;
    if (option_parse_shard(args, &shard, error)) select_shard(suite, shard);
    return error_is_none(error);
}

void suite_free(scenario_suite *suite) {
    for (int i = 0; i < suite->entries.count; i++) mem_free(suite->entries.items[i].golden_frames.items);
    mem_free(suite->entries.items);
    scenario_search_free(&suite->search);
    mem_free(suite->other_shard_entries.items);
    arena_free(&suite->arena);
}

int suite_find_entry(const scenario_suite *suite, const char *name) {
    if (suite->entries.count == 0) return -1;
    const suite_entry *entry =
        bsearch(&name, suite->entries.items, (size_t)suite->entries.count, sizeof *entry, string_compare_indirect);
    return entry ? (int)(entry - suite->entries.items) : -1;
}

bool suite_is_in_other_shard(const scenario_suite *suite, const char *name) {
    const size_t count = (size_t)suite->other_shard_entries.count;
    return count > 0 &&
           bsearch(&name, suite->other_shard_entries.items, count, sizeof(suite_entry), string_compare_indirect);
}

bool suite_covers_name(const scenario_suite *suite, const char *name) {
    /* Testing another directory against the default goldens must not orphan those of the default scenarios. */
    if (path_is_within(suite->golden_directory, DEFAULT_GOLDEN_DIRECTORY) &&
        path_exists(path_format(DEFAULT_SCENARIO_DIRECTORY "/%s.json", name).text))
        return false;
    const path_list *prefixes = &suite->search.name_prefixes;
    for (int i = 0; i < prefixes->count; i++)
        if (strncmp(name, prefixes->items[i], strlen(prefixes->items[i])) == 0) return true;
    return false;
}

int suite_find_frame_index(const suite_entry *entry, int frame) {
    if (entry->golden_frames.count == 0) return -1;
    const int *found =
        bsearch(&frame, entry->golden_frames.items, (size_t)entry->golden_frames.count, sizeof frame, compare_frames);
    return found ? (int)(found - entry->golden_frames.items) : -1;
}

file_path suite_get_golden_directory(const scenario_suite *suite, const char *name) {
    return path_join(suite->golden_directory, name);
}

file_path suite_get_golden_path(const scenario_suite *suite, const char *name, int frame) {
    return path_join(suite_get_golden_directory(suite, name).text,
                     output_directory_format_frame_name(frame, LAYER_COLOR).text);
}
