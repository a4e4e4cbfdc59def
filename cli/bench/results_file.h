/* The JSON results file that `bench --json` writes and --baseline reads. */
#pragma once

#include "cli/bench/bench_plan.h"
#include "core/json/document.h"

bool results_file_write(const bench_plan *plan, const char *path, error_info *error);

typedef struct {
    const char *label; /* It is the first member, for string_compare_indirect. */
    const char *name;  /* That of the scenario or its variant. */
    const cJSON *overrides;
    double frame_count, drawn_frame_count, width, height;
    bool has_other_renderer; /* The file has another RENDERER_VERSION, whose passes divide the work differently. */
    double calibration_us[BENCH_PHASE_THROUGHPUT];
    struct {
        double total_ms, spread; /* Both are 0 if the zone never ran. */
    } zones[PROFILE_ZONE_COUNT];
} results_file_run;

typedef struct {
    json_document document;
    const char *cpu_model, *mesa_version;
    VEC(results_file_run) runs; /* Sorted by label. */
    mem_arena arena;
} results_file;

/* Free `file` whether this succeeds or not. */
bool results_file_read(results_file *file, const char *path, error_info *error);
/* Returns null if no run has `label`. */
const results_file_run *results_file_find_run(const results_file *file, const char *label);
void results_file_free(results_file *file);
