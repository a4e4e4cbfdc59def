/* Single-quotes every argument that has a character with a meaning in the shell. */
#include "cli/options/shell_command.h"

#include <string.h>

void shell_command_append_text(shell_command *command, const char *text) {
    for (; *text; text++) VEC_PUSH(*command, *text);
}

static void append_quoted(shell_command *command, const char *argument) {
    static const char safe_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./=:+-,";
    const char *quote = *argument && !argument[strspn(argument, safe_characters)] ? "" : "'";
    shell_command_append_text(command, quote);
    for (; *argument; argument++)
        shell_command_append_text(command, *argument == '\'' ? "'\\''" : (char[]){*argument, '\0'});
    shell_command_append_text(command, quote);
}

void shell_command_append_operand(shell_command *command, const char *path) {
    shell_command_append_text(command, *path == '-' ? " ./" : " ");
    append_quoted(command, path);
}

void shell_command_append_flag(shell_command *command, flag_id flag, const char *value) {
    if (!value) return;
    shell_command_append_text(command, " --");
    shell_command_append_text(command, command_line_get_flag_name(flag));
    if (!*value) return;
    shell_command_append_text(command, *value == '-' ? "=" : " ");
    append_quoted(command, value);
}
