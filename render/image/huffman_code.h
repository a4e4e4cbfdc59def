/* Length-limited Huffman codes for deflate. */
#pragma once

#include <stdint.h>

static constexpr int HUFFMAN_MAX_SYMBOL_COUNT = 286; /* The size of deflate's literal/length alphabet. */

typedef struct {
    uint16_t codewords[HUFFMAN_MAX_SYMBOL_COUNT]; /* Bit-reversed, as bit_writer expects. */
    uint8_t lengths[HUFFMAN_MAX_SYMBOL_COUNT];
} huffman_code;

/* Returns a complete canonical code in which every symbol has a codeword, even if its frequency is 0. `max_length` is
 * at most 15, and `symbol_count` is at least 2 and at most min(2^`max_length`, HUFFMAN_MAX_SYMBOL_COUNT). */
huffman_code huffman_build_code(const uint32_t *frequencies, int symbol_count, int max_length);
