/* The HTML page of a report directory. */
#pragma once

#include "cli/report/test_results.h"

#include <stdio.h>

/* The page embeds its images if they are small in total, and otherwise links to the paths of report_layout.h. */
void report_html_write(FILE *stream, const test_results *results, error_info *error);
