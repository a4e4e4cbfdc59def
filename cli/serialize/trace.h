/* trace.jsonl: a snapshot of every frame, one per line. */
#pragma once

#include "core/sim/sim.h"

#include <stdio.h>

typedef VEC(double) time_step_list;

void trace_write_line(FILE *out, const sim_state *sim, bool include_grids);
/* Reads the next line of `trace`, and returns true if it is what a run writes for `sim`. */
bool trace_match_line(FILE *trace, const sim_state *sim);
/* Appends each frame's dt. On success there is at least one. */
bool trace_read_time_steps(const char *path, time_step_list *time_steps, error_info *error);
