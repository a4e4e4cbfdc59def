/* The subcommands. Each is defined in the file of its name. */
#pragma once

#include "cli/options/command_line.h"

extern const command_spec init_command;
extern const command_spec validate_command;
extern const command_spec run_command;
extern const command_spec preview_command;
extern const command_spec inspect_command;
extern const command_spec test_command;
extern const command_spec approve_command;
extern const command_spec diff_command;
extern const command_spec bench_command;
extern const command_spec export_command;
extern const command_spec schema_command;
extern const command_spec info_command;
