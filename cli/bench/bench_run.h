/* A benchmark run: one scenario with one value from each sweep, and its timing series. */
#pragma once

#include "cli/bench/timing_series.h"
#include "cli/bench/worker_message.h"
#include "cli/options/command_line.h"
#include "core/scenario/scenario.h"

typedef struct {
    const char *name, *path;
    const char *variant;     /* The name of its variant, or null. */
    const char *label;       /* The name and the swept values. */
    argument_list overrides; /* PATH=VALUE strings from --set, followed by `sweep_count` from --sweep. */
    int sweep_count;
    int frame_count, drawn_frame_count; /* `drawn_frame_count` is 0 with --no-render. */
    image_size size;
    uint64_t fingerprint;

    timing_series series[SERIES_COUNT];
    timing_summary summaries[SERIES_COUNT]; /* As of the latest bench_run_summarize. */
    VEC(double) repeat_fps;
    double fps, peak_rss_mb;
} bench_run;

typedef VEC(bench_run) bench_run_list;

extern const char *const profile_zone_names[PROFILE_ZONE_COUNT];
extern const char *const bench_phase_names[BENCH_PHASE_THROUGHPUT];

void bench_run_summarize(bench_run *run);
/* Returns the microseconds that `zone` adds to an average drawn frame. */
double bench_run_compute_zone_us(const bench_run *run, profile_zone zone);
/* Returns the sum of bench_run_compute_zone_us over all zones. */
double bench_run_compute_frame_us(const bench_run *run);
void bench_run_free(bench_run *run);

static inline bool bench_run_has_zone(const bench_run *run, profile_zone zone) {
    return run->series[zone].timings.count > 0;
}

static inline double bench_run_get_calibration_us(const bench_run *run, bench_phase phase) {
    return run->summaries[SERIES_CALIBRATION + phase].statistics[STATISTIC_MEDIAN];
}

/* Joins `name` and `values`. It sorts `values`, so the label does not depend on the order of the sweeps. */
const char *bench_run_format_label(mem_arena *arena, const char *name, const char **values, int value_count);
