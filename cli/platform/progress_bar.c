/* Draws the progress bar, with the remaining time extrapolated linearly. */
#include "cli/platform/progress_bar.h"

#include "cli/platform/system_info.h"
#include "core/math/scalar.h"

#include <stdio.h>
#include <unistd.h>

static constexpr int BAR_WIDTH = 30;
static constexpr double REFRESH_SECONDS = 0.1;
static constexpr int SECONDS_PER_MINUTE = 60;

progress_bar progress_bar_start(void) {
    return (progress_bar){.start_time = system_info_get_monotonic_time(), .is_terminal = isatty(STDERR_FILENO)};
}

void progress_bar_update(progress_bar *bar, double fraction, int completed_frame_count) {
    const double now = system_info_get_monotonic_time();
    if (!bar->is_terminal || fraction <= 0 || now - bar->last_draw_time < REFRESH_SECONDS) return;
    bar->last_draw_time = now;
    fraction = MIN(fraction, 1.0);
    const long remaining_seconds = lround((now - bar->start_time) * (1 - fraction) / fraction);
    char cells[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) cells[i] = i < fraction * BAR_WIDTH ? '#' : '-';
    fprintf(stderr, "\r[%s] %3.0f%%  %d drawn  ETA %ld:%02ld\033[K", cells, 100 * fraction, completed_frame_count,
            remaining_seconds / SECONDS_PER_MINUTE, remaining_seconds % SECONDS_PER_MINUTE);
}

double progress_bar_finish(progress_bar *bar) {
    if (bar->last_draw_time > 0) fputs("\r\033[K", stderr);
    bar->last_draw_time = 0;
    return system_info_get_monotonic_time() - bar->start_time;
}
