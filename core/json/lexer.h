/* A JSON tokeniser and syntax validator. It provides what cJSON does not: source positions and specific errors. */
#pragma once

#include <stddef.h>

constexpr int JSON_MAX_VALUES = 20'000'000;
constexpr int JSON_MAX_DEPTH = 64;

typedef enum { TOKEN_END, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_COMMA, TOKEN_COLON, TOKEN_STRING, TOKEN_LITERAL } token_kind;

typedef struct {
    token_kind kind;
    const char *start, *end;
} json_token;

/* Returns the first token at or after `cursor` in null-terminated text. An unterminated string ends with its line. */
json_token lexer_read_token(const char *cursor);
bool lexer_token_equals(json_token token, const char *literal);

typedef struct {
    const char *position; /* Null if the text is valid. */
    const char *message;
    size_t removable_size; /* The bytes to remove at `position` to fix the error; 0 if that cannot fix it. */
} lexer_error;

/* Returns the first violation of RFC 8259, JSON_MAX_VALUES or JSON_MAX_DEPTH in `text`. As cJSON does, it accepts
 * leading zeros in a number and a tab in a string. */
lexer_error lexer_validate_text(const char *text);
