/* `fogsim bench`: measures runs in interleaved rounds, and checks them against budgets and a baseline. */
#include "cli/bench/bench_worker.h"
#include "cli/bench/budget.h"
#include "cli/bench/chrome_trace.h"
#include "cli/bench/regression_report.h"
#include "cli/bench/results_table.h"
#include "cli/bench/worker_launcher.h"
#include "cli/commands/commands.h"
#include "cli/platform/progress_bar.h"

#include <stdio.h>

static constexpr int MAX_EXTRA_REPEATS = 10;

/* Each round measures every run once, so that a burst of system load affects one repeat of many runs rather than every
 * repeat of one. */
static bool measure_runs(bench_plan *plan, error_info *error) {
    double total_frame_count = 0, completed_frame_count = 0, drawn_frame_count = 0;
    for (int i = 0; i < plan->runs.count; i++)
        total_frame_count += (double)plan->repeat_count * plan->runs.items[i].frame_count;
    progress_bar bar = progress_bar_start();
    for (int i = 0; i < plan->repeat_count * plan->runs.count && error_is_none(error); i++) {
        bench_run *run = &plan->runs.items[i % plan->runs.count];
        for (bench_phase phase = 0; phase < BENCH_PHASE_COUNT && error_is_none(error); phase++)
            if (phase != BENCH_PHASE_RENDER || bench_plan_is_render_enabled(plan))
                worker_launcher_run_phase(plan, run, phase, error);
        completed_frame_count += run->frame_count;
        drawn_frame_count += run->drawn_frame_count;
        progress_bar_update(&bar, completed_frame_count / total_frame_count, (int)MIN(drawn_frame_count, INT_MAX));
    }
    progress_bar_finish(&bar);
    for (int i = 0; i < plan->runs.count; i++) bench_run_summarize(&plan->runs.items[i]);
    return error_is_none(error);
}

/* Repeats the phases that exceed the regression limit. The minimum time is bounded below by the true cost, so extra
 * repeats remove noise but never a real slowdown. */
static bool remeasure_regressions(bench_plan *plan, const regression_check *regression, error_info *error) {
    for (int i = 0; i < MAX_EXTRA_REPEATS * plan->runs.count; i++) {
        bench_run *run = &plan->runs.items[i % plan->runs.count];
        for (bench_phase phase = 0; phase < BENCH_PHASE_THROUGHPUT; phase++) {
            if (!regression_check_exceeds_limit(regression, run, phase)) continue;
            if (!worker_launcher_run_phase(plan, run, phase, error)) return false;
            bench_run_summarize(run);
        }
    }
    return true;
}

static bool report_results(const bench_plan *plan, const budget_list *budgets, const regression_check *regression,
                           error_info *error) {
    const char *json_path = plan->args->values[FLAG_JSON], *profile_path = plan->args->values[FLAG_PROFILE];
    results_table_print(plan, regression);
    if (budgets->count > 0 || regression->baseline_path) putchar('\n');
    const bool within_budgets = budget_check_runs(budgets, &plan->runs);
    const bool within_regression_limit = regression_report_print(regression, plan);
    if (json_path) results_file_write(plan, json_path, error);
    if (profile_path && error_is_none(error)) chrome_trace_write_file(&plan->runs, profile_path, error);
    return within_budgets && within_regression_limit;
}

static bool execute_bench(const parsed_arguments *args, error_info *error) {
    const char *descriptor = getenv(WORKER_MESSAGE_FD_VARIABLE);
    if (descriptor) return bench_worker_measure_phase(args, descriptor, error);
    budget_list budgets = {};
    regression_check regression = {};
    bench_plan plan = {};
    const bool passed =
        budget_parse_flags(&budgets, args, error) && regression_check_load_baseline(&regression, args, error) &&
        bench_plan_parse_arguments(&plan, args, error) && measure_runs(&plan, error) &&
        remeasure_regressions(&plan, &regression, error) && report_results(&plan, &budgets, &regression, error);
    bench_plan_free(&plan);
    regression_check_free(&regression);
    mem_free(budgets.items);
    return passed;
}

const command_spec bench_command = {
    .name = "bench",
    .operands = "FILE|DIR...",
    .summary = "Time each system and render pass of scenarios.\n"
               "It fails if a --budget is exceeded, or if a system is slower than in a --baseline.",
    .example = "fogsim bench scenarios --frames 60 --sweep 'size=[640,360],[1280,720]' --json bench.json",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .flag_mask = FLAG_BIT(FRAMES) | FLAG_BIT(EVERY) | FLAG_BIT(SIZE) | FLAG_BIT(REPEAT) | FLAG_BIT(NO_RENDER) |
                 FLAG_BIT(SWEEP) | FLAG_BIT(JSON) | FLAG_BIT(PROFILE) | FLAG_BIT(BUDGET) | FLAG_BIT(BASELINE) |
                 FLAG_BIT(MAX_REGRESSION) | FLAG_BIT(VARIANT) | FLAG_BIT(SET) | FLAG_BIT(QUALITY) | FLAG_BIT(BACKEND) |
                 FLAG_BIT(JOBS),
    .run = execute_bench};
