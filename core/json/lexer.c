/* A hand-written scanner, and a pushdown automaton that validates its tokens. */
#include "core/json/lexer.h"

#include "core/base/string_util.h"

#include <string.h>

static constexpr int MAX_NUMBER_LENGTH = 63; /* cJSON truncates longer numbers. */

static const char *find_string_end(const char *cursor) {
    for (cursor++;; cursor += 2) {
        cursor += strcspn(cursor, "\"\\\r\n");
        if (*cursor != '\\' || !cursor[1]) return cursor + (*cursor == '"');
    }
}

json_token lexer_read_token(const char *cursor) {
    while (*cursor == ' ' || *cursor == '\n' || *cursor == '\r' || *cursor == '\t') cursor++;
    switch (*cursor) {
    case '\0': return (json_token){TOKEN_END, cursor, cursor};
    case '{':
    case '[': return (json_token){TOKEN_OPEN, cursor, cursor + 1};
    case '}':
    case ']': return (json_token){TOKEN_CLOSE, cursor, cursor + 1};
    case ',': return (json_token){TOKEN_COMMA, cursor, cursor + 1};
    case ':': return (json_token){TOKEN_COLON, cursor, cursor + 1};
    case '"': return (json_token){TOKEN_STRING, cursor, find_string_end(cursor)};
    default: return (json_token){TOKEN_LITERAL, cursor, cursor + 1 + strcspn(cursor + 1, " \n\r\t{}[],:\"/#")};
    }
}

bool lexer_token_equals(json_token token, const char *literal) {
    return (size_t)(token.end - token.start) == strlen(literal) && string_starts_with(token.start, literal);
}

static bool skip_digits(const char **cursor) {
    const char *start = *cursor;
    while (**cursor >= '0' && **cursor <= '9') (*cursor)++;
    return *cursor > start;
}

static bool is_number(json_token token) {
    const char *cursor = token.start + (*token.start == '-');
    if (!skip_digits(&cursor)) return false;
    if (*cursor == '.') {
        cursor++;
        if (!skip_digits(&cursor)) return false;
    }
    if (*cursor == 'e' || *cursor == 'E') {
        cursor++;
        if (*cursor == '+' || *cursor == '-') cursor++;
        if (!skip_digits(&cursor)) return false;
    }
    return cursor == token.end;
}

static const char *validate_string(json_token token) {
    for (const char *cursor = token.start + 1; cursor < token.end; cursor++) {
        if (*cursor == '"') return nullptr;
        if (*cursor != '\\') continue;
        cursor++;
        if (string_starts_with(cursor, "u0000")) return "a string cannot contain the character \\u0000";
        if (!*cursor || !strchr("\"\\/bfnrtu", *cursor) ||
            (*cursor == 'u' && strspn(cursor + 1, "0123456789abcdefABCDEF") < 4))
            return "this string has a backslash that starts no escape; write \\\\ for a backslash";
    }
    return "this string has no closing quote on its line";
}

/* Returns the size of the comment that starts at `token`, or 0 if there is none. */
static size_t measure_comment(json_token token) {
    if (*token.start != '/' && *token.start != '#') return 0;
    if (*token.start == '#' || token.start[1] == '/') return strcspn(token.start, "\r\n");
    if (token.start[1] != '*') return 0;
    const char *end = strstr(token.start + 2, "*/");
    return end ? (size_t)(end + 2 - token.start) : strlen(token.start);
}

/* Detects quotes and spaces from other languages and word processors, which are errors in any parser state. */
static const char *detect_foreign_character(json_token token) {
    if (token.kind != TOKEN_LITERAL || (*token.start >= '0' && *token.start <= '9')) return nullptr;
    if (*token.start == '\'') return "JSON strings take double quotes, not single ones";
    if (string_starts_with(token.start, "\u201c") || string_starts_with(token.start, "\u201d") ||
        string_starts_with(token.start, "\u201e"))
        return "this is a curly quote; JSON takes straight ones (\")";
    if (string_starts_with(token.start, "\u00a0")) return "this is a no-break space; replace it with an ordinary one";
    return nullptr;
}

