/* A progress bar with the remaining time, on standard error if that is a terminal. */
#pragma once

typedef struct {
    double start_time, last_draw_time; /* Monotonic seconds; `last_draw_time` is 0 while no bar is drawn. */
    bool is_terminal;
} progress_bar;

progress_bar progress_bar_start(void);
/* `fraction` is from 0 to 1. */
void progress_bar_update(progress_bar *bar, double fraction, int completed_frame_count);
/* Erases the bar, and returns the seconds since progress_bar_start. */
double progress_bar_finish(progress_bar *bar);
