/* The main loop of `fogsim run`: simulates every frame, and submits the selected ones to a worker pool. */
#pragma once

#include "cli/options/command_line.h"

/* Executes the run that `args` describes. It is a command_spec's `run`: it returns true, and sets `error` on failure.
 */
bool run_executor_execute(const parsed_arguments *args, error_info *error);
