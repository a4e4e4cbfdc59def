/* The names of the files in a report directory. Every path is relative to that directory. */
#pragma once

#include "cli/platform/path.h"
#include "cli/report/test_results.h"

#define REPORT_PAGE_FILE "index.html"
#define REPORT_JSON_FILE "report.json"
#define REPORT_ACTUAL_DIRECTORY "actual"         /* The images for `approve --from`, laid out as the goldens are. */
#define REPORT_COMPARISON_DIRECTORY "comparison" /* The other images of the page and of the JUnit file. */

/* Returns the path at which `approve --from` finds the image of a failed `frame`. */
file_path report_get_actual_image_path(const char *scenario_name, int frame);
/* Returns the path of an image of `check`, which belongs to `group` of `results`. The path needs no escaping in a URL
 * or a JUnit attachment, and its basename differs for each `role`. */
file_path report_get_image_path(const test_results *results, const check_group *group, const test_check *check,
                                image_role role);
