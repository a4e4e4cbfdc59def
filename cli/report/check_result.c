/* Accumulates the failures of one check. */
#include "cli/report/check_result.h"

const char *const image_role_names[IMAGE_ROLE_COUNT] = {"expected", "actual", "difference"};

void check_result_add_failure(check_result *result, failure_reason reason, const char *format, ...) {
    if (!result->reason) result->reason = reason;
    va_list format_args;
    va_start(format_args, format);
    string_buffer_append_va_list(&result->message, "; ", format, format_args);
    va_end(format_args);
}

bool check_result_reports_image(const check_result *result, image_role role) {
    return result->reason && result->images[role].size > 0;
}

bool check_result_reports_any_image(const check_result *result) {
    for (image_role role = 0; role < IMAGE_ROLE_COUNT; role++)
        if (check_result_reports_image(result, role)) return true;
    return false;
}
