/* The tolerances of image comparison. The scenario's `golden` section takes its fields from this list. */
#pragma once

constexpr int COMPARE_MAX_IGNORED_RECTS = 1000;

/* name, default, min, max, help. */
#define COMPARE_LIMITS(X, ...) \
    X(__VA_ARGS__, threshold, 3, 0, 255, "A pixel is an outlier if a channel differs by more than this many levels.") \
    X(__VA_ARGS__, max_outliers, 0.0001, 0, 1, "The maximum fraction of the compared pixels that are outliers.") \
    X(__VA_ARGS__, max_window_outliers, 8, 0, 256, "The maximum number of outliers in any 16 x 16 window.") \
    X(__VA_ARGS__, max_mean_shift, 0.5, 0, 255, "The maximum change of a channel's mean in any region, in levels.")
