/* Draws the frame that `fogsim run --at` writes for each request. Between requests it retains the renderer, and the
 * scenario and its checkpoints unless the flags or the files have changed. */
#pragma once

#include "cli/preview/frame_request.h"
#include "cli/preview/sim_history.h"
#include "cli/run/run_plan.h"
#include "core/sim/frame_builder.h"
#include "render/hud/split_layout.h"

/* Set `base_args`, and zero the other members. It lasts as long as its process. */
typedef struct {
    const parsed_arguments *base_args;
    frame_renderer *renderer;
    frame_request request; /* The one from which `plan` was loaded. */
    int file_generation;
    run_plan plan;
    cJSON *plan_metadata; /* The metadata that all frames of `plan` share; null unless `plan` is valid. */
    sim_history histories[SPLIT_SIDE_COUNT];
    frame_builder builders[SPLIT_SIDE_COUNT];
    frame_data frames[SPLIT_SIDE_COUNT]; /* They point into `builders`. */
} frame_source;

/* Draws the frame for the request `body`, and adds its description to `metadata`. `file_generation` differs from that
 * of the previous call if a file has changed. Returns pixels that are valid until the next call, or null on an error.
 */
const image_buffer *frame_source_draw_frame(frame_source *source, const char *body, int file_generation,
                                            cJSON *metadata, error_info *error);
