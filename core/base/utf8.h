/* UTF-8 decoding and validation. */
#pragma once

#include <stddef.h>
#include <string.h>
#include <wchar.h>

/* Decodes the longest valid prefix of `size` bytes into `out`, which needs a capacity of `size`. Returns the number of
 * code points. */
size_t utf8_decode(const char *text, size_t size, wchar_t *out);
/* Returns the size in bytes of the longest valid prefix. */
size_t utf8_get_valid_size(const char *text, size_t size);
/* Returns the number of code points in `size` bytes of valid text. */
size_t utf8_count_characters(const char *text, size_t size);
/* Replaces each invalid byte with "?". File names may have any encoding, and truncation may split a sequence. */
void utf8_sanitize(char *text);

/* Returns the size in bytes of the byte-order mark at the start of `text`, or 0. `text` may be null. */
static inline size_t utf8_get_bom_size(const char *text) {
    return text && strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}
