/* Builds the digest of a run, frame by frame, and compares it with an expected one. */
#pragma once

#include "cli/digest/digest_diff.h"
#include "cli/digest/frame_hasher.h"
#include "core/sim/frame_builder.h"

typedef struct {
    run_digest *digest;
    const run_digest *expected; /* May be null. */
    run_digest *aligned;        /* The same run in the blocks of `expected`; null if that is. */
    frame_hasher hasher;
    frame_builder builder;
    system_hashes hashes;
} digest_recorder;

/* The digest covers the duration of `scenario`. Both arguments must outlive the recorder; `expected` may be null. */
digest_recorder digest_recorder_create(const loaded_scenario *scenario, const run_digest *expected);
void digest_recorder_free(digest_recorder *recorder);

/* Call it after each frame. */
void digest_recorder_add_frame(digest_recorder *recorder, const sim_state *sim);
/* Call it after the last frame. Without an expected digest there is no difference. */
digest_diff digest_recorder_compare(const digest_recorder *recorder);
