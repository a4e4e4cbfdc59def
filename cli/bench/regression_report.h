/* The result of --baseline, on standard output. */
#pragma once

#include "cli/bench/regression_check.h"

/* Returns true if the runs of `plan` pass, or if there is no baseline. */
bool regression_report_print(const regression_check *check, const bench_plan *plan);
