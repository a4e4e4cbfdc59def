/* Compares two digests, and describes their first divergence. */
#pragma once

#include "cli/digest/digest.h"
#include "cli/report/failure_reason.h"
#include "core/base/string_buffer.h"
#include "core/base/time_warp.h"

typedef struct {
    failure_reason reason; /* FAILURE_NONE, FAILURE_SIMULATION or FAILURE_DRAWING. */
    frame_range frames;    /* Contains the first frame that differs. */
    string_buffer message;
} digest_diff;

/* `actual` must have been created with the frame count of `expected`, so that their blocks cover the same frames.
 * `actual_frame_count` is the length of the run that was added to it. `warp` converts frames to the times in the
 * message. */
digest_diff digest_diff_compute(const run_digest *expected, const run_digest *actual, int actual_frame_count,
                                const time_warp *warp);
