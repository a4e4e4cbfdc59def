/* Prints a line for each regression, each run that cannot be compared, and each difference in conditions. */
#include "cli/bench/regression_report.h"

#include "cli/base/json_summary.h"
#include "cli/platform/system_info.h"

#include <stdio.h>
#include <string.h>

/* Machines differ by less than this factor, and a build without optimization by more. */
static constexpr double MAX_MACHINE_FACTOR = 3.0;

static string_buffer describe_workload(double frame_count, double drawn_frame_count, double width, double height) {
    if (drawn_frame_count == 0) return string_buffer_format("%g frames, none drawn", frame_count);
    return string_buffer_format("%g frames, %g drawn at %gx%g", frame_count, drawn_frame_count, width, height);
}

static void print_missing_baseline(const regression_check *check, const bench_run *run) {
    const results_file_run *baseline_run = results_file_find_run(&check->baseline, run->label);
    if (baseline_run) {
        printf("FAIL %s: it has %s, but in %s it has %s; give the same flags\n", run->label,
               describe_workload(run->frame_count, run->drawn_frame_count, run->size.width, run->size.height).text,
               check->baseline_path,
               describe_workload(baseline_run->frame_count, baseline_run->drawn_frame_count, baseline_run->width,
                                 baseline_run->height)
                   .text);
    } else {
        printf("FAIL %s: %s has no such run; make a new baseline with --json\n", run->label, check->baseline_path);
    }
}

static void print_override_note(const results_file_run *baseline_run, const bench_run *run) {
    bool has_same_overrides = cJSON_GetArraySize(baseline_run->overrides) == run->overrides.count;
    const cJSON *item = baseline_run->overrides->child;
    for (int i = 0; has_same_overrides && i < run->overrides.count - run->sweep_count; i++, item = item->next)
        has_same_overrides = strcmp(item->valuestring, run->overrides.items[i]) == 0;
    if (!has_same_overrides)
        printf("note %s: the baseline had other settings, swept ones included: %s\n", run->label,
               json_summary_format(baseline_run->overrides, 6).text);
}

static bool check_run(const regression_check *check, const bench_run *run) {
    const results_file_run *baseline_run = regression_check_find_baseline_run(check, run);
    if (!baseline_run) {
        print_missing_baseline(check, run);
        return false;
    }
    print_override_note(baseline_run, run);
    const double factor = regression_check_compute_machine_factor(baseline_run, run, BENCH_PHASE_SIMULATION);
    if (MAX(factor, 1 / factor) > MAX_MACHINE_FACTOR) {
        printf("FAIL %s: the calibration loop takes %.2f times as long as it did for the baseline, so the two cannot "
               "be compared; "
               "were they compiled alike?\n",
               run->label, factor);
        return false;
    }
    if (fabs(factor - 1) > check->max_slowdown / 2)
        printf("note %s: this machine takes %.2f times as long as the baseline's, which is allowed for\n", run->label,
               factor);
    if (baseline_run->has_other_renderer && run->drawn_frame_count > 0)
        printf("note %s: the baseline is from another renderer version, so the passes from setup to hud are compared "
               "as one sum: %+.1f%%\n",
               run->label, 100 * regression_check_compare_zone(check, baseline_run, run, PROFILE_ZONE_SETUP).slowdown);
    bool passed = true;
    for (profile_zone zone = 0; zone < PROFILE_ZONE_COUNT; zone++) {
        const bool is_summed = regression_check_is_zone_summed(baseline_run, zone);
        if (!bench_run_has_zone(run, zone) || (is_summed && zone != PROFILE_ZONE_SETUP)) continue;
        const timing_change change = regression_check_compare_zone(check, baseline_run, run, zone);
        if (change.status == TIMING_CHANGE_WITHIN_LIMIT) continue;
        passed &= change.status != TIMING_CHANGE_REGRESSION;
        printf("%s %s: %s takes %.3f ms, ", change.status == TIMING_CHANGE_REGRESSION ? "FAIL" : "note", run->label,
               is_summed ? "the sum of the passes" : profile_zone_names[zone], change.actual_ms);
        if (isinf(change.slowdown)) {
            puts("and is not in the baseline");
        } else {
            printf("%.0f%% more than the baseline's %.3f; the limit is %g%%, %s the noise is %.0f%%\n",
                   100 * change.slowdown, change.expected_ms, 100 * check->max_slowdown,
                   change.status == TIMING_CHANGE_REGRESSION ? "and" : "but", 100 * change.noise);
        }
    }
    return passed;
}

/* Returns true if the baseline has no run of the scenario or variant of `run`, with any swept values. */
static bool is_new_case(const regression_check *check, const bench_run *run) {
    if (results_file_find_run(&check->baseline, run->label)) return false;
    for (int i = 0; i < check->baseline.runs.count; i++)
        if (strcmp(check->baseline.runs.items[i].name, run->name) == 0) return false;
    return true;
}

/* Names the runs of the baseline that `runs` lacks. */
static void print_removed_runs(const regression_check *check, const bench_run_list *runs) {
    constexpr int MAX_LISTED_RUNS = 10;
    const results_file *baseline = &check->baseline;
    bool *is_measured = MEM_NEW(bool, baseline->runs.count);
    for (int i = 0; i < runs->count; i++) {
        const results_file_run *baseline_run = results_file_find_run(baseline, runs->items[i].label);
        if (baseline_run) is_measured[baseline_run - baseline->runs.items] = true;
    }
    string_buffer labels = {};
    int removed_count = 0;
    for (int i = 0; i < baseline->runs.count; i++) {
        if (is_measured[i]) continue;
        if (removed_count <= MAX_LISTED_RUNS)
            string_buffer_append(&labels, "; ", "%s",
                                 removed_count < MAX_LISTED_RUNS ? baseline->runs.items[i].label : "...");
        removed_count++;
    }
    mem_free(is_measured);
    if (removed_count > 0)
        printf("note %s also has %s, not measured now: %s\n", check->baseline_path,
               string_buffer_format_count(removed_count, "other run").text, labels.text);
}

bool regression_report_print(const regression_check *check, const bench_plan *plan) {
    if (!check->baseline_path) return true;
    if (strcmp(check->baseline.cpu_model, system_info_get_cpu_model().text) != 0)
        printf("note the baseline is from another CPU, %s\n", check->baseline.cpu_model);
    if (bench_plan_is_render_enabled(plan) && *check->baseline.mesa_version &&
        strcmp(check->baseline.mesa_version, plan->driver_info.version) != 0)
        printf("note the baseline is from another Mesa, %s\n", check->baseline.mesa_version);
    int compared_count = 0;
    bool passed = true;
    for (int i = 0; i < plan->runs.count; i++) {
        const bench_run *run = &plan->runs.items[i];
        if (is_new_case(check, run)) {
            printf("new  %s: it is not in %s, so it is not compared\n", run->label, check->baseline_path);
        } else {
            passed &= check_run(check, run);
            compared_count++;
        }
    }
    print_removed_runs(check, &plan->runs);
    if (compared_count == 0) {
        printf("FAIL %s has none of these scenarios, so nothing was compared\n", check->baseline_path);
    } else if (passed) {
        printf("ok   no slowdown from %s beyond %g%% and the noise, in %s\n", check->baseline_path,
               100 * check->max_slowdown, string_buffer_format_count(compared_count, "run").text);
    }
    return passed && compared_count > 0;
}
