/* A table lookup for each character, with four at a time between whitespace. */
#include "core/base/base64.h"

#include <string.h>

static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
static constexpr int DIGIT_BITS = 6;
static constexpr uint8_t NOT_A_DIGIT = 0xff;

static bool is_whitespace(uint8_t character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

/* Returns true if the text from `cursor` completes a group of `digit_count` digits. */
static bool is_valid_ending(const uint8_t *cursor, const uint8_t *end, int digit_count) {
    int padding_count = 0;
    for (; cursor < end; cursor++) {
        if (*cursor != '=' && !is_whitespace(*cursor)) return false;
        padding_count += *cursor == '=';
    }
    return digit_count != 1 && (padding_count == 0 || (digit_count > 0 && digit_count + padding_count == 4));
}

ptrdiff_t base64_decode(const char *text, size_t length, uint8_t *bytes) {
    uint8_t digits[UINT8_MAX + 1];
    memset(digits, NOT_A_DIGIT, sizeof digits);
    for (uint8_t digit = 0; ALPHABET[digit]; digit++) digits[(uint8_t)ALPHABET[digit]] = digit;

    const uint8_t *cursor = (const uint8_t *)text, *const end = cursor + length;
    uint8_t *output = bytes;
    uint32_t bits = 0;
    int digit_count = 0; /* In the current group of four. */
    for (; cursor < end; cursor++) {
        for (; digit_count == 0 && end - cursor > 4; cursor += 4, output += 3) {
            const uint32_t a = digits[cursor[0]], b = digits[cursor[1]], c = digits[cursor[2]], d = digits[cursor[3]];
            if ((a | b | c | d) == NOT_A_DIGIT) break;
            output[0] = (uint8_t)(a << 2 | b >> 4);
            output[1] = (uint8_t)(b << 4 | c >> 2);
            output[2] = (uint8_t)(c << 6 | d);
        }
        if (is_whitespace(*cursor)) continue;
        if (digits[*cursor] == NOT_A_DIGIT) break;
        bits = bits << DIGIT_BITS | digits[*cursor];
        digit_count = (digit_count + 1) % 4;
        if (digit_count == 1) continue;
        *output = (uint8_t)(bits >> (digit_count * DIGIT_BITS % 8));
        output++;
    }
    return is_valid_ending(cursor, end, digit_count) ? output - bytes : -1;
}
