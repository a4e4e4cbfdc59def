/* Draws and compares the goldens of one scenario, while its simulation continues. */
#pragma once

#include "cli/golden/test_run.h"
#include "core/sim/sim.h"

typedef struct image_queue image_queue;

/* Starts the workers for `scenario`, which is that of the entry at `index`. Returns null on failure, or if the run
 * draws no image of the entry. The other functions do nothing with a null `queue`. */
image_queue *image_queue_create(test_run *run, int index, const loaded_scenario *scenario, error_info *error);
/* Submits the current frame of `sim`, a golden whose state has the result `state_result`. */
void image_queue_submit_frame(image_queue *queue, const sim_state *sim, const check_result *state_result,
                              error_info *error);
/* Waits for the images, merges their results into the checks that the group still has, and frees `queue`. */
void image_queue_finish(image_queue *queue, error_info *error);
