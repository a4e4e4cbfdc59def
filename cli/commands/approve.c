/* `fogsim approve`: replaces goldens. It writes nothing until all frames are drawn. It then replaces each file
 * atomically, and a manifest after its images, so the next approve completes an interrupted one. */
#include "cli/commands/commands.h"
#include "cli/golden/prune.h"
#include "cli/golden/report_import.h"
#include "cli/output/output_guard.h"
#include "cli/report/report_console.h"
#include "cli/report/report_reader.h"

#include <stdio.h>

typedef struct {
    test_run run;
    approval_error *errors; /* One for each scenario. */
    int frame_count, digest_count, upgrade_count, removed_count, rejected_count;
} approval_state;

/* Returns why scenario `index` cannot be approved, or an empty string. */
static string_buffer find_rejection_reason(const test_run *run, int index) {
    const check_group *group = &run->results.groups.items[index];
    const manifest_status *status = &run->manifest_statuses[index];
    if (check_group_has_failure(group, FAILURE_EXPECTATION))
        return string_buffer_format("approve cannot clear a failed expectation");
    if (status->conflict_message && check_group_count_failures(group))
        return string_buffer_format("%s", status->conflict_message);
    if (!run->suite.args->values[FLAG_DRAWING_ONLY]) return (string_buffer){};
    if (check_group_has_failure(group, FAILURE_SIMULATION))
        return string_buffer_format("--drawing-only, and the simulation changed");
    if (status->unrecorded_check_name)
        return string_buffer_format("--drawing-only, and no manifest has the state at %s",
                                    status->unrecorded_check_name);
    return (string_buffer){};
}

static bool has_changes(const test_run *run, int index) {
    return run->manifest_statuses[index].needs_upgrade ||
           check_group_count_failures(&run->results.groups.items[index]) > 0;
}

/* Applies the overwrite rule to every file of a scenario before any of them is written. */
static bool check_destinations(const test_run *run, int index, error_info *error) {
    const char *name = run->suite.entries.items[index].name;
    const check_group *group = &run->results.groups.items[index];
    for (int i = 0; i < group->checks.count && error_is_none(error); i++) {
        const test_check *check = &group->checks.items[i];
        if (check->result.images[IMAGE_ROLE_ACTUAL].size)
            output_guard_check_path(OUTPUT_NO_FLAG, suite_get_golden_path(&run->suite, name, check->frame).text, error);
    }
    const file_path manifest_path = path_join(suite_get_golden_directory(&run->suite, name).text, MANIFEST_FILE_NAME);
    return error_is_none(error) && output_guard_check_path(OUTPUT_NO_FLAG, manifest_path.text, error);
}

static void write_image(approval_state *state, const suite_entry *entry, const test_check *check,
                        golden_manifest *manifest, error_info *error) {
    const test_results *results = &state->run.results;
    const blob_ref actual = check->result.images[IMAGE_ROLE_ACTUAL];
    const file_path path = suite_get_golden_path(&state->run.suite, entry->name, check->frame);
    if (actual.size && !blob_store_write_file(results->store, actual, path.text, error)) return;
    manifest_set_frame(manifest, check->frame, blob_store_get_json(results->store, check->snapshot, error),
                       results->driver_info.version, results->renderer_version, entry->quality);
    printf("Approved %s: %s\n", path.text,
           check->result.reason == FAILURE_MISSING ? "new" : check->result.message.text);
    state->frame_count++;
}

static void write_manifest(approval_state *state, int index, golden_manifest *manifest, error_info *error) {
    const test_run *run = &state->run;
    const check_group *group = &run->results.groups.items[index];
    const bool is_new = !path_exists(manifest->path.text);
    manifest->scenario_path = ownership_make_scenario_path(&run->suite, &run->suite.entries.items[index]);
    manifest_set_digest(manifest, blob_store_get_json(run->results.store, group->digest, error));
    if (!error_is_none(error) || !manifest_write(manifest, error)) return;
    const test_check *digest = check_group_find_check(group, CHECK_DIGEST);
    if (digest && digest->result.reason) {
        printf("Approved %s: %s\n", manifest->path.text, is_new ? "new" : digest->result.message.text);
        state->digest_count++;
    } else if (run->manifest_statuses[index].needs_upgrade) {
        printf("Updated %s: it records the digest and the scenario's path\n", manifest->path.text);
        state->upgrade_count++;
    }
}

static void write_goldens(approval_state *state, int index, error_info *error) {
    test_run *run = &state->run;
    error_info destination_error = {};
    if (!check_destinations(run, index, &destination_error)) {
        test_run_add_error(run, index, &destination_error);
        return;
    }
    const suite_entry *entry = &run->suite.entries.items[index];
    golden_manifest manifest;
    manifest_read(&manifest, suite_get_golden_directory(&run->suite, entry->name).text, error);
    for (int i = 0; i < entry->golden_frames.count && error_is_none(error); i++) {
        const test_check *check = &run->results.groups.items[index].checks.items[i];
        if (check->result.reason) write_image(state, entry, check, &manifest, error);
    }
    if (error_is_none(error)) write_manifest(state, index, &manifest, error);
    manifest_free(&manifest);
}

