/* A cursor over the text, which is never copied or modified. */
#include "core/import/model/obj/obj_lexer.h"

#include "core/base/memory.h"
#include "core/base/numeric.h"
#include "core/base/utf8.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

static constexpr int MAX_QUOTED_SIZE = 40;
static constexpr int MAX_INTEGER = 1'000'000'000;
static constexpr uint64_t MAX_SIGNIFICAND = 100'000'000'000'000'000; /* Further digits do not affect a float. */
static constexpr int MAX_EXPONENT = 80;                              /* Beyond it, a float is zero or infinite. */
static constexpr double MAX_MAGNITUDE = 1e38;
static const double POWERS_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

bool obj_lexer_fail(const obj_lexer *lexer, const char *format, ...) {
    char message[sizeof lexer->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    utf8_sanitize(message);
    return error_set(lexer->error, ERROR_INPUT, "%s:%d: %s", lexer->path, lexer->line, message);
}

bool obj_lexer_fail_at_token(obj_lexer *lexer, const char *expected) {
    const obj_token token = obj_lexer_read_token(lexer);
    if (token.size == 0) return obj_lexer_fail(lexer, "expected %s", expected);
    return obj_lexer_fail(lexer, "expected %s, not \"%.*s\"", expected, MIN(token.size, MAX_QUOTED_SIZE), token.text);
}

static bool is_blank(char character) {
    return character == ' ' || character == '\t' || character == '\f' || character == '\v';
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool is_line_end(char character) {
    return character == '\n' || character == '\r' || character == '\0';
}

static const char *skip_line_ending(const char *cursor) {
    return cursor + (cursor[0] == '\r' && cursor[1] == '\n' ? 2 : 1);
}

/* Returns the start of the next line if `cursor` is at a backslash that ends its line, and otherwise nullptr. */
static const char *match_continuation(const char *cursor) {
    if (*cursor != '\\') return nullptr;
    cursor++;
    while (is_blank(*cursor)) cursor++;
    return *cursor == '\n' || *cursor == '\r' ? skip_line_ending(cursor) : nullptr;
}

static bool is_separator(const char *cursor) {
    return is_blank(*cursor) || is_line_end(*cursor) || match_continuation(cursor);
}

bool obj_lexer_is_at_delimiter(const obj_lexer *lexer) {
    return is_separator(lexer->cursor) || *lexer->cursor == '#';
}

bool obj_lexer_has_token(obj_lexer *lexer) {
    for (;;) {
        while (is_blank(*lexer->cursor)) lexer->cursor++;
        const char *next_line = match_continuation(lexer->cursor);
        if (!next_line) return !is_line_end(*lexer->cursor) && *lexer->cursor != '#';
        lexer->cursor = next_line;
        lexer->line++;
    }
}

obj_token obj_lexer_read_token(obj_lexer *lexer) {
    if (!obj_lexer_has_token(lexer)) return (obj_token){lexer->cursor, 0};
    const char *start = lexer->cursor;
    while (!is_separator(lexer->cursor)) lexer->cursor++;
    return (obj_token){start, (int)(lexer->cursor - start)};
}

void obj_lexer_skip_statement(obj_lexer *lexer) {
    while (obj_lexer_read_token(lexer).size > 0) continue;
    while (!is_line_end(*lexer->cursor)) lexer->cursor++; /* A backslash does not continue a comment. */
}

bool obj_lexer_read_keyword(obj_lexer *lexer, obj_token *keyword) {
    for (;;) {
        /* Concatenated files have a byte-order mark at the start of any line. */
        if (*lexer->cursor == '\xef') lexer->cursor += utf8_get_bom_size(lexer->cursor);
        *keyword = obj_lexer_read_token(lexer);
        if (keyword->size > 0) return true;
        obj_lexer_skip_statement(lexer);
        if (*lexer->cursor == '\0') return false;
        lexer->cursor = skip_line_ending(lexer->cursor);
        lexer->line++;
    }
}

obj_token obj_lexer_read_name(obj_lexer *lexer) {
    obj_lexer_has_token(lexer);
    const char *start = lexer->cursor, *end = start;
    for (const char *cursor = start; !is_line_end(*cursor) && !match_continuation(cursor); cursor++) {
        if (*cursor == '#' && is_blank(cursor[-1]) && is_separator(cursor + 1)) break;
        if (!is_blank(*cursor)) end = cursor + 1;
    }
    lexer->cursor = end;
    return (obj_token){start, (int)(end - start)};
}

bool obj_lexer_read_integer(obj_lexer *lexer, int *value) {
    const bool is_negative = *lexer->cursor == '-';
    const char *cursor = lexer->cursor + (is_negative || *lexer->cursor == '+');
    if (!is_digit(*cursor)) return false;
    int64_t magnitude = 0;
    for (; is_digit(*cursor); cursor++) magnitude = MIN(10 * magnitude + (*cursor - '0'), MAX_INTEGER);
    *value = (int)(is_negative ? -magnitude : magnitude);
    lexer->cursor = cursor;
    return true;
}

/* Returns `value` times 10 to the power of `exponent`. */
static double scale_by_power_of_ten(double value, int exponent) {
    for (int remaining = MIN(abs(exponent), MAX_EXPONENT); remaining > 0;) {
        const int step = MIN(remaining, COUNT_OF(POWERS_OF_TEN) - 1);
        value = exponent < 0 ? value / POWERS_OF_TEN[step] : value * POWERS_OF_TEN[step];
        remaining -= step;
    }
    return value;
}

/* Reads an unsigned decimal number. On failure the cursor is undefined. */
static bool read_decimal(obj_lexer *lexer, double *value) {
    const char *cursor = lexer->cursor;
    uint64_t significand = 0;
    int exponent = 0;
    bool has_digit = is_digit(*cursor);
    for (; is_digit(*cursor); cursor++) {
        if (significand < MAX_SIGNIFICAND) {
            significand = 10 * significand + (uint64_t)(*cursor - '0');
        } else {
            exponent++;
        }
    }
    if (*cursor == '.' || *cursor == ',') {
        cursor++;
        has_digit = has_digit || is_digit(*cursor);
        for (; is_digit(*cursor); cursor++) {
            if (significand >= MAX_SIGNIFICAND) continue;
            significand = 10 * significand + (uint64_t)(*cursor - '0');
            exponent--;
        }
    }
    const bool has_exponent = *cursor == 'e' || *cursor == 'E';
    lexer->cursor = cursor + has_exponent;
    int explicit_exponent = 0;
    if (!has_digit || (has_exponent && !obj_lexer_read_integer(lexer, &explicit_exponent))) return false;
    *value = scale_by_power_of_ten((double)significand, exponent + explicit_exponent);
    return is_separator(lexer->cursor) || (lexer->cursor[0] == '#' && lexer->cursor[-1] != '.');
}

/* Matches what the printf of glibc and of Microsoft's C library write, without the sign. */
static bool is_non_finite(obj_token token) {
    constexpr int MICROSOFT_PREFIX_SIZE = 3;
    static const char *const spellings[] = {"nan", "nan(ind)", "nan(snan)", "inf", "infinity"};
    for (int i = 0; i < COUNT_OF(spellings); i++)
        if (obj_token_equals(token, spellings[i])) return true;
    return token.size > MICROSOFT_PREFIX_SIZE && memcmp(token.text, "1.#", MICROSOFT_PREFIX_SIZE) == 0;
}

/* The cursor is at a token, and does not move unless that is a number. */
static bool read_number(obj_lexer *lexer, float *value) {
    const char *start = lexer->cursor, *unsigned_start = start + (*start == '-' || *start == '+');
    lexer->cursor = unsigned_start;
    double magnitude;
    if (read_decimal(lexer, &magnitude)) {
        *value = (float)MIN(magnitude, MAX_MAGNITUDE) * (*start == '-' ? -1.0F : 1.0F);
        return true;
    }
    lexer->cursor = unsigned_start;
    if (!is_separator(unsigned_start) && is_non_finite(obj_lexer_read_token(lexer))) {
        *value = NAN;
        return true;
    }
    lexer->cursor = start;
    return false;
}

int obj_lexer_read_numbers(obj_lexer *lexer, float *values, int capacity) {
    int count = 0;
    while (count < capacity && obj_lexer_has_token(lexer) && read_number(lexer, &values[count])) count++;
    return count;
}
