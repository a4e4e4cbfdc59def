/* The frame count of a run and the dt of each frame: fixed, measured in real time, or replayed from a trace. */
#pragma once

#include "cli/options/command_line.h"
#include "cli/serialize/trace.h"

typedef struct {
    double dt;                     /* 0 if it varies. */
    time_step_list recorded_steps; /* If `dt` is 0: the dt of each frame, from frame 1. */
    bool is_real_time;
    int frame_count; /* In real time this is only an upper bound, until the last frame is known. */
    double end_time; /* In real time: the last frame is the first at or after this. */
    double frame_start_time;
} frame_timeline;

/* Reads --dt, --replay, --frames and --at. Free `timeline` whether this succeeds or not. */
bool timeline_parse_flags(frame_timeline *timeline, const parsed_arguments *args, const loaded_scenario *scenario,
                          error_info *error);
void timeline_free(frame_timeline *timeline);

/* Advances `sim` by one frame. In real time, its dt is the wall time since the previous call. Returns false if `sim` is
 * already at the last frame. */
bool timeline_advance_frame(frame_timeline *timeline, sim_state *sim);
/* Advances `sim` to `frame`. The dt of every frame up to it must be known. */
void timeline_seek_frame(const frame_timeline *timeline, sim_state *sim, int frame);
/* Returns true if simulating `scenario` over `replay` gives exactly the bytes of the trace at `path`. */
bool timeline_reproduces_trace(const frame_timeline *replay, const loaded_scenario *scenario, const char *path);
