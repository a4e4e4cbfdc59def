/* Expands scenarios and sweeps into their Cartesian product, and validates each run. */
#include "cli/bench/bench_plan.h"

#include "cli/jobs/scenario_input.h"
#include "cli/output/output_guard.h"
#include "cli/run/duplicate_cases.h"
#include "cli/run/run_plan.h"

static constexpr int DEFAULT_REPEAT_COUNT = 5;
static constexpr int MAX_REPEAT_COUNT = 1000;
static constexpr int MAX_RUN_COUNT = 10000;

static bool validate_run(const bench_plan *plan, bench_run *run, error_info *error) {
    parsed_arguments args = *plan->args;
    args.operands = (argument_list){&run->path, 1, 1};
    args.all_values[FLAG_SET] = run->overrides;
    args.values[FLAG_VARIANT] = run->variant;
    run_plan checked;
    if (run_plan_parse_arguments(&checked, &args, error)) {
        run->frame_count = checked.timeline.frame_count;
        run->drawn_frame_count = bench_plan_is_render_enabled(plan) ? run_plan_count_frames(&checked) : 0;
        run->size = checked.size;
        run->fingerprint = checked.scenario->fingerprint;
    }
    run_plan_free(&checked);
    return error_is_none(error);
}

static void add_runs(bench_plan *plan, const scenario_search_match *match, error_info *error) {
    const int sweep_count = plan->sweeps.axes.count;
    const char **values = ARENA_NEW(&plan->arena, const char *, sweep_count);
    for (int combination = 0; combination < plan->sweeps.combination_count && error_is_none(error); combination++) {
        bench_run run = {.name = bench_run_format_label(&plan->arena, match->name, nullptr, 0),
                         .path = match->path,
                         .variant = match->variant,
                         .overrides = sweep_make_overrides(&plan->sweeps, combination, plan->args),
                         .sweep_count = sweep_count};
        for (int axis = 0; axis < sweep_count; axis++)
            values[axis] = sweep_get_override(&plan->sweeps, combination, axis);
        run.label = bench_run_format_label(&plan->arena, run.name, values, sweep_count);
        if (!validate_run(plan, &run, error)) sweep_relocate_error(&plan->sweeps, combination, error);
        VEC_PUSH(plan->runs, run);
    }
}

static void warn_about_duplicate_cases(const bench_plan *plan) {
    case_identity_list cases = {};
    for (int i = 0; i < plan->runs.count; i++) {
        const bench_run *run = &plan->runs.items[i];
        VEC_PUSH(cases, (case_identity){run->path, run->label, run->fingerprint});
    }
    duplicate_cases_print_warnings(&cases);
    mem_free(cases.items);
}

/* Call it after every scenario has been loaded, so that all inputs are registered. */
static bool declare_outputs(const parsed_arguments *args, error_info *error) {
    if (args->values[FLAG_BASELINE]) output_guard_add_input(args->values[FLAG_BASELINE]);
    return output_guard_declare_file(FLAG_JSON, args->values[FLAG_JSON], error) &&
           output_guard_declare_file(FLAG_PROFILE, args->values[FLAG_PROFILE], error);
}

static bool check_regular_files(const bench_plan *plan, error_info *error) {
    for (int i = 0; i < plan->search.matches.count; i++) {
        const char *file = plan->search.matches.items[i].path;
        if (path_is_special_file(file)) return scenario_input_reject_pipe(file, "repeat", error);
    }
    return true;
}

bool bench_plan_parse_arguments(bench_plan *plan, const parsed_arguments *args, error_info *error) {
    *plan = (bench_plan){.args = args, .repeat_count = DEFAULT_REPEAT_COUNT};
    if (!option_parse_count(args, FLAG_REPEAT, MAX_REPEAT_COUNT, &plan->repeat_count, error) ||
        !option_parse_render_options(args, &plan->options, error) || !scenario_search_run(&plan->search, args, error) ||
        !check_regular_files(plan, error) || !sweep_parse_flags(&plan->sweeps, args, error))
        return false;
    const double run_count = plan->sweeps.combination_count * plan->search.matches.count;
    if (run_count > MAX_RUN_COUNT)
        return error_set(error, ERROR_INPUT,
                         "these scenarios and sweeps make %g runs, which is over the limit of 10,000", run_count);
    for (int i = 0; i < plan->search.matches.count && error_is_none(error); i++)
        add_runs(plan, &plan->search.matches.items[i], error);
    if (!error_is_none(error)) return false;
    warn_about_duplicate_cases(plan);
    return declare_outputs(args, error);
}

void bench_plan_free(bench_plan *plan) {
    for (int i = 0; i < plan->runs.count; i++) bench_run_free(&plan->runs.items[i]);
    mem_free(plan->runs.items);
    sweep_free(&plan->sweeps);
    scenario_search_free(&plan->search);
    arena_free(&plan->arena);
}
