/* Huffman and zero-run coding as deflate symbols (RFC 1951, section 3.2.5). A run of zeros is one literal followed by
 * matches within the run. All other bytes are literals, looked up in pairs. */
#include "render/image/deflate_rle.h"

#include "core/math/scalar.h"
#include "render/image/deflate_block.h"
#include "render/image/simd.h"

static constexpr int LITERAL_COUNT = 256;
static constexpr int END_OF_BLOCK_SYMBOL = 256;
static constexpr int MIN_MATCH_SYMBOL = 257;
static constexpr int MAX_MATCH_SYMBOL = 285;
static constexpr size_t MIN_MATCH_LENGTH = 3;
static constexpr size_t MAX_MATCH_LENGTH = 258;
static constexpr unsigned NEAR_DISTANCE_BIT_COUNT = 1;
static constexpr unsigned FAR_DISTANCE_BIT_COUNT = 1 + DEFLATE_FAR_EXTRA_BIT_COUNT;
static constexpr uint64_t FAR_DISTANCE_BITS = (1 << FAR_DISTANCE_BIT_COUNT) - 1;
static_assert(4 << DEFLATE_FAR_EXTRA_BIT_COUNT <= MAX_MATCH_LENGTH, "the far distance must stay within the run");
static constexpr unsigned PAIR_CODEWORD_SHIFT = 8;
static constexpr unsigned MAX_PAIR_LENGTH = 32 - PAIR_CODEWORD_SHIFT;
/* The entry of a longer pair. Its length selects the slow path, and four such lengths still sum to less than 256. */
static constexpr uint32_t OVERSIZED_PAIR = BIT_WRITER_MAX_BIT_COUNT + 1;
static constexpr size_t WORD_SIZE = sizeof(uint64_t);
/* Literals per store: even, and at most 8. With 8, detailed images often exceed BIT_WRITER_MAX_BIT_COUNT. */
static constexpr size_t LITERAL_GROUP_SIZE = 6;
/* A run is detected if it covers a block of this many bytes. Shorter runs save few bits and cost branch misses. */
static constexpr size_t SCAN_BLOCK_SIZE = 4 * WORD_SIZE;

typedef struct {
    size_t start, end;
} byte_range;

typedef struct {
    int symbol;
    unsigned extra_bits, extra_bit_count;
} match_code;

