/* The files in an output directory, and the subset that its earlier run wrote. */
#pragma once

#include "cli/run/run_journal.h"

#define RUN_METADATA_FILE_NAME "run.json"
#define RUN_WRITTEN_KEY "written"

typedef struct {
    int frame;
    render_layer layer;
} frame_file;

typedef struct {
    cJSON *metadata;             /* The directory's run.json; null if it has none. */
    VEC(frame_file) frame_files; /* Every file that is named like a frame. */
    frame_set written;           /* The subset that the run of `metadata` wrote. */
} run_inventory;

/* The caller holds the mutex of `lock`, and frees `inventory` whether this succeeds or not. */
bool run_inventory_read(run_inventory *inventory, const char *directory, const run_lock *lock, error_info *error);
void run_inventory_free(run_inventory *inventory);
