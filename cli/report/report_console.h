/* Prints test results to stdout as plain text. */
#pragma once

#include "cli/report/test_results.h"

/* Prints one indented line for each failed check of `group`. */
void report_console_print_failures(const check_group *group);
/* Prints each group's status, failures and advice, and then the summary. */
void report_console_print_results(const test_results *results);
