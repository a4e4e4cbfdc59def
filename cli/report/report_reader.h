/* Reads a report directory. */
#pragma once

#include "cli/platform/path.h"
#include "core/json/document.h"

/* A report directory whose report.json has been parsed. */
typedef struct {
    const char *directory;
    file_path json_path; /* The path of report.json. */
    json_document document;
} loaded_report;

/* Free `report->document` whether this succeeds or not. */
bool report_load(loaded_report *report, const char *directory, error_info *error);
/* Registers report.json and the actual images of the report in `directory` as inputs of this command. */
void report_register_inputs(const char *directory);
