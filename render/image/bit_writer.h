/* A bit stream in deflate's order, least significant bit first, written with branchless 64-bit stores. */
#pragma once

#include <stdint.h>
#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bit_writer requires a little-endian target");

static constexpr unsigned BIT_WRITER_MAX_BIT_COUNT = 56;

typedef struct {
    uint8_t *cursor; /* A write may overwrite the 8 bytes that start here. */
    uint64_t pending_bits;
    unsigned pending_count; /* Less than 8. */
} bit_writer;

/* Appends `bits`, which must fit in `bit_count` bits. `bit_count` is at most BIT_WRITER_MAX_BIT_COUNT. */
static inline void bit_writer_write_bits(bit_writer *writer, uint64_t bits, unsigned bit_count) {
    const uint64_t merged = writer->pending_bits | bits << writer->pending_count;
    const unsigned merged_count = writer->pending_count + bit_count;
    memcpy(writer->cursor, &merged, sizeof merged);
    writer->cursor += merged_count / 8;
    writer->pending_bits = merged >> (merged_count & ~7U);
    writer->pending_count = merged_count % 8;
}

/* Appends zero bits up to the next byte boundary. */
static inline void bit_writer_pad_to_byte(bit_writer *writer) {
    bit_writer_write_bits(writer, 0, (8 - writer->pending_count) % 8);
}
