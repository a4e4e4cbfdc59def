/* The set of files that a run writes, as its run.json records it. */
#pragma once

#include "render/renderer.h"

#include <cjson/cJSON.h>

constexpr int RUN_METADATA_VERSION = 1;

/* The frame files of a run, whether or not it has written them all. */
typedef struct {
    int frame_count, frame_stride;
    bool layers[LAYER_COUNT];
} run_extent;

bool run_extent_contains_file(const run_extent *extent, const char *name);

/* Adds `extent` to `settings`, the member of run.json. */
void run_extent_to_json(const run_extent *extent, cJSON *settings);
/* The result has no frames if `metadata` is not the run.json of a run. */
run_extent run_extent_from_json(const cJSON *metadata);
