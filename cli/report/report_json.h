/* The JSON format of test results, for --json and report.json. */
#pragma once

#include "cli/options/command_line.h"
#include "cli/report/test_results.h"

constexpr int REPORT_VERSION = 1;

typedef enum {
    REPORT_JSON_STANDALONE,
    REPORT_JSON_IN_DIRECTORY, /* It also has the digests and the paths of the images. */
} report_json_kind;

/* The caller deletes the result. */
[[nodiscard]]
cJSON *report_json_create(const test_results *results, const parsed_arguments *args, report_json_kind kind,
                          error_info *error);
