/* Dispatches each output flag to the writer of its format. */
#include "cli/report/report.h"

#include "cli/output/atomic_file.h"
#include "cli/output/file_format.h"
#include "cli/output/file_operations.h"
#include "cli/output/output_guard.h"
#include "cli/report/report_directory.h"
#include "cli/report/report_json.h"
#include "cli/report/report_junit.h"

#include <sys/stat.h>

bool report_declare_outputs(const parsed_arguments *args, error_info *error) {
    return (!args->values[FLAG_REPORT] || report_directory_declare(args, error)) &&
           output_guard_declare_file(FLAG_JSON, args->values[FLAG_JSON], error) &&
           output_guard_declare_file(FLAG_JUNIT, args->values[FLAG_JUNIT], error);
}

static void write_json_file(const test_results *results, const parsed_arguments *args, error_info *error) {
    cJSON *json = report_json_create(results, args, REPORT_JSON_STANDALONE, error);
    if (error_is_none(error)) atomic_file_write_json(args->values[FLAG_JSON], json, error);
    cJSON_Delete(json);
}

static void write_junit_file(const test_results *results, const parsed_arguments *args, error_info *error) {
    atomic_file file;
    if (!atomic_file_open(&file, args->values[FLAG_JUNIT], error)) return;
    report_junit_write(file.stream, results, args->values[FLAG_REPORT]);
    atomic_file_close(&file, error);
}

/* The directory is written first, because the JUnit file refers to its images. */
bool report_write_outputs(const test_results *results, const parsed_arguments *args, error_info *error) {
    if (!output_guard_check_declared(error)) return false;
    if (args->values[FLAG_REPORT]) report_directory_write(results, args, error);
    if (args->values[FLAG_JSON]) write_json_file(results, args, error);
    if (args->values[FLAG_JUNIT] && error_is_none(error)) write_junit_file(results, args, error);
    return error_is_none(error);
}

/* `path` may be null. A file that cannot be removed cannot be replaced either, and that error is reported later. */
static void remove_stale_file(const char *path) {
    struct stat status;
    const bool is_regular_file = path && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (is_regular_file && file_format_detect(path) == FILE_FORMAT_FOGSIM_TEXT) file_remove(path, &(error_info){});
}

void report_discard_stale_outputs(const parsed_arguments *args) {
    remove_stale_file(args->values[FLAG_JUNIT]);
    remove_stale_file(args->values[FLAG_JSON]);
    if (args->values[FLAG_REPORT]) report_directory_invalidate(args, &(error_info){});
}
