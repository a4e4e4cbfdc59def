/* The list of runs that `fogsim bench` measures: each case with each combination of the sweeps' values. */
#pragma once

#include "cli/bench/bench_run.h"
#include "cli/options/option_parsers.h"
#include "cli/options/sweep.h"
#include "cli/run/scenario_search.h"

typedef struct {
    const parsed_arguments *args;
    scenario_search search;
    sweep_set sweeps;
    bench_run_list runs;
    int repeat_count;
    render_options options;
    gl_driver_info driver_info; /* Set by the first render phase. */
    mem_arena arena;
} bench_plan;

/* Loads each run's scenario to check it, and writes nothing. Free `plan` whether this succeeds or not. */
bool bench_plan_parse_arguments(bench_plan *plan, const parsed_arguments *args, error_info *error);
void bench_plan_free(bench_plan *plan);

static inline bool bench_plan_is_render_enabled(const bench_plan *plan) {
    return !plan->args->values[FLAG_NO_RENDER];
}
