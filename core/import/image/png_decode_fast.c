/* Streams IDAT chunks through ISA-L in cache-sized bands, and reverses the scanline filters of the PNG
 * specification. */
#include "core/import/image/png_decode_fast.h"

#include "core/base/memory.h"
#include "core/import/image/paeth_predictor.h"
#include "core/import/image/png_decode.h"
#include "core/import/image/png_unfilter_wavefront.h"
#include "core/math/scalar.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

static constexpr int CHUNK_OVERHEAD = 12; /* Length, type and CRC. */
static constexpr int HEADER_SIZE = 13;
static constexpr int BAND_BYTES = 1 << 18; /* Fits in the L2 cache. */

typedef struct {
    const uint8_t *next, *end; /* The unread chunks. */
    const uint8_t *type, *data;
    uint32_t size;
} chunk_reader;

static bool read_chunk(chunk_reader *reader) {
    if (reader->end - reader->next < CHUNK_OVERHEAD) return false;
    reader->size = png_read_be32(reader->next);
    if (reader->size > reader->end - reader->next - CHUNK_OVERHEAD) return false;
    reader->type = reader->next + 4;
    reader->data = reader->next + 8;
    reader->next += CHUNK_OVERHEAD + (size_t)reader->size;
    return crc32_gzip_refl(0, reader->type, 4 + (uint64_t)reader->size) == png_read_be32(reader->data + reader->size);
}

static bool is_chunk_type(const chunk_reader *reader, const char *type) {
    return memcmp(reader->type, type, 4) == 0;
}

/* Skips ancillary chunks (lowercase first letter) other than tRNS. Returns true if the next chunk is an IDAT. */
static bool read_data_chunk(chunk_reader *reader) {
    while (read_chunk(reader))
        if (reader->type[0] < 'a' || is_chunk_type(reader, "tRNS")) return is_chunk_type(reader, "IDAT");
    return false;
}

/* Returns the number of bytes inflated, which is less than `capacity` only at the end of the stream; or -1 on error. */
static int inflate_band(struct inflate_state *stream, chunk_reader *reader, uint8_t *band, int capacity) {
    stream->next_out = band;
    stream->avail_out = (uint32_t)capacity;
    while (isal_inflate(stream) == ISAL_DECOMP_OK) {
        if (stream->avail_out == 0 || stream->block_state == ISAL_BLOCK_FINISH)
            return capacity - (int)stream->avail_out;
        if (stream->avail_in > 0 || !read_data_chunk(reader)) break;
        stream->next_in = (uint8_t *)reader->data;
        stream->avail_in = reader->size;
    }
    return -1;
}

/* A branch-free form of the Paeth predictor. */
static inline int predict_paeth(int left, int above, int upper_left) {
    const int min = MIN(left, above), max = MAX(left, above), pivot = 3 * upper_left - left - above;
    const int min_or_upper_left = max <= pivot ? min : upper_left;
    return pivot <= min ? max : min_or_upper_left;
}

/* Inlined with a constant filter and number of channels. `above` and `out` are RGBA. */
static inline __attribute__((always_inline)) void unfilter_pixels(row_filter filter, int channels, int width,
                                                                  const uint8_t *restrict filtered,
                                                                  const uint8_t *restrict above,
                                                                  uint8_t *restrict out) {
    int left[4] = {}, upper_left[4] = {};
    for (int x = 0; x < width; x++, filtered += channels, above += 4, out += 4) {
        out[3] = 255;
#pragma GCC unroll 4
        for (int channel = 0; channel < channels; channel++) {
            const int prediction = filter == FILTER_SUB       ? left[channel]
                                   : filter == FILTER_UP      ? above[channel]
                                   : filter == FILTER_AVERAGE ? (left[channel] + above[channel]) / 2
                                   : filter == FILTER_PAETH
                                       ? predict_paeth(left[channel], above[channel], upper_left[channel])
                                       : 0;
            out[channel] = (uint8_t)(filtered[channel] + prediction);
            left[channel] = out[channel];
            upper_left[channel] = above[channel];
        }
    }
}

/* The Sub filter for RGB, one pixel per step. It reads one byte past the row. */
static void unfilter_sub_rgb(int width, const uint8_t *filtered, uint8_t *out) {
    typedef uint32_t uint4 __attribute__((vector_size(16)));
    byte_vector left = {};
#pragma GCC unroll 4
    for (int x = 0; x < width; x++, filtered += 3, out += 4) {
        uint32_t delta;
        memcpy(&delta, filtered, 4);
        left += (byte_vector)(uint4){delta};
        const uint32_t pixel = ((uint4)left)[0] | 0xff000000U;
        memcpy(out, &pixel, 4);
    }
}

