/* A zone_profiler that accumulates the time of each zone in a frame, without the time for which it was preempted. */
#pragma once

#include "cli/bench/worker_message.h"

#include <stdio.h>

typedef struct {
    zone_profiler profiler;
    FILE *sample_file;
    bool excludes_wait_time;
    double zone_start_time;                         /* Seconds, by the wall clock. */
    double last_sync_wall_time, last_sync_cpu_time; /* The two clocks, when both were last read. */
    double elapsed_seconds[PROFILE_ZONE_COUNT + 1];
    bool has_run[PROFILE_ZONE_COUNT + 1];
} zone_timer;

/* Set `include_wait_time` to time work that a GPU does. */
void zone_timer_start(zone_timer *timer, FILE *sample_file, bool include_wait_time);
/* Writes a sample for each zone that has run in `frame`. The next zone starts when it returns. */
void zone_timer_end_frame(zone_timer *timer, int frame);
/* Times the calibration loop, and writes a sample for `phase`. Call it between frames. */
void zone_timer_measure_calibration(zone_timer *timer, bench_phase phase, int frame);
