/* Executes `fogsim preview`. */
#pragma once

#include "cli/options/command_line.h"

/* Draws the first frame, prints the URL, and serves the page until a termination signal arrives. */
bool preview_server_execute(const parsed_arguments *args, error_info *error);
