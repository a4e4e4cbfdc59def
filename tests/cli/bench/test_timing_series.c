/* The order statistics of a timing series. */
#include "cli/bench/timing_series.h"
#include "tests/support/assertions.h"

TEST(statistics_use_the_minimum_time_of_each_frame) {
    timing_series series = {};
    for (int repeat = 0; repeat < 3; repeat++) {
        /* Frame n costs n in one repeat, and a tenth more and a hundred times more in the others. */
        for (int frame = 40; frame > 0; frame--)
            timing_series_add_sample(&series, frame, (float)frame * (float[]){1, 1.1F, 100}[(frame + repeat) % 3]);
        timing_series_end_repeat(&series);
    }
    const timing_summary summary = timing_series_summarize(&series);
    const double expected[STATISTIC_COUNT] = {40, 20.5, 38, 40, 0.82};
    for (timing_statistic statistic = 0; statistic < STATISTIC_COUNT; statistic++)
        assert_near(summary.statistics[statistic], expected[statistic], 1e-9);
    assert_near(summary.spread, 0.1, 1e-6);
    assert_int_equal(series.repeat_totals_ms.count, 3);
    assert_near(series.repeat_totals_ms.items[0] + series.repeat_totals_ms.items[1] + series.repeat_totals_ms.items[2],
                0.82 * 102.1, 1e-4);
    timing_series_free(&series);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_use_the_minimum_time_of_each_frame),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