static const char *validate_scalar(json_token token) {
    if (token.kind == TOKEN_STRING) return validate_string(token);
    if (token.kind != TOKEN_LITERAL) return "expected a value";
    if (is_number(token))
        return token.end - token.start <= MAX_NUMBER_LENGTH ? nullptr
                                                            : "this number is over the limit of 63 characters";
    if (lexer_token_equals(token, "true") || lexer_token_equals(token, "false") || lexer_token_equals(token, "null"))
        return nullptr;
    if (strchr("+-.0123456789", *token.start)) return "expected a number such as 2, -0.5 or 1e3";
    return "expected a value: a string in double quotes, a number, true, false or null";
}

typedef enum { EXPECT_VALUE, EXPECT_KEY, EXPECT_COLON, EXPECT_SEPARATOR } parser_state;

typedef struct {
    parser_state state;
    json_token previous;
    const char *open_brackets[JSON_MAX_DEPTH]; /* A stack of the unclosed brackets. */
    int depth, value_count;
} syntax_validator;

/* Each accept function consumes `token`, and returns an error message or null. */
static const char *accept_close(syntax_validator *validator, json_token token) {
    validator->depth--;
    const bool in_object = *validator->open_brackets[validator->depth] == '{';
    validator->state = EXPECT_SEPARATOR;
    if ((*token.start == '}') == in_object) return nullptr;
    return in_object ? "expected } to close the object" : "expected ] to close the list";
}

static const char *accept_value(syntax_validator *validator, json_token token) {
    validator->value_count++;
    if (validator->value_count > JSON_MAX_VALUES) return "the file is over the limit of 20 million values";
    if (token.kind != TOKEN_OPEN) {
        validator->state = EXPECT_SEPARATOR;
        return validate_scalar(token);
    }
    validator->state = *token.start == '{' ? EXPECT_KEY : EXPECT_VALUE;
    if (validator->depth == JSON_MAX_DEPTH) return "lists and objects are nested past the limit of 64";
    validator->open_brackets[validator->depth] = token.start;
    validator->depth++;
    return nullptr;
}

static const char *accept_token(syntax_validator *validator, json_token token) {
    if (validator->state == EXPECT_SEPARATOR && validator->depth == 0)
        return "unexpected text after the end of the JSON value";
    if (token.kind == TOKEN_CLOSE && (validator->state == EXPECT_SEPARATOR || validator->previous.kind == TOKEN_OPEN))
        return accept_close(validator, token);
    switch (validator->state) {
    case EXPECT_VALUE: return accept_value(validator, token);
    case EXPECT_KEY:
        validator->state = EXPECT_COLON;
        if (token.kind == TOKEN_STRING) return validate_string(token);
        return is_number(token) ? "expected a key; a number takes a decimal point, not a comma"
                                : "expected a key in double quotes";
    case EXPECT_COLON:
        validator->state = EXPECT_VALUE;
        return token.kind == TOKEN_COLON ? nullptr : "expected a colon after the key";
    case EXPECT_SEPARATOR: break;
    }
    validator->state = *validator->open_brackets[validator->depth - 1] == '{' ? EXPECT_KEY : EXPECT_VALUE;
    return token.kind == TOKEN_COMMA ? nullptr : "expected a comma or a closing bracket before this";
}

lexer_error lexer_validate_text(const char *text) {
    syntax_validator validator = {.state = EXPECT_VALUE};
    for (json_token token = lexer_read_token(text); token.kind != TOKEN_END; token = lexer_read_token(token.end)) {
        if (token.kind == TOKEN_CLOSE && validator.previous.kind == TOKEN_COMMA)
            return (lexer_error){validator.previous.start, "trailing comma; JSON allows none after the last item", 1};
        const size_t comment_size = measure_comment(token);
        if (comment_size > 0)
            return (lexer_error){token.start,
                                 "JSON has no comments; remove this one, or move it into a \"description\" key",
                                 comment_size};
        const char *message = detect_foreign_character(token);
        if (!message) message = accept_token(&validator, token);
        if (message) return (lexer_error){token.start, message, 0};
        validator.previous = token;
    }
    if (validator.depth > 0)
        return (lexer_error){validator.open_brackets[validator.depth - 1],
                             "the file ends before this bracket is closed", 0};
    return validator.value_count > 0 ? (lexer_error){} : (lexer_error){text, "the file is empty", 0};
}
