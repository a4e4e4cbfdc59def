/* The entry point of a worker process, which measures one phase of one run. */
#pragma once

#include "cli/options/command_line.h"

/* `descriptor_text` is the value of WORKER_MESSAGE_FD_VARIABLE. A measurement error is stored in the worker_message,
 * not in `error`. */
bool bench_worker_measure_phase(const parsed_arguments *args, const char *descriptor_text, error_info *error);
