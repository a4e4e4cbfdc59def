/* UTF-8 decoding and validation with iconv. */
#include "core/base/utf8.h"

#include "core/base/memory.h"

#include <iconv.h>
#include <string.h>

/* Decodes until the end of `text`, an invalid byte or `capacity` code points, and advances `text` and `size`. Returns
 * the number of code points. */
static size_t decode_prefix(const char **text, size_t *size, wchar_t *out, size_t capacity) {
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    size_t unused_size = capacity * sizeof *out;
    iconv(decoder, (char **)text, size, (char **)&out, &unused_size);
    iconv_close(decoder);
    return capacity - unused_size / sizeof *out;
}

size_t utf8_decode(const char *text, size_t size, wchar_t *out) {
    return decode_prefix(&text, &size, out, size);
}

size_t utf8_get_valid_size(const char *text, size_t size) {
    wchar_t chunk[8192];
    size_t remaining_size = size;
    while (decode_prefix(&text, &remaining_size, chunk, COUNT_OF(chunk)) > 0) continue;
    return size - remaining_size;
}

size_t utf8_count_characters(const char *text, size_t size) {
    size_t length = 0;
    for (size_t i = 0; i < size; i++) length += ((unsigned char)text[i] & 0xc0) != 0x80;
    return length;
}

void utf8_sanitize(char *text) {
    for (size_t size = strlen(text), offset = 0; offset < size; offset++) {
        if ((unsigned char)text[offset] < 0x80) continue;
        offset += utf8_get_valid_size(text + offset, size - offset);
        if (offset < size) text[offset] = '?';
    }
}
