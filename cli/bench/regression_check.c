/* Compares zone totals with a baseline that is scaled by the calibration loop, allowing for a noise estimate. */
#include "cli/bench/regression_check.h"

#include <string.h>

static constexpr double DEFAULT_MAX_SLOWDOWN = 0.1;
/* A smaller excess is within the cost of reading the clock, and of the page faults of the first frame. */
static constexpr double MIN_EXCESS_PER_CALL_MS = 0.0001;
static constexpr double MIN_EXCESS_MS = 0.01;
/* A fraction of the time of all passes. A short pass is bound by memory bandwidth, which all processes share. */
static constexpr double MIN_PASS_EXCESS_FRACTION = 0.01;
static constexpr double CONTENTION_SCALE = 1.5;
static constexpr double MAX_CONTENTION = 0.15;
/* The noise that is added for each unit by which the machine factor differs from 1. */
static constexpr double MACHINE_NOISE_SCALE = 0.25;

bool regression_check_load_baseline(regression_check *check, const parsed_arguments *args, error_info *error) {
    *check = (regression_check){.baseline_path = args->values[FLAG_BASELINE], .max_slowdown = DEFAULT_MAX_SLOWDOWN};
    const char *text = args->values[FLAG_MAX_REGRESSION];
    if (text) {
        char *end;
        check->max_slowdown = strtod(text, &end) / 100;
        if (end == text || strcmp(end + strspn(end, " "), "%") != 0 || !isfinite(check->max_slowdown) ||
            check->max_slowdown < 0)
            return option_reject_value(args, FLAG_MAX_REGRESSION, error, "a percentage with its sign, such as 10%%");
        if (!check->baseline_path)
            return error_set(error, ERROR_INPUT, "--max-regression needs a --baseline to compare with");
    }
    return !check->baseline_path || results_file_read(&check->baseline, check->baseline_path, error);
}

void regression_check_free(regression_check *check) {
    results_file_free(&check->baseline);
}

const results_file_run *regression_check_find_baseline_run(const regression_check *check, const bench_run *run) {
    const results_file_run *baseline_run = results_file_find_run(&check->baseline, run->label);
    if (!baseline_run || baseline_run->frame_count != run->frame_count) return nullptr;
    const bool has_same_images = baseline_run->drawn_frame_count == run->drawn_frame_count &&
                                 baseline_run->width == run->size.width && baseline_run->height == run->size.height;
    return run->drawn_frame_count == 0 || has_same_images ? baseline_run : nullptr;
}

double regression_check_compute_machine_factor(const results_file_run *baseline_run, const bench_run *run,
                                               bench_phase phase) {
    return bench_run_get_calibration_us(run, phase) / baseline_run->calibration_us[phase];
}

/* Returns the smallest increase of the total of `zone` that can be a regression. */
static double compute_min_excess_ms(const bench_run *run, profile_zone zone) {
    if (zone == PROFILE_ZONE_WRITE) return INFINITY; /* This zone measures the file system. */
    if (bench_phase_from_zone(zone) == BENCH_PHASE_SIMULATION)
        return MIN_EXCESS_MS + MIN_EXCESS_PER_CALL_MS * run->summaries[zone].statistics[STATISTIC_CALLS];
    double render_ms = 0;
    for (profile_zone pass = PROFILE_ZONE_SETUP; pass < PROFILE_ZONE_COUNT; pass++)
        render_ms += run->summaries[pass].statistics[STATISTIC_TOTAL];
    return MIN_PASS_EXCESS_FRACTION * render_ms;
}

/* Contention for caches and memory slows all passes, but not the calibration loop. The median slowdown of the passes
 * estimates it, and MAX_CONTENTION prevents it from hiding a renderer that is slower in every pass. */
