/* Reverses the scanline filters of several PNG rows at once. */
#pragma once

#include <stdint.h>

typedef enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH } row_filter;

static constexpr int PNG_WAVEFRONT_ROW_COUNT = 8;

/* `rows` is PNG_WAVEFRONT_ROW_COUNT consecutive filtered rows, each starting with its filter type. Returns true if
 * every filter is None, Sub, Up or Paeth, and the wavefront is faster than reconstructing one row at a time. */
bool png_wavefront_is_applicable(const uint8_t *rows, int channel_count, int width);

/* Reconstructs `rows` as RGBA in `output`. `previous_row` is RGBA. It reads one byte past the end of `rows`. */
void png_wavefront_unfilter_rows(const uint8_t *rows, int channel_count, int width, const uint8_t *previous_row,
                                 uint8_t *output);
