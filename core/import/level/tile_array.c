/* A scanner for lists of unsigned integers, in JSON arrays and in CSV. */
#include "core/import/level/tile_array.h"

#include "core/json/document.h"
#include "core/json/lexer.h"

#include <string.h>

typedef struct {
    const char *start, *end; /* Between the brackets. */
    int count;               /* 0 if it is not an array of unsigned 32-bit integers. */
} integer_array;

static const char *skip_whitespace(const char *cursor) {
    while (*cursor == ' ' || *cursor == '\n' || *cursor == '\r' || *cursor == '\t') cursor++;
    return cursor;
}

/* Returns the number of values, and sets `end` to the first character that does not continue the list. */
static int scan_values(const char *text, uint32_t *values, int capacity, const char **end) {
    int count = 0;
    *end = text;
    for (const char *digits = skip_whitespace(text);; digits = skip_whitespace(*end + 1)) {
        const char *cursor = digits;
        uint64_t value = 0;
        for (; *cursor >= '0' && *cursor <= '9' && value <= UINT32_MAX; cursor++)
            value = 10 * value + (uint64_t)(*cursor - '0');
        if (cursor == digits || value > UINT32_MAX) return count;
        if (count < capacity) values[count] = (uint32_t)value;
        count++;
        *end = skip_whitespace(cursor);
        if (**end != ',') return count;
    }
}

static integer_array scan_array(json_token key, uint32_t *values, int capacity) {
    const json_token colon = lexer_read_token(key.end), open = lexer_read_token(colon.end);
    if (colon.kind != TOKEN_COLON || *open.start != '[') return (integer_array){};
    integer_array array = {.start = open.end};
    array.count = scan_values(open.end, values, capacity, &array.end);
    return *array.end == ']' ? array : (integer_array){};
}

int tile_array_read_csv(const char *text, uint32_t *values, int capacity, const char **end) {
    const int count = scan_values(text, values, capacity, end);
    *end = skip_whitespace(*end + (**end == ','));
    return count;
}

char *tile_array_strip_all(const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = memcpy(MEM_NEW(char, size), text, size);
    int value_count = 0;
    for (json_token token = lexer_read_token(text); token.kind != TOKEN_END && value_count <= JSON_MAX_VALUES;
         token = lexer_read_token(token.end)) {
        value_count += (token.kind == TOKEN_OPEN || token.kind == TOKEN_STRING || token.kind == TOKEN_LITERAL) -
                       (token.kind == TOKEN_COLON);
        if (token.kind != TOKEN_STRING ||
            !(lexer_token_equals(token, "\"data\"") || lexer_token_equals(token, "\"intGridCsv\"")))
            continue;
        const integer_array array = scan_array(token, nullptr, 0);
        if (array.count == 0) continue;
        for (const char *cursor = array.start; cursor < array.end; cursor++)
            copy[cursor - text] = *cursor == '\n' || *cursor == '\r' ? *cursor : ' ';
        value_count += array.count;
        token.end = array.end;
    }
    /* Past the value limit, keep the arrays so that the JSON parser rejects the text. */
    if (value_count > JSON_MAX_VALUES) memcpy(copy, text, size);
    return copy;
}

int tile_array_read_values(const char *member, uint32_t *values, int capacity) {
    return scan_array(lexer_read_token(member), values, capacity).count;
}
