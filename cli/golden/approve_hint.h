/* The `fogsim approve` commands that accept what a test found, ready to paste into a shell. */
#pragma once

#include "cli/golden/test_run.h"

/* Sets `approve_command` in each group whose failures `approve` clears, and in the results if there is a report. */
void approve_hint_add_commands(test_run *run);
/* Formats `overrides`, a JSON array of PATH=VALUE strings, as "--set a=1 --set b=2". */
string_buffer approve_hint_format_set_flags(const cJSON *overrides);
