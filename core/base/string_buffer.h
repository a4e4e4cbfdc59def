/* A fixed-capacity string for messages. It contains no pointer, so it can be returned by value and sent between
 * processes. */
#pragma once

#include "core/base/error.h"

#include <stdarg.h>

typedef struct {
    char text[1536]; /* Always valid UTF-8. Longer text is truncated. */
} string_buffer;

PRINTF_LIKE(1) string_buffer string_buffer_format(const char *format, ...);
/* Appends formatted text, preceded by `separator` unless `buffer` is empty. */
PRINTF_LIKE(3) void string_buffer_append(string_buffer *buffer, const char *separator, const char *format, ...);
void string_buffer_append_va_list(string_buffer *buffer, const char *separator, const char *format,
                                  va_list format_args);

/* Formats `count` and `noun`, with a plural "s" unless `count` is 1. */
string_buffer string_buffer_format_count(int count, const char *noun);
