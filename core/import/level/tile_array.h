/* Reads JSON tile arrays directly from the source text, since cJSON would allocate 80 bytes per tile. */
#pragma once

#include <stdint.h>

/* Returns a copy of `text` with the contents of its tile arrays replaced by whitespace, which preserves all offsets.
 * An array with anything but unsigned 32-bit integers is kept, so that its error is reported. The caller frees the
 * copy. */
[[nodiscard]] char *tile_array_strip_all(const char *text);

/* `member` points to the key of a stripped array in the original text. Stores up to `capacity` values, and returns
 * the array's length. */
int tile_array_read_values(const char *member, uint32_t *values, int capacity);

/* Stores up to `capacity` of the comma-separated values in `text`, and returns their number. `end` points to the
 * terminator of `text` unless that has anything else. */
int tile_array_read_csv(const char *text, uint32_t *values, int capacity, const char **end);