static double estimate_contention(const results_file_run *baseline_run, const bench_run *run) {
    const double factor = regression_check_compute_machine_factor(baseline_run, run, BENCH_PHASE_RENDER);
    float slowdowns[PROFILE_ZONE_COUNT];
    int count = 0;
    for (profile_zone zone = PROFILE_ZONE_SETUP; zone < PROFILE_ZONE_WRITE; zone++) {
        if (baseline_run->zones[zone].total_ms <= 0) continue;
        const double expected_ms = baseline_run->zones[zone].total_ms * factor;
        slowdowns[count] = (float)(run->summaries[zone].statistics[STATISTIC_TOTAL] / expected_ms - 1);
        count++;
    }
    mem_sort(slowdowns, count, sizeof *slowdowns, timing_series_compare_floats);
    return count > 0 ? CLAMP(CONTENTION_SCALE * slowdowns[(count - 1) / 2], 0, MAX_CONTENTION) : 0;
}

bool regression_check_is_zone_summed(const results_file_run *baseline_run, profile_zone zone) {
    return baseline_run->has_other_renderer && zone >= PROFILE_ZONE_SETUP && zone < PROFILE_ZONE_ENCODE;
}

typedef struct {
    double baseline_ms, actual_ms;
    double spread; /* That of the baseline plus that of the run. */
} zone_totals;

static zone_totals compute_totals(const results_file_run *baseline_run, const bench_run *run, profile_zone zone) {
    if (!regression_check_is_zone_summed(baseline_run, zone))
        return (zone_totals){baseline_run->zones[zone].total_ms, run->summaries[zone].statistics[STATISTIC_TOTAL],
                             baseline_run->zones[zone].spread + run->summaries[zone].spread};
    zone_totals totals = {};
    double baseline_spread_ms = 0, actual_spread_ms = 0;
    for (profile_zone pass = PROFILE_ZONE_SETUP; pass < PROFILE_ZONE_ENCODE; pass++) {
        const double baseline_ms = baseline_run->zones[pass].total_ms;
        const double actual_ms = run->summaries[pass].statistics[STATISTIC_TOTAL];
        totals.baseline_ms += baseline_ms;
        totals.actual_ms += actual_ms;
        baseline_spread_ms += baseline_ms * baseline_run->zones[pass].spread;
        actual_spread_ms += actual_ms * run->summaries[pass].spread;
    }
    if (totals.baseline_ms > 0) totals.spread += baseline_spread_ms / totals.baseline_ms;
    if (totals.actual_ms > 0) totals.spread += actual_spread_ms / totals.actual_ms;
    return totals;
}

timing_change regression_check_compare_zone(const regression_check *check, const results_file_run *baseline_run,
                                            const bench_run *run, profile_zone zone) {
    const zone_totals totals = compute_totals(baseline_run, run, zone);
    const double factor = regression_check_compute_machine_factor(baseline_run, run, bench_phase_from_zone(zone));
    timing_change change = {.actual_ms = totals.actual_ms, .expected_ms = totals.baseline_ms * factor};
    const double excess_ms = change.actual_ms - change.expected_ms;
    change.slowdown = change.expected_ms > 0 ? excess_ms / change.expected_ms : INFINITY;
    /* Workloads scale differently, so the uncertainty of `factor` grows with its distance from 1. */
    change.noise = totals.spread + (MAX(factor, 1 / factor) - 1) * MACHINE_NOISE_SCALE;
    if (bench_phase_from_zone(zone) == BENCH_PHASE_RENDER) change.noise += estimate_contention(baseline_run, run);
    if (change.slowdown > check->max_slowdown && excess_ms > compute_min_excess_ms(run, zone))
        change.status = change.slowdown > change.noise ? TIMING_CHANGE_REGRESSION : TIMING_CHANGE_WITHIN_NOISE;
    return change;
}

bool regression_check_exceeds_limit(const regression_check *check, const bench_run *run, bench_phase phase) {
    const results_file_run *baseline_run = regression_check_find_baseline_run(check, run);
    for (profile_zone zone = 0; baseline_run && zone < PROFILE_ZONE_COUNT; zone++)
        if (bench_phase_from_zone(zone) == phase && bench_run_has_zone(run, zone) &&
            regression_check_compare_zone(check, baseline_run, run, zone).status != TIMING_CHANGE_WITHIN_LIMIT)
            return true;
    return false;
}
