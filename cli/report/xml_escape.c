/* XML character escaping. */
#include "cli/report/xml_escape.h"

#include <stdarg.h>
#include <string.h>

static void write_escaped(FILE *stream, const char *text) {
    for (const char *cursor = text; *cursor; cursor++) {
        /* XML cannot contain U+FFFE, U+FFFF or most control characters, even as references. */
        const bool is_noncharacter = strncmp(cursor, "\xef\xbf\xbe", 3) == 0 || strncmp(cursor, "\xef\xbf\xbf", 3) == 0;
        if (is_noncharacter) cursor += 2;
        switch (*cursor) {
        case '<': fputs("&lt;", stream); break;
        case '>': fputs("&gt;", stream); break;
        case '&': fputs("&amp;", stream); break;
        case '"': fputs("&quot;", stream); break;
        case '\n':
        case '\t': fprintf(stream, "&#%d;", *cursor); break;
        default: fputc(is_noncharacter || (unsigned char)*cursor < ' ' ? '?' : *cursor, stream);
        }
    }
}

void xml_escape_printf(FILE *stream, const char *format, ...) {
    va_list format_args;
    va_start(format_args, format);
    for (const char *cursor = format; *cursor; cursor++) {
        if (*cursor != '%') {
            fputc(*cursor, stream);
            continue;
        }
        cursor++;
        if (*cursor == 's') {
            write_escaped(stream, va_arg(format_args, const char *));
        } else {
            fprintf(stream, "%d", va_arg(format_args, int));
        }
    }
    va_end(format_args);
}
