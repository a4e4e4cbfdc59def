/* Runs each measurement in a newly executed process. A fork alone would inherit the parent's resident memory and
 * address layout, and an unfavorable layout can slow a system by 14% in every repeat. */
#pragma once

#include "cli/bench/bench_plan.h"

/* Measures one repeat of `phase`, and adds it to `run`. */
bool worker_launcher_run_phase(bench_plan *plan, bench_run *run, bench_phase phase, error_info *error);