static void approve_scenario(approval_state *state, int index, error_info *error) {
    const test_run *run = &state->run;
    const suite_entry *entry = &run->suite.entries.items[index];
    const check_group *group = &run->results.groups.items[index];
    string_buffer *rejection_reason = &state->errors[index].message;
    if (!entry->has_error) {
        if (state->errors[index].is_missing_from_report) return;
        if (!*rejection_reason->text) *rejection_reason = find_rejection_reason(run, index);
        if (!*rejection_reason->text && has_changes(run, index)) write_goldens(state, index, error);
    }
    if (entry->has_error)
        *rejection_reason =
            string_buffer_format("%s", check_group_find_check(group, CHECK_SCENARIO)->result.message.text);
    if (!*rejection_reason->text) return;
    printf("Rejected %s: %s\n", group->name, rejection_reason->text);
    if (!entry->has_error) report_console_print_failures(group);
    state->rejected_count++;
}

/* `orphans` share a directory. */
static void handle_orphans(approval_state *state, const orphan_file *orphans, int count, error_info *error) {
    const scenario_suite *suite = &state->run.suite;
    const int index = suite_find_entry(suite, orphans->owner);
    if (index >= 0 && (state->errors[index].is_missing_from_report || *state->errors[index].message.text)) return;
    const bool should_prune = suite->args->values[FLAG_PRUNE];
    for (int i = 0; i < count; i++) {
        const bool is_prunable = orphans[i].status == ORPHAN_PRUNABLE;
        if (should_prune && is_prunable) continue;
        printf("Kept the orphaned %s: %s\n", orphans[i].path,
               is_prunable ? "--prune removes it" : orphans_describe_status(orphans[i].status));
        if (should_prune) state->rejected_count++;
    }
    if (should_prune) state->removed_count += prune_directory(suite, orphans, count, error);
}

static void print_summary(const approval_state *state) {
    string_buffer approved = {};
    if (state->frame_count)
        string_buffer_append(&approved, "", "%s", string_buffer_format_count(state->frame_count, "frame").text);
    if (state->digest_count)
        string_buffer_append(&approved, ", ", "%s", string_buffer_format_count(state->digest_count, "digest").text);
    const bool has_other_result = state->rejected_count || state->upgrade_count;
    string_buffer summary = *approved.text
                                ? string_buffer_format("Approved %s", approved.text)
                                : string_buffer_format(has_other_result ? "Approved nothing" : "Nothing to approve");
    if (state->upgrade_count)
        string_buffer_append(&summary, "; ", "updated %s",
                             string_buffer_format_count(state->upgrade_count, "manifest").text);
    if (state->removed_count)
        string_buffer_append(&summary, "; ", "removed %s",
                             string_buffer_format_count(state->removed_count, "file").text);
    if (state->rejected_count) string_buffer_append(&summary, "; ", "rejected %d", state->rejected_count);
    puts(summary.text);
}

static void apply_results(approval_state *state, error_info *error) {
    const orphan_list *orphans = &state->run.orphans;
    for (int i = 0; i < state->run.suite.entries.count && error_is_none(error); i++) approve_scenario(state, i, error);
    for (int first = 0; first < orphans->count && error_is_none(error);) {
        const int count = orphans_count_siblings(orphans, first);
        handle_orphans(state, &orphans->items[first], count, error);
        first += count;
    }
    if (error_is_none(error)) print_summary(state);
}

static bool execute_approve(const parsed_arguments *args, error_info *error) {
    if (!option_check_exclusive(args, FLAG_FROM, FLAG_BACKEND, error)) return false;
    const char *report = args->values[FLAG_FROM];
    if (report) report_register_inputs(report);
    approval_state state = {};
    if (test_run_init(&state.run, args, error) &&
        test_run_execute(&state.run, report ? IMAGES_NOT_DRAWN : IMAGES_ACTUAL_STORED, error)) {
        state.errors = MEM_NEW(approval_error, state.run.suite.entries.count);
        if (!report || report_import_results(&state.run, report, state.errors, error)) apply_results(&state, error);
        test_run_propagate_error(&state.run, error);
    }
    mem_free(state.errors);
    test_run_free(&state.run);
    return state.rejected_count == 0;
}

const command_spec approve_command = {
    .name = "approve",
    .operands = "[FILE|DIR...]",
    .summary = "Store the current output of scenarios as their goldens.\n"
               "It writes only those that fail or are missing, and rejects a scenario with a failed expectation.",
    .example = "fogsim approve scenarios/dungeon.json",
    .max_operands = INT_MAX,
    .flag_mask = FLAG_BIT(GOLDEN) | FLAG_BIT(PRUNE) | FLAG_BIT(DRAWING_ONLY) | FLAG_BIT(FROM) | FLAG_BIT(VARIANT) |
                 FLAG_BIT(SET) | FLAG_BIT(QUALITY) | FLAG_BIT(BACKEND) | FLAG_BIT(JOBS),
    .run = execute_approve};
