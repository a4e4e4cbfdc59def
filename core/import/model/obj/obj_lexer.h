/* The statements, names and numbers of Wavefront OBJ and MTL text. Private to core/import/model/obj. */
#pragma once

#include "core/base/error.h"

#include <string.h>

typedef struct {
    const char *text; /* Not null-terminated. */
    int size;
} obj_token;

/* Set `path`, `error` and `cursor`, and set `line` to 1. */
typedef struct {
    const char *path;
    error_info *error;
    const char *cursor; /* In null-terminated text. */
    int line;
} obj_lexer;

/* Reports an error at the current line. Always returns false. */
PRINTF_LIKE(2) bool obj_lexer_fail(const obj_lexer *lexer, const char *format, ...);
/* Reports that the next token is not `expected`. Always returns false. */
bool obj_lexer_fail_at_token(obj_lexer *lexer, const char *expected);

/* Skips empty lines and comments, and reads the keyword of a statement. Returns false at the end of the text. */
bool obj_lexer_read_keyword(obj_lexer *lexer, obj_token *keyword);
/* Skips the rest of the statement. */
void obj_lexer_skip_statement(obj_lexer *lexer);
/* Skips blanks and line continuations. Returns false if the statement has no further token. */
bool obj_lexer_has_token(obj_lexer *lexer);
/* Returns true if the cursor is at a blank, a comment or the end of the statement. */
bool obj_lexer_is_at_delimiter(const obj_lexer *lexer);
/* Returns the next token, which is empty at the end of the statement. */
obj_token obj_lexer_read_token(obj_lexer *lexer);
/* Returns the rest of the statement without surrounding blanks. A name may contain blanks and '#', as "Material #25"
 * does, so only a '#' between blanks starts a comment. */
obj_token obj_lexer_read_name(obj_lexer *lexer);

/* Reads up to `capacity` numbers, stops before any other token, and returns their count. The result does not depend on
 * the locale: the decimal separator is a point or a comma. The spellings of infinity and NaN give NaN. */
int obj_lexer_read_numbers(obj_lexer *lexer, float *values, int capacity);
/* Reads an optionally signed integer at the cursor, saturated to [-1e9, 1e9]. Returns false if there is none. */
bool obj_lexer_read_integer(obj_lexer *lexer, int *value);

/* Compares without regard to ASCII letter case. `expected` is in lower case. */
static inline bool obj_token_equals(obj_token token, const char *expected) {
    if (strlen(expected) != (size_t)token.size) return false;
    for (int i = 0; i < token.size; i++) {
        const char character = token.text[i];
        if ((character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character) != expected[i]) return false;
    }
    return true;
}
