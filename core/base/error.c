/* Formatting of error messages. */
#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool error_set(error_info *error, error_kind kind, const char *format, ...) {
    if (!error_is_none(error)) return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->kind = kind;
    return false;
}
