/* The classification of timing changes, on synthetic timings. */
#include "cli/bench/regression_check.h"
#include "tests/support/assertions.h"
#include "tests/support/rng.h"

/* Five repeats of 200 frames on a machine that is `machine_factor` times slower, and that stalls in one frame of four.
 */
static bench_run make_synthetic_run(rng_state *rng, double work, double machine_factor) {
    bench_run run = {};
    const int measured[] = {PROFILE_ZONE_FOG, SERIES_CALIBRATION + BENCH_PHASE_SIMULATION};
    for (int i = 0; i < COUNT_OF(measured); i++) {
        for (int repeat = 0; repeat < 5; repeat++) {
            for (int frame = 1; frame <= 200; frame++) {
                const double cost = i == 0 ? work * (5 + frame % 7) : 4;
                const double stall = rng_next_unit(rng) < 0.25 ? rng_next_unit(rng) : 0;
                timing_series_add_sample(&run.series[measured[i]], frame,
                                         (float)(cost * machine_factor * (1 + 0.03 * rng_next_unit(rng) + stall)));
            }
            timing_series_end_repeat(&run.series[measured[i]]);
        }
    }
    bench_run_summarize(&run);
    return run;
}

TEST(more_work_is_distinguished_from_a_slower_or_noisy_machine) {
    rng_state rng = {.seed = 8};
    const regression_check check = {.max_slowdown = 0.1};
    for (int iteration = 0; iteration < 50; iteration++) {
        const double machine_factor = 0.7 + 0.9 * rng_next_unit(&rng);
        bench_run runs[] = {make_synthetic_run(&rng, 1, 1), make_synthetic_run(&rng, 1, machine_factor),
                            make_synthetic_run(&rng, 1.3, machine_factor)};
        results_file_run baseline_run = {
            .calibration_us = {bench_run_get_calibration_us(&runs[0], BENCH_PHASE_SIMULATION)}};
        baseline_run.zones[PROFILE_ZONE_FOG].total_ms = runs[0].summaries[PROFILE_ZONE_FOG].statistics[STATISTIC_TOTAL];
        baseline_run.zones[PROFILE_ZONE_FOG].spread = runs[0].summaries[PROFILE_ZONE_FOG].spread;
        assert_int_equal(regression_check_compare_zone(&check, &baseline_run, &runs[1], PROFILE_ZONE_FOG).status,
                         TIMING_CHANGE_WITHIN_LIMIT);
        assert_int_equal(regression_check_compare_zone(&check, &baseline_run, &runs[2], PROFILE_ZONE_FOG).status,
                         TIMING_CHANGE_REGRESSION);
        assert_int_equal(regression_check_compare_zone(&(regression_check){.max_slowdown = 0.4}, &baseline_run,
                                                       &runs[2], PROFILE_ZONE_FOG)
                             .status,
                         TIMING_CHANGE_WITHIN_LIMIT);
        baseline_run.zones[PROFILE_ZONE_FOG].spread = 0.5;
        assert_int_equal(regression_check_compare_zone(&check, &baseline_run, &runs[2], PROFILE_ZONE_FOG).status,
                         TIMING_CHANGE_WITHIN_NOISE);
        for (int i = 0; i < COUNT_OF(runs); i++) bench_run_free(&runs[i]);
    }
}

/* Returns the status of the terrain pass against a baseline in which each pass took 10 ms, with no spread. */
static timing_change_status compare_terrain_pass(double terrain_ms, double others_ms) {
    results_file_run baseline_run = {.calibration_us = {4, 4}};
    bench_run run = {};
    run.summaries[SERIES_CALIBRATION + BENCH_PHASE_RENDER].statistics[STATISTIC_MEDIAN] = 4;
    for (profile_zone zone = PROFILE_ZONE_SETUP; zone < PROFILE_ZONE_COUNT; zone++) {
        if (zone == PROFILE_ZONE_REFLECTIONS) continue; /* The scene has no water. */
        baseline_run.zones[zone].total_ms = 10;
        run.summaries[zone].statistics[STATISTIC_TOTAL] = zone == PROFILE_ZONE_TERRAIN ? terrain_ms : others_ms;
    }
    return regression_check_compare_zone(&(regression_check){.max_slowdown = 0.1}, &baseline_run, &run,
                                         PROFILE_ZONE_TERRAIN)
        .status;
}

TEST(a_small_slowdown_of_every_pass_is_noise_but_a_large_one_is_not) {
    assert_int_equal(compare_terrain_pass(11.4, 10), TIMING_CHANGE_REGRESSION);
    assert_int_equal(compare_terrain_pass(11.4, 11), TIMING_CHANGE_WITHIN_NOISE);
    assert_int_equal(compare_terrain_pass(13, 13), TIMING_CHANGE_REGRESSION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_work_is_distinguished_from_a_slower_or_noisy_machine),
        cmocka_unit_test(a_small_slowdown_of_every_pass_is_noise_but_a_large_one_is_not),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
