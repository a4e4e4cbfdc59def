/* Exports timings as Chrome trace events, for Perfetto: one track for each run, with each frame's minimum times in
 * sequence. */
#pragma once

#include "cli/bench/bench_run.h"

bool chrome_trace_write_file(const bench_run_list *runs, const char *path, error_info *error);
