/* The bash completion script, generated from the tables of commands and flags. */
#pragma once

#include "cli/options/command_line.h"

void bash_completion_print_script(const command_spec *const *commands, int command_count);
