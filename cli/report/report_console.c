/* The console format of test results. */
#include "cli/report/report_console.h"

#include <stdio.h>

void report_console_print_failures(const check_group *group) {
    for (int i = 0; i < group->checks.count; i++) {
        const test_check *check = &group->checks.items[i];
        if (check->result.reason) printf("     %s: %s\n", check->name, check->result.message.text);
    }
}

static const char *get_status_label(const check_group *group) {
    if (check_group_count_errors(group)) return "ERROR";
    if (group->checks.count == 0) return "skip";
    return check_group_count_failures(group) ? "FAIL" : "ok";
}

void report_console_print_results(const test_results *results) {
    for (int i = 0; i < results->groups.count; i++) {
        const check_group *group = &results->groups.items[i];
        printf("%-4s %s (%s)\n", get_status_label(group), group->name, check_group_format_counts(group).text);
        report_console_print_failures(group);
        if (group->note) printf("     Note: %s\n", group->note);
        if (group->approve_command) printf("     To accept: %s\n", group->approve_command);
    }
    puts(test_results_format_summary(results).text);
}
