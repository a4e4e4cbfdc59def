/* Generates one `case` statement over the command line. If it yields no candidate, bash completes file names. */
#include "cli/options/bash_completion.h"

#include "cli/platform/embedded_examples.h"
#include "cli/platform/path.h"
#include "render/renderer.h"

#include <stdio.h>
#include <string.h>

static void print_candidates(const char *const *candidates, int count) {
    for (int i = 0; i < count; i++) printf("%s ", candidates[i]);
}

static bool takes_path(flag_id flag) {
    const char *metavar = command_line_get_flag_metavar(flag);
    return strstr(metavar, "FILE") || strcmp(metavar, "DIR") == 0 || strcmp(metavar, "REPORT") == 0;
}

/* Each case is a pattern for "COMMAND,PREVIOUS ARGUMENT,CURRENT ARGUMENT"; the first match applies. */
static void print_cases(const command_spec *command) {
    for (flag_id flag = 0; flag < FLAG_COUNT; flag++) {
        if (!command_line_accepts_flag(command, flag) || !command_line_get_flag_metavar(flag) || takes_path(flag))
            continue;
        printf("    %s,--%s,*) compopt +o default 2>/dev/null; words='", command->name,
               command_line_get_flag_name(flag));
        if (flag == FLAG_BACKEND) print_candidates(gl_backend_names, BACKEND_COUNT);
        if (flag == FLAG_LAYERS) print_candidates(render_layer_names, LAYER_COUNT);
        puts("' ;;");
    }
    printf("    %s,*,-*) words='", command->name);
    for (flag_id flag = 0; flag < FLAG_COUNT; flag++)
        if (command_line_accepts_flag(command, flag)) printf("--%s ", command_line_get_flag_name(flag));
    puts("--help' ;;");
}

void bash_completion_print_script(const command_spec *const *commands, int command_count) {
    puts("# shellcheck shell=bash\n"
         "_fogsim() {\n"
         "    local words='' command=''\n"
         "    ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}\n"
         "    case $command,$3,$2 in");
    fputs("    ,*,-*) words='--help --version --manual --completion' ;;\n    ,* | help,help,*) words='", stdout);
    for (int i = 0; i < command_count; i++) printf("%s ", commands[i]->name);
    puts("' ;;");
    for (int i = 0; i < command_count; i++) print_cases(commands[i]);
    fputs("    init,init,*) words='", stdout);
    const example_file_list examples = embedded_examples_list_scenarios();
    for (int i = 0; i < examples.count; i++) printf("%s ", path_get_stem(examples.items[i].path).text);
    mem_free(examples.items);
    puts("' ;;\n"
         "    esac\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
         "}\n"
         "complete -o default -F _fogsim fogsim");
}
