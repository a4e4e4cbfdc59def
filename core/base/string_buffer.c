/* Bounded printf-style formatting. */
#include "core/base/string_buffer.h"

#include "core/base/utf8.h"

#include <stdio.h>
#include <string.h>

void string_buffer_append_va_list(string_buffer *buffer, const char *separator, const char *format,
                                  va_list format_args) {
    size_t length = strlen(buffer->text);
    if (length > 0) snprintf(buffer->text + length, sizeof buffer->text - length, "%s", separator);
    length = strlen(buffer->text);
    vsnprintf(buffer->text + length, sizeof buffer->text - length, format, format_args);
    utf8_sanitize(buffer->text);
}

void string_buffer_append(string_buffer *buffer, const char *separator, const char *format, ...) {
    va_list format_args;
    va_start(format_args, format);
    string_buffer_append_va_list(buffer, separator, format, format_args);
    va_end(format_args);
}

string_buffer string_buffer_format(const char *format, ...) {
    string_buffer buffer = {};
    va_list format_args;
    va_start(format_args, format);
    string_buffer_append_va_list(&buffer, "", format, format_args);
    va_end(format_args);
    return buffer;
}

string_buffer string_buffer_format_count(int count, const char *noun) {
    return string_buffer_format("%d %s%s", count, noun, count == 1 ? "" : "s");
}
