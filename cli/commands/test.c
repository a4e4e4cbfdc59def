/* `fogsim test`: runs the checks of a scenario suite, and writes its reports. */
#include "cli/commands/commands.h"
#include "cli/golden/approve_hint.h"
#include "cli/golden/variant_hint.h"
#include "cli/output/output_guard.h"
#include "cli/report/report.h"
#include "cli/report/report_console.h"

/* Goldens whose scenario is gone get a group of their own, after those of the suite. */
static void add_orphan_checks(test_run *run, const orphan_file *orphans, int count) {
    const int index = suite_find_entry(&run->suite, orphans->owner);
    check_group *group =
        index >= 0 ? &run->results.groups.items[index] : test_results_add_group(&run->results, orphans->owner);
    const char *reason = index >= 0 ? "the scenario does not use it" : "no scenario or variant has that name";
    for (int i = 0; i < count; i++) {
        test_check *check =
            test_results_add_check(&run->results, group, CHECK_FILE, path_get_basename(orphans[i].path));
        check_result_add_failure(&check->result, FAILURE_ORPHANED, "%s is orphaned: %s", orphans[i].path, reason);
        check->needs_manual_fix = orphans[i].status != ORPHAN_PRUNABLE;
        if (check->needs_manual_fix)
            string_buffer_append(&check->result.message, "; ", "%s", orphans_describe_status(orphans[i].status));
    }
}

static void fail_orphans(test_run *run) {
    for (int first = 0; first < run->orphans.count;) {
        const int count = orphans_count_siblings(&run->orphans, first);
        add_orphan_checks(run, &run->orphans.items[first], count);
        first += count;
    }
}

/* Explains why a failed scenario gets no `approve` command. */
static void add_conflict_notes(test_run *run) {
    for (int i = 0; i < run->suite.entries.count; i++) {
        check_group *group = &run->results.groups.items[i];
        if (run->manifest_statuses[i].conflict_message)
            group->note = check_group_count_failures(group) ? run->manifest_statuses[i].conflict_message : nullptr;
    }
}

/* A run in which no scenario has a check is an error. A shard gives the same result as the complete suite. */
static void fail_empty_run(test_run *run) {
    for (int i = 0; i < run->results.groups.count; i++)
        if (run->results.groups.items[i].checks.count > 0) return;
    if (run->suite.entries.count == 0 || suite_other_shards_have_checks(&run->suite)) return;
    for (int i = 0; i < run->suite.entries.count; i++) {
        error_info error = {};
        error_set(&error, ERROR_INPUT, "%s: nothing was checked: no scenario has goldens or an \"expect\" entry",
                  run->suite.entries.items[i].path);
        test_run_add_error(run, i, &error);
    }
}

static bool execute_test(const parsed_arguments *args, error_info *error) {
    test_run run;
    test_run_init(&run, args, error);
    if (run.suite.golden_directory) output_guard_add_input_tree(run.suite.golden_directory);
    report_discard_stale_outputs(args);
    const image_check_mode mode = args->values[FLAG_REPORT] ? IMAGES_ALL_STORED : IMAGES_COMPARED;
    if (error_is_none(error) && report_declare_outputs(args, error) && test_run_execute(&run, mode, error)) {
        fail_orphans(&run);
        fail_empty_run(&run);
        add_conflict_notes(&run);
        approve_hint_add_commands(&run);
        variant_hint_add_notes(&run);
        report_console_print_results(&run.results);
        report_write_outputs(&run.results, args, error);
        test_run_propagate_error(&run, error);
    }
    const bool passed = test_results_count_failed_groups(&run.results) == 0;
    test_run_free(&run);
    return passed;
}

const command_spec test_command = {
    .name = "test",
    .operands = "[FILE|DIR...]",
    .summary = "Check scenarios against their goldens, their digests and their expectations.\n"
               "By default it checks all in scenarios/. It never writes a golden: `fogsim approve` does.",
    .example = "fogsim test --report report --junit report/junit.xml",
    .max_operands = INT_MAX,
    .flag_mask = FLAG_BIT(GOLDEN) | FLAG_BIT(REPORT) | FLAG_BIT(JUNIT) | FLAG_BIT(JSON) | FLAG_BIT(SHARD) |
                 FLAG_BIT(VARIANT) | FLAG_BIT(SET) | FLAG_BIT(QUALITY) | FLAG_BIT(BACKEND) | FLAG_BIT(JOBS),
    .run = execute_test};
