/* Data URLs (RFC 2397), with base64 encoding (RFC 4648). */
#include "cli/report/data_url.h"

#include <stdint.h>

void data_url_write(FILE *stream, const char *media_type, const void *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    constexpr size_t GROUP_BYTES = 3;
    constexpr size_t GROUP_DIGITS = 4;
    constexpr size_t DIGIT_BITS = 6;
    constexpr uint32_t DIGIT_MASK = (1U << DIGIT_BITS) - 1;
    fprintf(stream, "data:%s;base64,", media_type);
    const uint8_t *input = bytes;
    for (size_t offset = 0; offset < size; offset += GROUP_BYTES) {
        uint32_t bits = 0;
        for (size_t i = 0; i < GROUP_BYTES; i++) bits = bits << 8 | (offset + i < size ? input[offset + i] : 0U);
        for (size_t i = 0; i < GROUP_DIGITS; i++) {
            const uint32_t digit = bits >> (DIGIT_BITS * (GROUP_DIGITS - 1 - i)) & DIGIT_MASK;
            putc_unlocked(offset + i <= size ? digits[digit] : '=', stream);
        }
    }
}
