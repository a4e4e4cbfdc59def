/* Semi-static Huffman coding of an image as a zlib stream (RFC 1950). One code is built from a stratified sample of the
 * rows. Each band of rows is then filtered, checksummed and encoded while it is in the cache. */
#include "render/image/png_compress.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/math/scalar.h"
#include "render/image/deflate_block.h"
#include "render/image/deflate_rle.h"
#include "render/image/png_filter.h"

#include <isa-l/igzip_lib.h>

static constexpr size_t TARGET_BAND_SIZE = 16 << 10;
/* One row in each interval is sampled. A small image has a shorter interval, to reach the minimum sample size. */
static constexpr size_t MAX_SAMPLE_INTERVAL = 32;
static constexpr size_t MIN_SAMPLE_SIZE = 64 << 10;
static constexpr uint64_t SAMPLE_SEED = 1;
static constexpr uint16_t ZLIB_HEADER = 0x0178; /* Deflate with a 32 KiB window, at the fastest level. */
static constexpr uint32_t ADLER32_INITIAL_VALUE = 1;
static constexpr size_t MAX_END_OF_BLOCK_SIZE = 2;
/* The zlib header, the final block, the checksum and one bit_writer store. */
static constexpr size_t MAX_FRAMING_SIZE = 32;

typedef struct {
    bit_writer writer;
    const deflate_rle_tables *tables;
    bool is_block_open; /* A dynamic block has been started and not ended. */
} band_encoder;

/* `row_buffer` is scratch memory for one filtered row. */
static void build_tables(deflate_rle_tables *tables, const image_buffer *image, uint8_t *row_buffer) {
    const size_t row_size = png_filter_get_row_size(image);
    const int interval = (int)CLAMP(row_size * (size_t)image->height / MIN_SAMPLE_SIZE, 1, MAX_SAMPLE_INTERVAL);
    uint32_t frequencies[HUFFMAN_MAX_SYMBOL_COUNT] = {};
    for (int y = 0; y < image->height; y += interval) {
        /* Jitter prevents aliasing with periodic content, such as tiles. */
        const int row_count = MIN(interval, image->height - y);
        const int jitter = (int)(hash_get_random_unit(SAMPLE_SEED, (uint64_t)y) * row_count);
        png_filter_encode_row(image, y + jitter, row_buffer);
        deflate_rle_count_symbols(row_buffer, row_size, frequencies);
    }
    deflate_rle_build_tables(tables, frequencies);
}

static void close_block(band_encoder *encoder) {
    if (encoder->is_block_open) deflate_rle_write_end_of_block(&encoder->writer, encoder->tables);
    encoder->is_block_open = false;
}

/* Appends `band` to the dynamic block, or stores it if Huffman coding expands it. */
static void encode_band(band_encoder *encoder, const uint8_t *band, size_t size) {
    bit_writer writer = encoder->writer;
    if (!encoder->is_block_open) deflate_write_dynamic_header(&writer, &encoder->tables->code);
    deflate_rle_write_symbols(&writer, encoder->tables, band, size);
    if ((size_t)(writer.cursor - encoder->writer.cursor) <= size) {
        encoder->writer = writer;
        encoder->is_block_open = true;
    } else {
        close_block(encoder);
        deflate_write_stored_blocks(&encoder->writer, band, size);
    }
}

/* Includes the capacity for the Huffman coding of a band that encode_band() then discards. */
static size_t compute_output_capacity(size_t band_size, size_t band_count) {
    const size_t max_discarded_size = DEFLATE_MAX_HEADER_SIZE + band_size * DEFLATE_MAX_CODE_LENGTH / 8;
    const size_t max_band_size = MAX_END_OF_BLOCK_SIZE + deflate_get_max_stored_size(band_size);
    return band_count * max_band_size + max_discarded_size + MAX_FRAMING_SIZE;
}

uint8_t *png_compress_image(const image_buffer *image, size_t *size) {
    const size_t row_size = png_filter_get_row_size(image);
    const int band_height = (int)MAX(TARGET_BAND_SIZE / row_size, 1);
    const int band_count = (image->height + band_height - 1) / band_height;
    const size_t band_size = row_size * (size_t)band_height;
    uint8_t *output = mem_realloc(nullptr, compute_output_capacity(band_size, (size_t)band_count), 1);
    uint8_t *band = mem_realloc(nullptr, band_size, 1);
    deflate_rle_tables *tables = mem_realloc(nullptr, 1, sizeof *tables);
    build_tables(tables, image, band);

    band_encoder encoder = {.writer = {.cursor = output}, .tables = tables};
    bit_writer_write_bits(&encoder.writer, ZLIB_HEADER, 16);
    uint32_t checksum = ADLER32_INITIAL_VALUE;
    for (int y = 0; y < image->height; y += band_height) {
        const int row_count = MIN(band_height, image->height - y);
        for (int i = 0; i < row_count; i++) png_filter_encode_row(image, y + i, band + (size_t)i * row_size);
        checksum = isal_adler32(checksum, band, (size_t)row_count * row_size);
        encode_band(&encoder, band, (size_t)row_count * row_size);
    }
    close_block(&encoder);
    deflate_write_final_block(&encoder.writer);
    bit_writer_write_bits(&encoder.writer, __builtin_bswap32(checksum), 32);
    *size = (size_t)(encoder.writer.cursor - output);
    mem_free(tables);
    mem_free(band);
    return output;
}
