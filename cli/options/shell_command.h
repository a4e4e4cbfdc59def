/* Builds a fogsim command line for a POSIX shell. */
#pragma once

#include "cli/options/command_line.h"

/* A zeroed command is empty. Free `items` when done. */
typedef VEC(char) shell_command;

/* Appends `text` without quoting. */
void shell_command_append_text(shell_command *command, const char *text);
void shell_command_append_operand(shell_command *command, const char *path);
/* Appends nothing if `value` is null, and only the flag's name if it is empty. */
void shell_command_append_flag(shell_command *command, flag_id flag, const char *value);
