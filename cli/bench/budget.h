/* Budgets: the fixed limits of --budget on the statistics of every run. */
#pragma once

#include "cli/bench/bench_run.h"

typedef struct {
    const char *text; /* The value of the flag. */
    enum { BUDGET_SYSTEM, BUDGET_FPS, BUDGET_MEMORY } kind;
    profile_zone zone;
    timing_statistic statistic;
    double limit; /* A minimum for BUDGET_FPS, and otherwise a maximum. */
} bench_budget;

typedef VEC(bench_budget) budget_list;

/* Free `budgets->items` whether this succeeds or not. */
bool budget_parse_flags(budget_list *budgets, const parsed_arguments *args, error_info *error);
/* Prints the result of each budget. Returns true if all are met. */
bool budget_check_runs(const budget_list *budgets, const bench_run_list *runs);
