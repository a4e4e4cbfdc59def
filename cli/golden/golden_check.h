/* Draws one frame, and compares it with its golden. */
#pragma once

#include "cli/golden/test_run.h"
#include "render/renderer.h"

typedef struct {
    const scenario_spec *spec;
    const frame_data *frame;
    const char *golden_path;
    bool has_state_failure; /* The check fails even if the image passes. */
    image_check_mode mode;
    blob_store store; /* Receives the images of a failure, as `mode` selects. */
} golden_check_request;

/* `result` must be zeroed. */
bool golden_check_run(frame_renderer *renderer, const golden_check_request *request, check_result *result,
                      error_info *error);