static bool unfilter_row(const uint8_t *row, int channels, int width, const uint8_t *above, uint8_t *out) {
    /* Up with zero residuals repeats the row above. */
    if (row[0] == FILTER_UP && row[1] == 0 && memcmp(row + 1, row + 2, (size_t)(channels * width - 1)) == 0) {
        memcpy(out, above, 4 * (size_t)width);
        return true;
    }
    if (row[0] == FILTER_SUB && channels == 3) {
        unfilter_sub_rgb(width, row + 1, out);
        return true;
    }
#define FILTER_CASE(filter) \
    case filter: \
        if (channels == 3) { \
            unfilter_pixels(filter, 3, width, row + 1, above, out); \
        } else { \
            unfilter_pixels(filter, 4, width, row + 1, above, out); \
        } \
        return true;
    switch (row[0]) {
        FILTER_CASE(FILTER_NONE)
        FILTER_CASE(FILTER_SUB)
        FILTER_CASE(FILTER_UP)
        FILTER_CASE(FILTER_AVERAGE)
        FILTER_CASE(FILTER_PAETH)
    default: return false;
    }
#undef FILTER_CASE
}

/* Reconstructs `row_count` rows of `out`, starting at `first_y`. `zero_row` is the row above row 0. */
static bool unfilter_band(const uint8_t *band, int row_count, int channels, const uint8_t *zero_row,
                          const image_buffer *out, int first_y) {
    const int stride = 1 + channels * out->width;
    for (int i = 0; i < row_count;) {
        const uint8_t *row = band + i * stride;
        const int y = first_y + i;
        const uint8_t *above = y > 0 ? image_get_pixel(out, 0, y - 1) : zero_row;
        uint8_t *pixels = image_get_pixel(out, 0, y);
        if (row_count - i >= PNG_WAVEFRONT_ROW_COUNT && png_wavefront_is_applicable(row, channels, out->width)) {
            png_wavefront_unfilter_rows(row, channels, out->width, above, pixels);
            i += PNG_WAVEFRONT_ROW_COUNT;
        } else {
            if (!unfilter_row(row, channels, out->width, above, pixels)) return false;
            i++;
        }
    }
    return true;
}

static bool read_rows(chunk_reader *reader, int channels, const image_buffer *out) {
    const int stride = 1 + channels * out->width;
    const int band_rows = MAX(BAND_BYTES / stride / PNG_WAVEFRONT_ROW_COUNT, 1) * PNG_WAVEFRONT_ROW_COUNT;
    uint8_t *band = MEM_NEW(uint8_t, (band_rows * stride) + 1), *zero_row = MEM_NEW(uint8_t, 4 * out->width);
    for (int x = 0; channels == 3 && x < out->width; x++) zero_row[4 * x + 3] = UINT8_MAX;
    struct inflate_state *stream = MEM_NEW(struct inflate_state, 1);
    isal_inflate_init(stream);
    stream->crc_flag = ISAL_ZLIB;
    bool is_valid = read_data_chunk(reader);
    stream->next_in = (uint8_t *)reader->data;
    stream->avail_in = reader->size;
    for (int y = 0; is_valid && y < out->height; y += band_rows) {
        const int row_count = MIN(band_rows, out->height - y);
        is_valid = inflate_band(stream, reader, band, row_count * stride) == row_count * stride;
        is_valid = is_valid && unfilter_band(band, row_count, channels, zero_row, out, y);
    }
    is_valid = is_valid && inflate_band(stream, reader, band, 1) == 0; /* Reads the checksum. */
    mem_free(stream);
    mem_free(zero_row);
    mem_free(band);
    return is_valid;
}

bool png_decode_fast(const uint8_t *bytes, size_t size, image_buffer *out) {
    if (size < PNG_SIGNATURE_SIZE || memcmp(bytes, PNG_SIGNATURE, PNG_SIGNATURE_SIZE) != 0) return false;
    chunk_reader reader = {.next = bytes + PNG_SIGNATURE_SIZE, .end = bytes + size};
    if (!read_chunk(&reader) || !is_chunk_type(&reader, "IHDR") || reader.size != HEADER_SIZE) return false;
    const uint32_t width = png_read_be32(reader.data), height = png_read_be32(reader.data + 4);
    /* Bit depth, color type, compression, filtering and interlacing. */
    const uint8_t *format = reader.data + 8;
    const uint8_t rgb[] = {8, 2, 0, 0, 0}, rgba[] = {8, 6, 0, 0, 0};
    const int channels = memcmp(format, rgb, sizeof rgb) == 0 ? 3 : memcmp(format, rgba, sizeof rgba) == 0 ? 4 : 0;
    if (!channels || MIN(width, height) < 1 || MAX(width, height) > PNG_MAX_DIMENSION) return false;
    *out = (image_buffer){(int)width, (int)height, 4, mem_alloc_huge_pages(4 * (size_t)width * height)};
    if (read_rows(&reader, channels, out)) return true;
    image_free(out);
    return false;
}
