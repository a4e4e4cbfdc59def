/* Hashes a sequence of scalars by value, with XXH3, so that padding and the sign of zero have no effect. */
#pragma once

#include "core/base/hash.h"

#include <xxhash.h>

constexpr int HASH_STREAM_CAPACITY = 256;

/* A zeroed stream is empty. */
typedef struct {
    uint64_t hash; /* Of the words that have been flushed. */
    size_t word_count;
    uint32_t words[HASH_STREAM_CAPACITY];
} hash_stream;

/* Returns the hash of everything written so far. */
static inline uint64_t hash_stream_flush(hash_stream *stream) {
    stream->hash = hash_add(stream->hash, XXH3_64bits(stream->words, stream->word_count * sizeof *stream->words));
    stream->word_count = 0;
    return stream->hash;
}

static inline void hash_write_u32(hash_stream *stream, uint32_t value) {
    if (stream->word_count == HASH_STREAM_CAPACITY) hash_stream_flush(stream);
    stream->words[stream->word_count] = value;
    stream->word_count++;
}

static inline void hash_write_int(hash_stream *stream, int value) {
    hash_write_u32(stream, (uint32_t)value);
}

static inline void hash_write_u64(hash_stream *stream, uint64_t value) {
    hash_write_u32(stream, (uint32_t)value);
    hash_write_u32(stream, (uint32_t)(value >> 32));
}

/* `count` is at most HASH_STREAM_CAPACITY. */
static inline void hash_write_floats(hash_stream *stream, const float *restrict values, size_t count) {
    if (stream->word_count + count > HASH_STREAM_CAPACITY) hash_stream_flush(stream);
    uint32_t *words = &stream->words[stream->word_count];
    stream->word_count += count;
    for (size_t i = 0; i < count; i++) {
        const float normalized = values[i] + 0.0F; /* -0 becomes 0. */
        memcpy(&words[i], &normalized, sizeof normalized);
    }
}

static inline void hash_write_float(hash_stream *stream, float value) {
    hash_write_floats(stream, &value, 1);
}

static inline void hash_write_double(hash_stream *stream, double value) {
    const double normalized = value + 0.0;
    uint64_t bits;
    memcpy(&bits, &normalized, sizeof bits);
    hash_write_u64(stream, bits);
}

/* `bytes` must contain no padding and no floating-point value. Null differs from empty. */
static inline void hash_write_bytes(hash_stream *stream, const void *bytes, size_t size) {
    hash_write_u64(stream, bytes ? XXH3_64bits(bytes, size) : 0);
}

/* `text` may be null. */
static inline void hash_write_string(hash_stream *stream, const char *text) {
    hash_write_bytes(stream, text, text ? strlen(text) : 0);
}
