/* A simulation that seeks in both directions, by resuming from checkpoints. */
#pragma once

#include "cli/jobs/timeline.h"

constexpr int SIM_HISTORY_MAX_CHECKPOINTS = 64;

/* A zeroed history is empty. */
typedef struct {
    sim_state *sim;                                      /* At the frame of the latest seek. */
    sim_state *checkpoints[SIM_HISTORY_MAX_CHECKPOINTS]; /* In frame order. */
    int checkpoint_count;
    double checkpoint_interval;   /* The CPU seconds of simulation between two checkpoints. */
    double time_since_checkpoint; /* The CPU seconds from the last checkpoint to `furthest_frame`. */
    int furthest_frame;
} sim_history;

/* Moves `history->sim` to `frame`. `scenario` and `timeline` must be the same in every call. Returns true if it
 * replaced the simulation, which invalidates a renderer's caches. */
bool sim_history_seek_frame(sim_history *history, const loaded_scenario *scenario, const frame_timeline *timeline,
                            int frame);
/* Leaves `history` empty. */
void sim_history_clear(sim_history *history);
