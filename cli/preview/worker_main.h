/* The main loop of the preview's worker process, which does all loading, simulation and drawing. */
#pragma once

#include "cli/options/command_line.h"

/* Runs the jobs that arrive on `socket`, and exits when the server closes it. */
[[noreturn]] void worker_main_serve_jobs(int socket, const parsed_arguments *args);
