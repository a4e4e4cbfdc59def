/* Deflate block framing (RFC 1951, sections 3.2.3 to 3.2.7): stored blocks and run-length coded dynamic headers. */
#include "render/image/deflate_block.h"

#include "core/math/scalar.h"

static constexpr unsigned BLOCK_TYPE_BIT_COUNT = 3; /* BFINAL and BTYPE. */
static constexpr unsigned BLOCK_STORED = 0b000;
static constexpr unsigned BLOCK_DYNAMIC = 0b100;
static constexpr unsigned BLOCK_FINAL_FIXED = 0b011;
static constexpr unsigned FIXED_END_OF_BLOCK_BIT_COUNT = 7;
static constexpr size_t MAX_STORED_BLOCK_SIZE = 65535;
static constexpr size_t MAX_STORED_HEADER_SIZE = 6;

static constexpr int MIN_LITERAL_CODE_COUNT = 257;
static constexpr int MIN_LENGTH_CODE_COUNT = 4;
static constexpr int DISTANCE_CODE_COUNT = DEFLATE_FAR_DISTANCE_SYMBOL + 1;
static constexpr int LENGTH_COUNT = HUFFMAN_MAX_SYMBOL_COUNT + DISTANCE_CODE_COUNT;
static constexpr int LENGTH_CODE_COUNT = 19;
static constexpr int LENGTH_CODE_MAX_LENGTH = 7;
static constexpr int REPEAT_SYMBOL = 16;
static constexpr int MIN_REPEAT_COUNT = 3;
static constexpr int MAX_REPEAT_COUNT = 6;
static constexpr uint8_t LENGTH_CODE_ORDER[LENGTH_CODE_COUNT] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                                 11, 4,  12, 3, 13, 2, 14, 1, 15};

typedef struct {
    int symbol;
    int length_count; /* How many code lengths the symbol represents. */
} length_token;

static length_token get_length_token(const uint8_t *lengths, int index) {
    const int max_count = index > 0 ? MIN(MAX_REPEAT_COUNT, LENGTH_COUNT - index) : 0;
    int count = 0;
    while (count < max_count && lengths[index + count] == lengths[index - 1]) count++;
    return count >= MIN_REPEAT_COUNT ? (length_token){REPEAT_SYMBOL, count} : (length_token){lengths[index], 1};
}

void deflate_write_dynamic_header(bit_writer *writer, const huffman_code *code) {
    uint8_t lengths[LENGTH_COUNT] = {};
    memcpy(lengths, code->lengths, HUFFMAN_MAX_SYMBOL_COUNT);
    uint8_t *distance_lengths = lengths + HUFFMAN_MAX_SYMBOL_COUNT;
    distance_lengths[0] = 1;
    distance_lengths[DEFLATE_FAR_DISTANCE_SYMBOL] = 1;
    uint32_t frequencies[LENGTH_CODE_COUNT] = {};
    for (int i = 0; i < LENGTH_COUNT;) {
        const length_token token = get_length_token(lengths, i);
        frequencies[token.symbol]++;
        i += token.length_count;
    }
    const huffman_code length_code = huffman_build_code(frequencies, LENGTH_CODE_COUNT, LENGTH_CODE_MAX_LENGTH);

    bit_writer_write_bits(writer, BLOCK_DYNAMIC, BLOCK_TYPE_BIT_COUNT);
    bit_writer_write_bits(writer, HUFFMAN_MAX_SYMBOL_COUNT - MIN_LITERAL_CODE_COUNT, 5); /* HLIT */
    bit_writer_write_bits(writer, DISTANCE_CODE_COUNT - 1, 5);                           /* HDIST */
    bit_writer_write_bits(writer, LENGTH_CODE_COUNT - MIN_LENGTH_CODE_COUNT, 4);         /* HCLEN */
    for (int i = 0; i < LENGTH_CODE_COUNT; i++)
        bit_writer_write_bits(writer, length_code.lengths[LENGTH_CODE_ORDER[i]], 3);
    for (int i = 0; i < LENGTH_COUNT;) {
        const length_token token = get_length_token(lengths, i);
        bit_writer_write_bits(writer, length_code.codewords[token.symbol], length_code.lengths[token.symbol]);
        if (token.symbol == REPEAT_SYMBOL)
            bit_writer_write_bits(writer, (uint64_t)(token.length_count - MIN_REPEAT_COUNT), 2);
        i += token.length_count;
    }
}

size_t deflate_get_max_stored_size(size_t size) {
    return size + (size / MAX_STORED_BLOCK_SIZE + 1) * MAX_STORED_HEADER_SIZE;
}

void deflate_write_stored_blocks(bit_writer *writer, const uint8_t *bytes, size_t size) {
    for (size_t offset = 0; offset < size; offset += MAX_STORED_BLOCK_SIZE) {
        const size_t block_size = MIN(size - offset, MAX_STORED_BLOCK_SIZE);
        bit_writer_write_bits(writer, BLOCK_STORED, BLOCK_TYPE_BIT_COUNT);
        bit_writer_pad_to_byte(writer);
        bit_writer_write_bits(writer, block_size, 16);            /* LEN */
        bit_writer_write_bits(writer, (uint16_t)~block_size, 16); /* NLEN */
        memcpy(writer->cursor, bytes + offset, block_size);
        writer->cursor += block_size;
    }
}

void deflate_write_final_block(bit_writer *writer) {
    bit_writer_write_bits(writer, BLOCK_FINAL_FIXED, BLOCK_TYPE_BIT_COUNT);
    bit_writer_write_bits(writer, 0, FIXED_END_OF_BLOCK_BIT_COUNT);
    bit_writer_pad_to_byte(writer);
}
