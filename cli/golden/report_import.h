/* Imports the images of a test run from an earlier report instead of drawing them (`approve --from`). */
#pragma once

#include "cli/golden/test_run.h"

/* The reason why a scenario cannot be approved. */
typedef struct {
    bool is_missing_from_report; /* Such a scenario is skipped. */
    string_buffer message;       /* Empty if there is no error. */
} approval_error;

/* Sets the check results of `run` from the report in `directory`. `approval_errors` has one element for each scenario.
 */
bool report_import_results(test_run *run, const char *directory, approval_error *approval_errors, error_info *error);
