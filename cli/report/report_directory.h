/* The directory of --report: its page, its report.json and its images. A new report removes only the files that the
 * previous one lists. `args` must have the flag. */
#pragma once

#include "cli/options/command_line.h"
#include "cli/report/test_results.h"

/* Declares the directory's files to output_guard.h, and fails if one may not be written. */
bool report_directory_declare(const parsed_arguments *args, error_info *error);
/* If the directory has an earlier report that may be replaced, removes its page, and replaces its report.json with one
 * that has failed and that lists the earlier images for the next report to remove. */
void report_directory_invalidate(const parsed_arguments *args, error_info *error);
void report_directory_write(const test_results *results, const parsed_arguments *args, error_info *error);
