/* Base64 decoding (RFC 4648). libc's b64_pton searches its alphabet for each character, which is much slower. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Returns a capacity that is enough for the bytes of `length` characters. */
static inline size_t base64_get_max_size(size_t length) {
    return length / 4 * 3 + 2;
}

/* Decodes the `length` characters of `text`, in which whitespace is skipped and padding is optional. Returns the number
 * of `bytes`, or -1 if the text is invalid. */
[[nodiscard]] ptrdiff_t base64_decode(const char *text, size_t length, uint8_t *bytes);
