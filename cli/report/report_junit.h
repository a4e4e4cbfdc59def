/* The JUnit XML format of test results. */
#pragma once

#include "cli/report/test_results.h"

#include <stdio.h>

/* A failure gets its images in `report_directory` as attachments, unless that is null. */
void report_junit_write(FILE *stream, const test_results *results, const char *report_directory);
