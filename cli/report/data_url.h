/* Embeds binary data in an HTML page. */
#pragma once

#include <stdio.h>

/* Writes the `size` bytes at `bytes` as a base64 data URL of `media_type`. */
void data_url_write(FILE *stream, const char *media_type, const void *bytes, size_t size);
