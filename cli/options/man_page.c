/* Writes the man page as roff, with the macros of man(7). */
#include "cli/options/man_page.h"

#include <fogsim/version.h>
#include <stdio.h>

static const char page_header[] =
    ".TH FOGSIM 1 \"\" \"fogsim " FOGSIM_VERSION "\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\nfogsim \\- " MAN_PAGE_SUMMARY "\n"
    ".SH SYNOPSIS\n\\fBfogsim\\fR \\fICOMMAND\\fR ...\n"
    ".SH DESCRIPTION\n"
    "A scenario is a JSON file that describes a level and what happens in it.\n"
    "fogsim steps it exactly, draws it without a GPU or a window, and checks it against golden images.\n"
    "Results go to standard output; progress and errors go to standard error.\n"
    ".SH OPTIONS\n"
    ".TP\n.B \\-\\-help\nList the commands; after a command, list its flags.\n"
    ".TP\n.B \\-\\-version\nPrint the version.\n"
    ".TP\n.B \\-\\-manual\nPrint this page, as roff.\n"
    ".TP\n.B \\-\\-completion\nPrint the script with which bash completes commands and flags.\n"
    ".SH COMMANDS\n";

static const char page_footer[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nSuccess; every check passed.\n"
    ".TP\n1\nA check failed.\n"
    ".TP\n2\nInvalid usage or an invalid input file. Nothing was written.\n"
    ".TP\n3\nA system error: no GL, a full disk, no permission.\n"
    ".SH SEE ALSO\n"
    "The scenario format and the guides are installed in \\fIshare/doc/fogsim\\fR, beside \\fIshare/man\\fR.\n";

/* Escapes a leading dot, which roff reads as a request, and the characters that it would typeset as non-ASCII. */
static void print_escaped(const char *text) {
    for (const char *cursor = text; *cursor; cursor++) {
        const bool is_line_start = cursor == text || cursor[-1] == '\n';
        if (is_line_start && *cursor == '.') fputs("\\&", stdout);
        switch (*cursor) {
        case '-': fputs("\\-", stdout); break;
        case '\\': fputs("\\e", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        case '"': fputs("\\(dq", stdout); break;
        case '`': fputs("\\(ga", stdout); break;
        default: putchar(*cursor);
        }
    }
}

static void print_marked_up(const char *markup, const char *text) {
    fputs(markup, stdout);
    print_escaped(text);
}

static void print_command(const command_spec *command) {
    print_marked_up(".SS fogsim ", command->name);
    print_marked_up(*command->operands ? " " : "", command->operands);
    print_marked_up("\n", command->summary);
    for (flag_id flag = 0; flag < FLAG_COUNT; flag++) {
        if (!command_line_accepts_flag(command, flag)) continue;
        print_marked_up("\n.TP\n\\fB\\-\\-", command_line_get_flag_name(flag));
        if (command_line_get_flag_metavar(flag)) print_marked_up(" \\fI", command_line_get_flag_metavar(flag));
        print_marked_up("\\fR\n", command_line_get_flag_help(flag));
    }
    print_marked_up("\n.PP\nExample:\n.RS\n.EX\n", command->example);
    puts("\n.EE\n.RE");
}

void man_page_print(const command_spec *const *commands, int command_count) {
    fputs(page_header, stdout);
    for (int i = 0; i < command_count; i++) print_command(commands[i]);
    fputs(page_footer, stdout);
}
