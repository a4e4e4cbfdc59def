/* Goldens, reports and benchmark baselines from another renderer. The files in tests/fixtures/renderer-1 were written
 * for ROOM_SCENARIO by renderer version 1, which recorded no version. */
#include "cli/bench/regression_check.h"
#include "render/renderer.h"
#include "tests/support/room_fixture.h"

#define FIXTURE_DIRECTORY "tests/fixtures/renderer-1"
#define BENCH_ROOM "fogsim bench scenarios/room.json --frames 2 --repeat 1 --jobs 1 "

static void copy_old_goldens(void) {
    run_checked("mkdir -p golden && cp -R \"$PROJECT\"/" FIXTURE_DIRECTORY "/room golden");
}

static void assert_recorded_version(int expected_version) {
    assert_string_equal(run_checked("grep -c '\"renderer_version\":.%d,' " ROOM_MANIFEST, expected_version), "2\n");
}

TEST(a_golden_from_an_older_renderer_is_named_and_drawing_only_upgrades_it) {
    copy_old_goldens();
    const char *output =
        assert_output_contains("fogsim test", 1, "the golden comes from an older renderer (version 1; ");
    assert_contains(output, "To accept: fogsim approve scenarios/room.json --drawing-only\n");
    run_checked("fogsim approve scenarios/room.json --drawing-only && fogsim test");
    assert_recorded_version(RENDERER_VERSION);
    output = assert_output_contains("fogsim test --set hero.color=#ff0000", 1, "only the drawing changed");
    assert_true(!strstr(output, "renderer") && !strstr(output, "--drawing-only"));
}

TEST(drawing_only_is_not_suggested_if_the_simulation_changed_too) {
    copy_old_goldens();
    assert_null(strstr(assert_output_contains("fogsim test --set fog.radius=2", 1, "To accept"), "--drawing-only"));
    write_json("scenarios/new.json", ROOM_SCENARIO(""));
    assert_output_contains("fogsim test --report report", 1, "scenarios/room.json --drawing-only\n");
    run_checked("grep -q 'fogsim approve --from report' report/index.html");
}

TEST(a_passing_golden_needs_no_renderer_version) {
    run_checked("fogsim approve && sed -i /renderer_version/d " ROOM_MANIFEST);
    assert_null(strstr(assert_output_contains("fogsim test", 0, "1 scenario passed"), "renderer"));
    assert_output_contains("fogsim approve", 0, "Nothing to approve");
}

TEST(a_golden_from_a_newer_renderer_is_named) {
    run_checked("fogsim approve && sed -i 's/\"renderer_version\":.*/\"renderer_version\": 999,/' " ROOM_MANIFEST);
    const char *output =
        assert_output_contains("fogsim test --set hero.color=#ff0000", 1, "a newer renderer (version 999; ");
    assert_null(strstr(output, "--drawing-only"));
}

TEST(approve_records_the_renderer_version_of_a_report) {
    copy_old_goldens();
    assert_output_contains("fogsim test --report report", 1, "an older renderer");
    run_checked("grep -q 'fogsim approve --drawing-only --from report' report/index.html");
    run_checked(WITHOUT_GL "fogsim approve --drawing-only --from report");
    assert_recorded_version(RENDERER_VERSION);
    copy_old_goldens();
    run_checked("sed -i /renderer_version/d report/report.json && fogsim approve --drawing-only --from report");
    assert_recorded_version(1);
}

/* Returns the change of `shading` in a run that spends `ratio` times the time of the old passes in that one zone. */
static timing_change compare_with_old_baseline(double ratio) {
    regression_check check = {.max_slowdown = 0.1};
    assert_true(results_file_read(&check.baseline, FIXTURE_DIRECTORY "/bench.json", &(error_info){}));
    const results_file_run *baseline_run = results_file_find_run(&check.baseline, "room");
    bench_run run = {};
    run.summaries[SERIES_CALIBRATION + BENCH_PHASE_RENDER].statistics[STATISTIC_MEDIAN] =
        baseline_run->calibration_us[BENCH_PHASE_RENDER];
    constexpr double OLD_PASSES_MS = 2.26; /* The sum of `total_ms` from setup to hud in the file. */
    run.summaries[PROFILE_ZONE_SHADING].statistics[STATISTIC_TOTAL] = ratio * OLD_PASSES_MS;
    const timing_change change = regression_check_compare_zone(&check, baseline_run, &run, PROFILE_ZONE_SHADING);
    assert_near(change.slowdown, ratio - 1, 0.01);
    regression_check_free(&check);
    return change;
}

TEST(time_that_moves_between_passes_is_no_regression_from_an_old_baseline) {
    assert_int_equal(compare_with_old_baseline(0.5).status, TIMING_CHANGE_WITHIN_LIMIT);
    assert_int_equal(compare_with_old_baseline(1.05).status, TIMING_CHANGE_WITHIN_LIMIT);
    assert_int_equal(compare_with_old_baseline(1.3).status, TIMING_CHANGE_REGRESSION);
}

/* Writes old.json: the results in new.json as renderer version 1 has them, with every total set to `total_ms`. */
static void write_old_baseline(const char *total_ms) {
    run_checked(
        "sed '/renderer_version/d; /\"shading\"/,/}/d; s/\"total_ms\":.*/\"total_ms\": %s,/' new.json >old.json",
        total_ms);
}

TEST(bench_compares_the_sum_of_the_passes_with_an_old_baseline) {
    run_checked(BENCH_ROOM "--json new.json && grep -q '\"renderer_version\":.%d,' new.json", RENDERER_VERSION);
    write_old_baseline("1e9");
    assert_output_contains(BENCH_ROOM "--baseline old.json", 0, "the passes from setup to hud are compared as one sum");
    write_old_baseline("1e-9");
    const char *output =
        assert_output_contains(BENCH_ROOM "--baseline old.json", 1, "FAIL room: the sum of the passes takes");
    assert_null(strstr(output, "room: shading takes"));
    run_checked("sed -i 's/\"total_ms\":.*/\"total_ms\": 1e9,/' new.json");
    assert_null(strstr(run_checked(BENCH_ROOM "--baseline new.json"), "one sum"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        room_test(a_golden_from_an_older_renderer_is_named_and_drawing_only_upgrades_it),
        room_test(drawing_only_is_not_suggested_if_the_simulation_changed_too),
        room_test(a_passing_golden_needs_no_renderer_version),
        room_test(a_golden_from_a_newer_renderer_is_named),
        room_test(approve_records_the_renderer_version_of_a_report),
        cmocka_unit_test(time_that_moves_between_passes_is_no_regression_from_an_old_baseline),
        room_test(bench_compares_the_sum_of_the_passes_with_an_old_baseline),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