static inline uint64_t load_word(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline bool is_zero_block(const uint8_t *bytes) {
    uint64_t combined = 0;
    for (size_t i = 0; i < SCAN_BLOCK_SIZE; i += WORD_SIZE) combined |= load_word(bytes + i);
    return combined == 0;
}

/* Returns the offset of the first nonzero byte at or after `offset`, or `size` if there is none. */
static inline size_t find_run_end(const uint8_t *bytes, size_t offset, size_t size) {
    for (; offset + WORD_SIZE <= size; offset += WORD_SIZE) {
        const uint64_t word = load_word(bytes + offset);
        if (word != 0) return offset + (size_t)__builtin_ctzll(word) / 8;
    }
    while (offset < size && bytes[offset] == 0) offset++;
    return offset;
}

/* Returns the next range at or after `offset` to encode as matches, or {`size`, `size`} if there is none. The range
 * excludes the first zero of its run, and any remainder that is too short for a match. */
static inline byte_range find_match_range(const uint8_t *bytes, size_t offset, size_t size) {
    for (size_t block = offset; block + SCAN_BLOCK_SIZE <= size; block += SCAN_BLOCK_SIZE) {
        if (!is_zero_block(bytes + block)) continue;
        size_t start = block + 1;
        if (block > offset) {
            /* The preceding block has a nonzero byte. */
            uint64_t word = load_word(bytes + block - WORD_SIZE);
            while (word == 0) {
                start -= WORD_SIZE;
                word = load_word(bytes + start - 1 - WORD_SIZE);
            }
            start -= (size_t)__builtin_clzll(word) / 8;
        }
        const size_t end = find_run_end(bytes, block + SCAN_BLOCK_SIZE, size);
        const size_t remainder = (end - start) % MAX_MATCH_LENGTH;
        return (byte_range){start, remainder < MIN_MATCH_LENGTH ? end - remainder : end};
    }
    return (byte_range){size, size};
}

/* Each group of four length symbols after the first eight has one more extra bit. */
static inline match_code get_match_code(size_t length) {
    if (length == MAX_MATCH_LENGTH) return (match_code){.symbol = MAX_MATCH_SYMBOL};
    const unsigned excess = (unsigned)(length - MIN_MATCH_LENGTH);
    const unsigned extra_bit_count = (unsigned)(__builtin_clz(4) - __builtin_clz(excess | 4));
    return (match_code){.symbol = MIN_MATCH_SYMBOL + (int)(4 * extra_bit_count + (excess >> extra_bit_count)),
                        .extra_bits = excess & ((1U << extra_bit_count) - 1),
                        .extra_bit_count = extra_bit_count};
}

void deflate_rle_count_symbols(const uint8_t *bytes, size_t size, uint32_t frequencies[HUFFMAN_MAX_SYMBOL_COUNT]) {
    for (size_t offset = 0; offset < size;) {
        const byte_range range = find_match_range(bytes, offset, size);
        for (size_t i = offset; i < range.start; i++) frequencies[bytes[i]]++;
        for (size_t i = range.start; i < range.end; i += MAX_MATCH_LENGTH)
            frequencies[get_match_code(MIN(range.end - i, MAX_MATCH_LENGTH)).symbol]++;
        offset = range.end;
    }
}

SIMD_TARGET_CLONES static void fill_pair_table(deflate_rle_tables *tables) {
    const huffman_code code = tables->code;
    for (int second = 0; second < LITERAL_COUNT; second++) {
        for (int first = 0; first < LITERAL_COUNT; first++) {
            const uint32_t length = (uint32_t)code.lengths[first] + code.lengths[second];
            const uint32_t codewords = code.codewords[first] | (uint32_t)code.codewords[second] << code.lengths[first];
            tables->pairs[first + LITERAL_COUNT * second] =
                length <= MAX_PAIR_LENGTH ? codewords << PAIR_CODEWORD_SHIFT | length : OVERSIZED_PAIR;
        }
    }
}

void deflate_rle_build_tables(deflate_rle_tables *tables, const uint32_t frequencies[HUFFMAN_MAX_SYMBOL_COUNT]) {
    tables->code = huffman_build_code(frequencies, HUFFMAN_MAX_SYMBOL_COUNT, DEFLATE_MAX_CODE_LENGTH);
    fill_pair_table(tables);
}

static inline void write_symbol(bit_writer *writer, const huffman_code *code, int symbol) {
    bit_writer_write_bits(writer, code->codewords[symbol], code->lengths[symbol]);
}

static inline size_t load_pair(const uint8_t *bytes) {
    uint16_t pair;
    memcpy(&pair, bytes, sizeof pair);
    return pair;
}

/* Writes LITERAL_GROUP_SIZE literals, with one store if their codewords fit. */
static inline void write_literal_group(bit_writer *writer, const deflate_rle_tables *tables, const uint8_t *bytes) {
    uint64_t bits = 0;
    uint32_t entry_sum = 0;
    for (size_t i = LITERAL_GROUP_SIZE; i > 0; i -= 2) {
        const uint32_t entry = tables->pairs[load_pair(bytes + i - 2)];
        bits = bits << entry % 64 | entry >> PAIR_CODEWORD_SHIFT;
        entry_sum += entry;
    }
    const unsigned bit_count = (uint8_t)entry_sum;
    if (__builtin_expect(bit_count <= BIT_WRITER_MAX_BIT_COUNT, true)) {
        bit_writer_write_bits(writer, bits, bit_count);
        return;
    }
    for (size_t i = 0; i < LITERAL_GROUP_SIZE; i += 2) {
        const huffman_code *code = &tables->code;
        const uint8_t first = bytes[i], second = bytes[i + 1];
        bit_writer_write_bits(writer,
                              code->codewords[first] | (uint64_t)code->codewords[second] << code->lengths[first],
                              (unsigned)code->lengths[first] + code->lengths[second]);
    }
}

/* The first match of a run has distance 1. The others have the far distance, which decoders copy faster. */
static inline void write_matches(bit_writer *writer, const huffman_code *code, size_t total_length) {
    for (size_t offset = 0; offset < total_length; offset += MAX_MATCH_LENGTH) {
        const match_code match = get_match_code(MIN(total_length - offset, MAX_MATCH_LENGTH));
        const unsigned code_length = code->lengths[match.symbol];
        const unsigned length_bit_count = code_length + match.extra_bit_count;
        const uint64_t length_bits = code->codewords[match.symbol] | match.extra_bits << code_length;
        const bool is_far = offset > 0;
        bit_writer_write_bits(writer, length_bits | (is_far ? FAR_DISTANCE_BITS : 0) << length_bit_count,
                              length_bit_count + (is_far ? FAR_DISTANCE_BIT_COUNT : NEAR_DISTANCE_BIT_COUNT));
    }
}

SIMD_TARGET_CLONES void deflate_rle_write_symbols(bit_writer *writer, const deflate_rle_tables *tables,
                                                  const uint8_t *bytes, size_t size) {
    bit_writer local_writer = *writer; /* The output cannot alias a local, so it stays in registers. */
    for (size_t offset = 0; offset < size;) {
        const byte_range range = find_match_range(bytes, offset, size);
        for (; offset + LITERAL_GROUP_SIZE <= range.start; offset += LITERAL_GROUP_SIZE)
            write_literal_group(&local_writer, tables, bytes + offset);
        for (; offset < range.start; offset++) write_symbol(&local_writer, &tables->code, bytes[offset]);
        write_matches(&local_writer, &tables->code, range.end - range.start);
        offset = range.end;
    }
    *writer = local_writer;
}

void deflate_rle_write_end_of_block(bit_writer *writer, const deflate_rle_tables *tables) {
    write_symbol(writer, &tables->code, END_OF_BLOCK_SYMBOL);
}
