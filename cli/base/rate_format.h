/* Formats rates for messages. */
#pragma once

#include "core/base/string_buffer.h"

/* Returns `rate` as an integer, or with two significant digits if it is less than 10. */
static inline string_buffer rate_format_rounded(double rate) {
    return rate < 10 ? string_buffer_format("%.2g", rate) : string_buffer_format("%.0f", rate);
}
