/* A bounded summary of every frame of a run. Frames are grouped in two ways:
 *
 *   - a block has one hash for each system. Blocks decide whether two runs differ, and in which systems;
 *   - a sample has one short hash of all systems. Samples locate the first difference within a block. */
#pragma once

#include "cli/digest/system_hashes.h"

#include <cjson/cJSON.h>

constexpr int DIGEST_MAX_BLOCKS = 32;
constexpr int DIGEST_MAX_SAMPLES = 4096;
/* The number of base64 digits that are stored for a hash. */
constexpr int DIGEST_BLOCK_DIGITS = 6;
constexpr int DIGEST_SAMPLE_DIGITS = 2;
constexpr int DIGEST_BITS_PER_DIGIT = 6;

typedef struct {
    int frame_count;
    double dt;
    int block_length, sample_length; /* In frames. They follow from `frame_count`. */
    system_hashes blocks[DIGEST_MAX_BLOCKS];
    uint64_t samples[DIGEST_MAX_SAMPLES];
} run_digest;

/* Frame numbers, inclusive. */
typedef struct {
    int first, last;
} frame_range;

/* Returns a digest to which no frame has been added. The caller frees it. */
[[nodiscard]] run_digest *digest_create(int frame_count, double dt);
/* Frames must be added in order, from 1. A frame after `frame_count` is ignored. */
void digest_add_frame(run_digest *digest, int frame, const system_hashes *hashes);

/* Returns how many groups of `length` frames cover the run. */
int digest_count_ranges(const run_digest *digest, int length);
/* Returns the frames of group `index`. */
frame_range digest_get_range(const run_digest *digest, int length, int index);

/* Returns the part of `hash` that is stored in `digit_count` digits. */
static inline uint64_t digest_truncate_hash(uint64_t hash, int digit_count) {
    return hash & ((UINT64_C(1) << (DIGEST_BITS_PER_DIGIT * digit_count)) - 1);
}

/* The caller deletes the result. */
[[nodiscard]] cJSON *digest_to_json(const run_digest *digest);
/* Returns null unless `json` is a well-formed digest of DIGEST_VERSION. The caller frees the result. */
[[nodiscard]] run_digest *digest_from_json(const cJSON *json);
