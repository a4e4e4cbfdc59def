/* A piecewise quadratic map, evaluated in closed form in both directions, so that no error accumulates over frames. */
#include "core/base/time_warp.h"

#include "core/base/binary_search.h"
#include "core/base/time_step.h"

typedef enum { CLOCK_OF_PLAYBACK, CLOCK_OF_SCENARIO } warp_clock;

/* Returns the last segment that starts at or before `time`, or the identity if there is none. */
static time_warp_segment find_segment(const time_warp *warp, warp_clock clock, double time) {
    const time_warp_segment *segments = warp->items;
    int started_count;
    FIND_PARTITION_POINT(started_count, i, warp->count,
                         (clock == CLOCK_OF_PLAYBACK ? segments[i].playback_start : segments[i].scenario_start) <=
                             time);
    return started_count > 0 ? segments[started_count - 1] : (time_warp_segment){.start_speed = 1};
}

static double compute_playback_time(const time_warp *warp, double scenario_time) {
    const time_warp_segment segment = find_segment(warp, CLOCK_OF_SCENARIO, scenario_time);
    const double elapsed = scenario_time - segment.scenario_start, start_speed = segment.start_speed;
    if (segment.acceleration == 0) return segment.playback_start + elapsed / start_speed;
    const double end_speed = sqrt(MAX(0.0, start_speed * start_speed + 2 * segment.acceleration * elapsed));
    return segment.playback_start + 2 * elapsed / (start_speed + end_speed);
}

static void append_segment(time_warp *warp, double scenario_start, double start_speed, double acceleration) {
    const double playback_start = compute_playback_time(warp, scenario_start);
    VEC_PUSH(*warp, (time_warp_segment){playback_start, scenario_start, start_speed, acceleration});
}

void time_warp_append_span(time_warp *warp, time_warp_span span) {
    const bool has_ramp = span.ramp > TIME_STEP_EPSILON;
    const double ramp = has_ramp ? span.ramp : 0;
    const double acceleration = has_ramp ? (1 - span.speed * span.speed) / (2 * ramp) : 0;
    if (has_ramp) append_segment(warp, span.from, 1, -acceleration);
    append_segment(warp, span.from + ramp, span.speed, 0);
    if (has_ramp) append_segment(warp, MAX(span.from + ramp, span.until - ramp), span.speed, acceleration);
    append_segment(warp, span.until, 1, 0);
}

double time_warp_compute_delay(const time_warp *warp, double playback_time) {
    const time_warp_segment segment = find_segment(warp, CLOCK_OF_PLAYBACK, playback_time);
    const double elapsed = playback_time - segment.playback_start;
    const double mean_speed = segment.start_speed + segment.acceleration * elapsed / 2;
    return (segment.playback_start - segment.scenario_start) + elapsed * (1 - mean_speed);
}

double time_warp_compute_step(const time_warp *warp, double playback_time, double dt) {
    constexpr double MAX_ROUNDING_ERROR = 1e-12; /* From a frame that ends where a span starts. */
    const double added_delay =
        time_warp_compute_delay(warp, playback_time + dt) - time_warp_compute_delay(warp, playback_time);
    return added_delay < MAX_ROUNDING_ERROR ? dt : MAX(0.0, dt - added_delay);
}

double time_warp_compute_due_time(const time_warp *warp, double scenario_time) {
    if (warp->count == 0) return scenario_time;
    return compute_playback_time(warp, scenario_time - TIME_STEP_EPSILON) + TIME_STEP_EPSILON;
}

int time_warp_compute_frame(const time_warp *warp, double scenario_time, double dt) {
    return time_step_compute_frame(time_warp_compute_due_time(warp, scenario_time), dt);
}
