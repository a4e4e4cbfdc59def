/* The entry point: dispatches to a subcommand, and maps its result to an exit status. */
#include "cli/base/exit_status.h"
#include "cli/commands/commands.h"
#include "cli/options/bash_completion.h"
#include "cli/options/man_page.h"
#include "cli/output/file_operations.h"
#include "cli/platform/interrupt.h"
#include "cli/platform/malloc_config.h"
#include "cli/platform/out_of_memory.h"
#include "core/base/suggestion.h"

#include <fogsim/version.h>
#include <stdio.h>
#include <string.h>

static const command_spec *const commands[] = {&init_command,    &validate_command, &run_command,     &preview_command,
                                               &inspect_command, &test_command,     &approve_command, &diff_command,
                                               &bench_command,   &export_command,   &schema_command,  &info_command};

static void print_overview(FILE *out) {
    fputs("fogsim: " MAN_PAGE_SUMMARY "\n\nUsage: fogsim COMMAND ...\n\n", out);
    for (int i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-9s %.*s\n", commands[i]->name, (int)strcspn(commands[i]->summary, "\n"),
                commands[i]->summary);
    fprintf(out, "\nEach command has --help. To get started:\n  %s\n  fogsim run mine/dungeon.json --frames 300\n",
            init_command.example);
}

static const command_spec *find_command(const char *name, error_info *error) {
    name_suggestion suggestion = {.input = name};
    for (int i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0) return commands[i];
        suggestion_add_candidate(&suggestion, commands[i]->name);
    }
    if (suggestion.best_match)
        error_set(error, ERROR_INPUT, "fogsim has no command \"%s\"; did you mean \"%s\"?", name,
                  suggestion.best_match);
    error_set(error, ERROR_INPUT, "fogsim has no command \"%s\"; see fogsim --help", name);
    return nullptr;
}

static bool is_help_flag(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

/* Prints the output of --version, --manual or --completion. Returns false if `argument` is none of them. */
static bool handle_global_flag(const char *argument) {
    if (strcmp(argument, "--version") == 0) {
        puts("fogsim " FOGSIM_VERSION);
    } else if (strcmp(argument, "--manual") == 0) {
        man_page_print(commands, COUNT_OF(commands));
    } else if (strcmp(argument, "--completion") == 0) {
        bash_completion_print_script(commands, COUNT_OF(commands));
    } else {
        return false;
    }
    return true;
}

/* `argv` starts at the command name. Returns true if every check passed. */
static bool dispatch_command(int argc, char **argv, error_info *error) {
    if (handle_global_flag(argv[0])) return true;
    const bool is_help = is_help_flag(argv[0]) || strcmp(argv[0], "help") == 0;
    if (is_help && argc == 1) {
        print_overview(stdout);
        return true;
    }
    const command_spec *command = find_command(argv[is_help ? 1 : 0], error);
    if (!command) return false;
    for (int i = 1; i < argc; i++) {
        if (!is_help && !is_help_flag(argv[i])) continue;
        command_line_print_help(command);
        return true;
    }
    parsed_arguments args = {};
    const bool passed = command_line_parse_arguments(command, argc, argv, &args, error) && command->run(&args, error);
    if (args.seen_from_override)
        command_line_relocate_error(args.seen_from_override, FLAG_SEEN_FROM, args.values[FLAG_SEEN_FROM], error);
    command_line_free_arguments(&args);
    return passed;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_INVALID_INPUT;
    }
    out_of_memory_install_handler();
    interrupt_install_handlers();
    malloc_config_retain_freed_memory();
    malloc_config_limit_arenas();
    error_info error = {};
    const bool passed = dispatch_command(argc - 1, argv + 1, &error);
    file_flush_stdout(&error);
    interrupt_raise_pending();
    if (error_is_none(&error)) return passed ? EXIT_OK : EXIT_CHECK_FAILED;
    fprintf(stderr, "%s\n", error.message);
    return error.kind == ERROR_INPUT ? EXIT_INVALID_INPUT : EXIT_SYSTEM_ERROR;
}
