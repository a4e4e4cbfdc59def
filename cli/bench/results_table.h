/* Prints benchmark results to stdout as text tables. */
#pragma once

#include "cli/bench/regression_check.h"

/* Prints a table for each run and, if there are several runs, one that compares them. */
void results_table_print(const bench_plan *plan, const regression_check *check);
