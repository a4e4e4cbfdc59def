/* Builds `fogsim approve` command lines. */
#include "cli/golden/approve_hint.h"

#include "cli/options/shell_command.h"
#include "core/base/utf8.h"

#include <string.h>

typedef struct {
    bool should_prune, is_drawing_only;
    const char *report_directory; /* If it is null, the command draws the images again. */
} approve_options;

string_buffer approve_hint_format_set_flags(const cJSON *overrides) {
    shell_command command = {};
    const cJSON *override;
    cJSON_ArrayForEach(override, overrides)
        shell_command_append_flag(&command, FLAG_SET, cJSON_GetStringValue(override));
    VEC_PUSH(command, '\0');
    const string_buffer flags = string_buffer_format("%s", command.items + strspn(command.items, " "));
    mem_free(command.items);
    return flags;
}

/* A directory may contain other scenarios with the same variant, so it needs the full name. */
static const char *get_selector(const suite_entry *entry) {
    return entry->variant && strcmp(entry->operand, entry->path) != 0 ? entry->name : entry->variant;
}

/* A null `entry` selects the operands and the variants of the test. */
static const char *format_command(test_run *run, const suite_entry *entry, approve_options options) {
    const parsed_arguments *args = run->suite.args;
    shell_command command = {};
    shell_command_append_text(&command, "fogsim approve");
    if (entry) shell_command_append_operand(&command, entry->operand);
    for (int i = 0; i < args->operands.count && !entry; i++)
        shell_command_append_operand(&command, args->operands.items[i]);
    shell_command_append_flag(&command, FLAG_VARIANT, entry ? get_selector(entry) : args->values[FLAG_VARIANT]);
    shell_command_append_flag(&command, FLAG_GOLDEN, args->values[FLAG_GOLDEN]);
    for (int i = 0; i < args->all_values[FLAG_SET].count; i++)
        shell_command_append_flag(&command, FLAG_SET, args->all_values[FLAG_SET].items[i]);
    shell_command_append_flag(&command, FLAG_BACKEND, options.report_directory ? nullptr : args->values[FLAG_BACKEND]);
    shell_command_append_flag(&command, FLAG_PRUNE, options.should_prune ? "" : nullptr);
    shell_command_append_flag(&command, FLAG_DRAWING_ONLY, options.is_drawing_only ? "" : nullptr);
    shell_command_append_flag(&command, FLAG_FROM, options.report_directory);
    VEC_PUSH(command, '\0');
    utf8_sanitize(command.items);
    const char *copy = ARENA_COPY_VEC(&run->results.arena, command);
    mem_free(command.items);
    return copy;
}

/* Returns true if `approve` clears a failure of `group`. With `only_orphans`, other failures do not count. */
static bool has_approvable_failure(const check_group *group, bool only_orphans) {
    for (int i = 0; i < group->checks.count; i++) {
        const test_check *check = &group->checks.items[i];
        if (!check->result.reason || check->needs_manual_fix) continue;
        if (!only_orphans || check->result.reason == FAILURE_ORPHANED) return true;
    }
    return false;
}

/* Returns true if an image of `group` fails by its pixels alone, and an older renderer drew its golden. */
static bool has_outdated_golden(const test_results *results, const check_group *group) {
    for (int i = 0; i < group->checks.count; i++) {
        const test_check *check = &group->checks.items[i];
        if (check->result.reason == FAILURE_DRAWING && check->approved_renderer_version > 0 &&
            check->approved_renderer_version < results->renderer_version)
            return true;
    }
    return false;
}

/* Returns true if `approve --drawing-only` accepts the group at `index`. */
static bool is_state_unchanged(const test_run *run, int index) {
    if (index >= run->suite.entries.count) return true;
    return !check_group_has_failure(&run->results.groups.items[index], FAILURE_SIMULATION) &&
           !run->manifest_statuses[index].unrecorded_check_name;
}

void approve_hint_add_commands(test_run *run) {
    bool has_approvable_group = false;
    bool has_prunable_group = false;
    bool has_outdated_group = false;
    bool has_changed_state = false;
    for (int i = 0; i < run->results.groups.count; i++) {
        check_group *group = &run->results.groups.items[i];
        const bool is_scenario = i < run->suite.entries.count;
        if (!has_approvable_failure(group, false) || check_group_has_failure(group, FAILURE_EXPECTATION)) continue;
        if (check_group_count_errors(group) || (is_scenario && run->manifest_statuses[i].conflict_message)) continue;
        /* Such goldens need `git lfs pull`, not approval. */
        if (check_group_has_failure(group, FAILURE_LFS_POINTER)) continue;
        const approve_options options = {.should_prune = has_approvable_failure(group, true),
                                         .is_drawing_only =
                                             has_outdated_golden(&run->results, group) && is_state_unchanged(run, i)};
        group->approve_command = format_command(run, is_scenario ? &run->suite.entries.items[i] : nullptr, options);
        has_approvable_group = true;
        has_prunable_group = has_prunable_group || options.should_prune;
        has_outdated_group = has_outdated_group || options.is_drawing_only;
        has_changed_state = has_changed_state || !is_state_unchanged(run, i);
    }
    const char *report_directory = run->suite.args->values[FLAG_REPORT];
    if (has_approvable_group && report_directory)
        run->results.approve_command = format_command(
            run, nullptr,
            (approve_options){has_prunable_group, has_outdated_group && !has_changed_state, report_directory});
}
