/* A CSV row reader with a configurable delimiter, optional quoting, and LF, CR or CRLF line endings. */
#pragma once

#include "core/base/memory.h"

typedef struct {
    const char *text; /* Without quotes and surrounding whitespace; not NUL-terminated. */
    int size;
} csv_field;

/* Zero-initialize it, and set `cursor` and `delimiter`. Free `fields.items` afterward. */
typedef struct {
    const char *cursor;
    char delimiter;
    int row_line, line_count;    /* `row_line` is the one-based line on which the current row starts. */
    VEC(csv_field) fields;       /* Trailing empty fields are omitted. */
    bool has_unterminated_quote; /* A quoted field reached the end of the text. */
} csv_reader;

/* Reads the next non-empty row into `fields`. Returns false at the end of the text. */
bool csv_read_row(csv_reader *csv);
