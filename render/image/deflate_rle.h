/* A deflate encoder whose only matches are runs. */
#pragma once

#include "render/image/bit_writer.h"
#include "render/image/huffman_code.h"

#include <stddef.h>

static constexpr int DEFLATE_MAX_CODE_LENGTH = 15;
static constexpr int DEFLATE_PAIR_COUNT = 1 << 16;

typedef struct {
    huffman_code code;
    /* Indexed by first + 256 * second literal: their concatenated codewords in bits 8 to 31, the length in bits 0 to 7.
     */
    uint32_t pairs[DEFLATE_PAIR_COUNT];
} deflate_rle_tables;

/* Adds to `frequencies` the symbols that deflate_rle_write_symbols() writes for `bytes`. */
void deflate_rle_count_symbols(const uint8_t *bytes, size_t size, uint32_t frequencies[HUFFMAN_MAX_SYMBOL_COUNT]);

/* Initializes `tables`, which can then encode any input, including symbols whose frequency is 0. */
void deflate_rle_build_tables(deflate_rle_tables *tables, const uint32_t frequencies[HUFFMAN_MAX_SYMBOL_COUNT]);

/* Appends `bytes` to a dynamic block that uses `tables->code`, in at most DEFLATE_MAX_CODE_LENGTH bits per byte. */
void deflate_rle_write_symbols(bit_writer *writer, const deflate_rle_tables *tables, const uint8_t *bytes, size_t size);

void deflate_rle_write_end_of_block(bit_writer *writer, const deflate_rle_tables *tables);
