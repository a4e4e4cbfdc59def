/* Detects the zones that are slower than in the --baseline file, after correcting for the speed of the machine. */
#pragma once

#include "cli/bench/results_file.h"

typedef struct {
    const char *baseline_path; /* Null without --baseline. */
    results_file baseline;
    double max_slowdown; /* A fraction: 0.1 allows 10% more time. */
} regression_check;

typedef enum { TIMING_CHANGE_WITHIN_LIMIT, TIMING_CHANGE_WITHIN_NOISE, TIMING_CHANGE_REGRESSION } timing_change_status;

typedef struct {
    timing_change_status status;
    double actual_ms;       /* The total of this run. */
    double expected_ms;     /* The baseline's total, at this machine's speed. */
    double slowdown, noise; /* Fractions of `expected_ms`. */
} timing_change;

/* Free `check` whether this succeeds or not. */
bool regression_check_load_baseline(regression_check *check, const parsed_arguments *args, error_info *error);
void regression_check_free(regression_check *check);

/* Returns the baseline's run with the label, frame counts and size of `run`, or null. */
const results_file_run *regression_check_find_baseline_run(const regression_check *check, const bench_run *run);
/* Returns the ratio of the calibration times: 1.25 if this machine takes 25% longer than the baseline's. */
double regression_check_compute_machine_factor(const results_file_run *baseline_run, const bench_run *run,
                                               bench_phase phase);
/* Returns true if `zone` is a pass of the renderer and `baseline_run` is from another renderer. */
bool regression_check_is_zone_summed(const results_file_run *baseline_run, profile_zone zone);
/* For a summed zone, it compares the sum of all such zones. */
timing_change regression_check_compare_zone(const regression_check *check, const results_file_run *baseline_run,
                                            const bench_run *run, profile_zone zone);
/* Returns true if a zone of `phase` exceeds the limit. More repeats may show that to be noise. */
bool regression_check_exceeds_limit(const regression_check *check, const bench_run *run, bench_phase phase);
