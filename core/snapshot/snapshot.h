/* The simulation's state as JSON: the output of `inspect`, and a line of trace.jsonl. */
#pragma once

#include "core/sim/sim.h"

#include <cjson/cJSON.h>

constexpr int SNAPSHOT_VERSION = 1;

/* `include_grids` adds the map rows, the fog of every cell and every fragment. The caller deletes the result. */
cJSON *snapshot_create(const sim_state *sim, bool include_grids);

/* Selects the part of a snapshot that one path reads. */
typedef struct {
    const char *path;           /* "" selects everything. */
    int first_entry, end_entry; /* Index range that contains the selected doors, observers or objects. */
} snapshot_filter;

/* Looks up the ids in `path`, which must outlive the filter. */
snapshot_filter snapshot_make_filter(const loaded_scenario *scenario, const char *path);
/* Returns the value at `filter->path` as it reads back from printed JSON, or null if the current frame has none.
 * It builds only the section, hash or entry that the path names. The caller deletes it. */
cJSON *snapshot_read_value(const sim_state *sim, const snapshot_filter *filter);

/* Returns the result of snapshot_create as one line of JSON, without a newline. Free it with cJSON_free. */
[[nodiscard]] char *snapshot_print(const sim_state *sim, bool include_grids);
