/* A CSV tokenizer whose fields point into the input text. */
#include "core/import/track/csv_reader.h"

#include <string.h>

static bool is_line_ending(const char *cursor) {
    return *cursor == '\n' || (*cursor == '\r' && cursor[1] != '\n');
}

static const char *skip_quoted_text(csv_reader *csv, const char *cursor) {
    for (cursor++; *cursor && !(*cursor == '"' && cursor[1] != '"'); cursor += *cursor == '"' ? 2 : 1)
        csv->line_count += is_line_ending(cursor);
    csv->has_unterminated_quote = !*cursor;
    return cursor + (*cursor == '"');
}

static bool is_padding(char character) {
    return character == ' ' || character == '\t';
}

static csv_field make_trimmed_field(const char *start, const char *end) {
    while (start < end && is_padding(*start)) start++;
    while (end > start && is_padding(end[-1])) end--;
    return (csv_field){start, (int)(end - start)};
}

static csv_field read_field(csv_reader *csv) {
    const char *start = csv->cursor + strspn(csv->cursor, " ");
    const char *end = *start == '"' ? skip_quoted_text(csv, start) : start;
    while (*end && *end != csv->delimiter && *end != '\n' && *end != '\r') end++;
    csv->cursor = end;
    const csv_field field = make_trimmed_field(start, end);
    const bool is_quoted = field.size >= 2 && field.text[0] == '"' && field.text[field.size - 1] == '"';
    return is_quoted ? make_trimmed_field(field.text + 1, field.text + field.size - 1) : field;
}

bool csv_read_row(csv_reader *csv) {
    csv->fields.count = 0;
    while (csv->fields.count == 0 && *csv->cursor) {
        csv->line_count++;
        csv->row_line = csv->line_count;
        int used_count = 0;
        for (bool has_next_field = true; has_next_field; csv->cursor += has_next_field) {
            const csv_field field = read_field(csv);
            VEC_PUSH(csv->fields, field);
            if (field.size > 0) used_count = csv->fields.count;
            has_next_field = *csv->cursor == csv->delimiter;
        }
        csv->fields.count = used_count;
        if (*csv->cursor) csv->cursor += is_line_ending(csv->cursor) ? 1 : 2;
    }
    return csv->fields.count > 0;
}
