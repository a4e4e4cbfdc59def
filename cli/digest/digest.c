/* Folds each frame's system hashes into the blocks and samples of a digest. */
#include "cli/digest/digest.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/math/scalar.h"

static constexpr int MIN_BLOCK_LENGTH = 64;
static constexpr int MAX_SAMPLES_PER_BLOCK = DIGEST_MAX_SAMPLES / DIGEST_MAX_BLOCKS;

run_digest *digest_create(int frame_count, double dt) {
    run_digest *digest = MEM_NEW(run_digest, 1);
    digest->frame_count = frame_count;
    digest->dt = dt;
    /* With a power of two, most changes of duration leave the earlier lines of the manifest as they are. */
    digest->block_length = MIN_BLOCK_LENGTH;
    while (digest_count_ranges(digest, digest->block_length) > DIGEST_MAX_BLOCKS) digest->block_length *= 2;
    digest->sample_length = MAX(1, digest->block_length / MAX_SAMPLES_PER_BLOCK);
    return digest;
}

void digest_add_frame(run_digest *digest, int frame, const system_hashes *hashes) {
    if (frame > digest->frame_count) return;
    uint64_t *block = digest->blocks[(frame - 1) / digest->block_length].values;
    uint64_t *sample = &digest->samples[(frame - 1) / digest->sample_length];
    for (system_id system = 0; system < SYSTEM_COUNT; system++) {
        const uint64_t hash = hashes->values[system];
        *sample = hash_add(*sample, hash);
        if (hash != 0) block[system] = hash_add(hash_add(block[system], (uint64_t)frame), hash);
    }
}

int digest_count_ranges(const run_digest *digest, int length) {
    return (digest->frame_count - 1) / length + 1;
}

frame_range digest_get_range(const run_digest *digest, int length, int index) {
    return (frame_range){index * length + 1, MIN((index + 1) * length, digest->frame_count)};
}
