/* Per-frame minima over repeats, and their order statistics. The 95th percentile uses the nearest rank. */
#include "cli/bench/timing_series.h"

#include "core/math/scalar.h"

const char *const timing_statistic_names[STATISTIC_COUNT] = {"calls", "median_us", "p95_us", "max_us", "total_ms"};

void timing_series_add_sample(timing_series *series, int frame, float microseconds) {
    if (series->next_index == 0) VEC_PUSH(series->repeat_totals_ms, 0);
    if (series->next_index == series->timings.count)
        VEC_PUSH(series->timings, (frame_timing){frame, INFINITY, INFINITY});
    frame_timing *timing = &series->timings.items[series->next_index];
    series->next_index++;
    timing->second_min_us = MIN(timing->second_min_us, MAX(timing->min_us, microseconds));
    timing->min_us = MIN(timing->min_us, microseconds);
    series->repeat_totals_ms.items[series->repeat_totals_ms.count - 1] += microseconds / 1e3;
}

void timing_series_end_repeat(timing_series *series) {
    series->next_index = 0;
}

int timing_series_compare_floats(const void *first, const void *second) {
    return THREE_WAY_COMPARE(*(const float *)first, *(const float *)second);
}

timing_summary timing_series_summarize(const timing_series *series) {
    const int count = series->timings.count;
    timing_summary summary = {};
    if (count == 0) return summary;
    float *sorted = MEM_NEW(float, count);
    double total_us = 0;
    double excess_us = 0;
    for (int i = 0; i < count; i++) {
        const frame_timing *timing = &series->timings.items[i];
        sorted[i] = timing->min_us;
        total_us += timing->min_us;
        if (timing->frame > 0) summary.frame_total_us += timing->min_us;
        if (isfinite(timing->second_min_us)) excess_us += timing->second_min_us - timing->min_us;
    }
    mem_sort(sorted, count, sizeof *sorted, timing_series_compare_floats);
    summary.statistics[STATISTIC_CALLS] = count;
    summary.statistics[STATISTIC_MEDIAN] = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2.0;
    summary.statistics[STATISTIC_P95] = sorted[(95 * count + 99) / 100 - 1];
    summary.statistics[STATISTIC_MAX] = sorted[count - 1];
    summary.statistics[STATISTIC_TOTAL] = total_us / 1e3;
    summary.spread = total_us > 0 ? excess_us / total_us : 0;
    mem_free(sorted);
    return summary;
}

void timing_series_free(timing_series *series) {
    mem_free(series->timings.items);
    mem_free(series->repeat_totals_ms.items);
}
