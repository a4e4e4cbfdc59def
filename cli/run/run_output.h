/* The outputs of `fogsim run`: checks them, and takes over the output directory from its earlier run. A run replaces
 * or removes only the frames that the earlier run wrote, and shares the directory only with shards or ranges of an
 * identical run. */
#pragma once

#include "cli/run/run_lock.h"
#include "cli/run/run_plan.h"

typedef enum {
    RUN_MODE_EXCLUSIVE, /* Replaces any earlier run. */
    RUN_MODE_RANGE,     /* Adds to an identical run, and replaces any other that has ended. */
    RUN_MODE_SHARD,     /* Adds to an identical run, and rejects any other. */
} run_mode;

typedef struct {
    const run_plan *plan;
    run_mode mode;
    bool preserves_trace; /* The directory's trace is the --replay input, and this run reproduces it exactly. */
    run_lock lock;
} run_output;

/* Initializes `output`, and rejects a run that may not write one of its files. It changes no file. */
bool run_output_check_paths(run_output *output, const run_plan *plan, const parsed_arguments *args, error_info *error);
/* Locks the directory, repeats the checks, removes any earlier run that this one replaces, and writes `metadata` as
 * run.json. Call it after the workers have been forked, so that they do not inherit the lock. */
bool run_output_begin(run_output *output, cJSON *metadata, error_info *error);
/* Writes one layer of one frame. A worker process may call it. */
bool run_output_write_frame(const run_output *output, int frame, render_layer layer, const image_buffer *pixels,
                            error_info *error);
/* Unlocks the directory. The last process to end writes `metadata` with the frames of all of them. Call it after every
 * successful run_output_begin, even if `error` is set. */
void run_output_end(const run_output *output, cJSON *metadata, error_info *error);
