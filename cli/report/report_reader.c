/* Parses report.json, and checks its version. */
#include "cli/report/report_reader.h"

#include "cli/output/output_guard.h"
#include "cli/report/report_json.h"
#include "cli/report/report_layout.h"
#include "core/json/accessors.h"

bool report_load(loaded_report *report, const char *directory, error_info *error) {
    *report = (loaded_report){.directory = directory, .json_path = path_join(directory, REPORT_JSON_FILE)};
    if (!path_exists(report->json_path.text))
        return error_set(error, ERROR_INPUT,
                         "%s: expected the directory that `fogsim test --report` wrote, with its " REPORT_JSON_FILE,
                         directory);
    if (!json_load(&report->document, report->json_path.text, error)) return false;
    const cJSON *root = report->document.root;
    if (json_get_member(root, "fogsim") && json_get_number(root, "version") > REPORT_VERSION)
        return error_set(error, ERROR_INPUT, "%s: a newer fogsim wrote this report; upgrade fogsim",
                         report->json_path.text);
    return (json_get_member(root, "fogsim") && cJSON_IsArray(json_get_member(root, "results"))) ||
           error_set(error, ERROR_INPUT, "%s: this is not a fogsim report", report->json_path.text);
}

void report_register_inputs(const char *directory) {
    output_guard_add_input(path_join(directory, REPORT_JSON_FILE).text);
    output_guard_add_input_tree(path_join(directory, REPORT_ACTUAL_DIRECTORY).text);
}
