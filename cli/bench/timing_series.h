/* The time of one zone in each frame. A frame does the same work in every repeat and noise only adds time, so the
 * series stores the minimum for each frame. */
#pragma once

#include "core/base/memory.h"

typedef struct {
    int frame;                   /* Frame 0 is the scenario load. */
    float min_us, second_min_us; /* `second_min_us` is infinite until the second repeat. */
} frame_timing;

typedef struct {
    VEC(frame_timing) timings;
    VEC(double) repeat_totals_ms; /* Each repeat's own total. */
    int next_index;               /* The number of samples in the current repeat. */
} timing_series;

typedef enum {
    STATISTIC_CALLS,
    STATISTIC_MEDIAN,
    STATISTIC_P95,
    STATISTIC_MAX,
    STATISTIC_TOTAL,
    STATISTIC_COUNT
} timing_statistic;
extern const char *const timing_statistic_names[STATISTIC_COUNT];

typedef struct {
    double statistics[STATISTIC_COUNT];
    double spread;         /* The sum of `second_min_us` over the sum of `min_us`, minus 1. */
    double frame_total_us; /* The total without frame 0. */
} timing_summary;

/* Each repeat adds the same frames in the same order, and then ends. */
void timing_series_add_sample(timing_series *series, int frame, float microseconds);
void timing_series_end_repeat(timing_series *series);
/* Returns zeros if `series` has no sample. */
timing_summary timing_series_summarize(const timing_series *series);
void timing_series_free(timing_series *series);

/* A qsort comparator for floats. */
int timing_series_compare_floats(const void *first, const void *second);
