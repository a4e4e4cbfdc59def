/* The headers of deflate blocks, and stored blocks. */
#pragma once

#include "render/image/bit_writer.h"
#include "render/image/huffman_code.h"

#include <stddef.h>

/* An upper bound in bytes: 17 bits of counts, 19 lengths of 3 bits and at most 316 lengths of at most 7 bits. */
static constexpr size_t DEFLATE_MAX_HEADER_SIZE = 287;

/* The distance code has two 1-bit codewords: 0 for distance 1, and 1 for the symbol below. With all of its extra bits
 * set, that symbol is distance 2^(DEFLATE_FAR_EXTRA_BIT_COUNT + 2). */
static constexpr int DEFLATE_FAR_EXTRA_BIT_COUNT = 3;
static constexpr int DEFLATE_FAR_DISTANCE_SYMBOL = 2 * DEFLATE_FAR_EXTRA_BIT_COUNT + 3;

/* Starts a non-final dynamic block with the literal/length `code`. */
void deflate_write_dynamic_header(bit_writer *writer, const huffman_code *code);

/* Returns an upper bound on the number of bytes that deflate_write_stored_blocks() writes for `size` bytes. */
size_t deflate_get_max_stored_size(size_t size);
/* Writes `bytes` uncompressed, in non-final blocks. */
void deflate_write_stored_blocks(bit_writer *writer, const uint8_t *bytes, size_t size);

/* Ends the stream with an empty final block, padded to a byte boundary. */
void deflate_write_final_block(bit_writer *writer);
