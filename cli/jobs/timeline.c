/* Derives the frame count and the dt of each frame from flags, a trace or the wall clock. */
#include "cli/jobs/timeline.h"

#include "cli/options/option_parsers.h"
#include "cli/platform/system_info.h"
#include "core/base/time_step.h"
#include "core/json/field_reader.h"

#include <strings.h>

void timeline_free(frame_timeline *timeline) {
    mem_free(timeline->recorded_steps.items);
}

/* Sets a fixed dt if all recorded steps are equal, so that a replay has the same run.json as the original run. */
static void detect_fixed_dt(frame_timeline *timeline) {
    for (int i = 1; i < timeline->frame_count; i++)
        if (timeline->recorded_steps.items[i] != timeline->recorded_steps.items[0]) return;
    timeline->dt = timeline->recorded_steps.items[0];
}

static bool read_replay(frame_timeline *timeline, const parsed_arguments *args, const time_warp *warp, double end_time,
                        error_info *error) {
    time_step_list steps = {};
    const bool is_read = trace_read_time_steps(args->values[FLAG_REPLAY], &steps, error);
    timeline->recorded_steps = steps;
    timeline->dt = 0;
    if (!is_read) return false;
    if (timeline->frame_count > steps.count)
        return option_reject_value(args, FLAG_FRAMES, error, "at most the trace's %d frames", steps.count);
    if (args->values[FLAG_AT]) {
        const double due_time = time_warp_compute_due_time(warp, end_time);
        kahan_sum seconds = {};
        do {
            kahan_sum_add(&seconds, steps.items[timeline->frame_count]);
            timeline->frame_count++;
        } while (timeline->frame_count < steps.count && !time_step_is_due(seconds.total, due_time));
        if (!time_step_is_due(seconds.total, due_time))
            return option_reject_value(args, FLAG_AT, error, "a time within the trace's %g s",
                                       seconds.total - time_warp_compute_delay(warp, seconds.total));
    }
    if (timeline->frame_count == 0) timeline->frame_count = steps.count;
    detect_fixed_dt(timeline);
    return true;
}

bool timeline_parse_flags(frame_timeline *timeline, const parsed_arguments *args, const loaded_scenario *scenario,
                          error_info *error) {
    const char *dt_text = args->values[FLAG_DT], *end_time_text = args->values[FLAG_AT];
    *timeline = (frame_timeline){.dt = scenario->spec.dt, .is_real_time = dt_text && strcasecmp(dt_text, "real") == 0};
    if (!option_check_exclusive(args, FLAG_DT, FLAG_REPLAY, error) ||
        !option_check_exclusive(args, FLAG_AT, FLAG_FRAMES, error))
        return false;
    if (!option_parse_count(args, FLAG_FRAMES, MAX_FRAMES, &timeline->frame_count, error)) return false;
    const double end_time = end_time_text ? field_parse_fraction(end_time_text) : scenario->spec.duration;
    if (!(end_time >= 0)) return option_reject_value(args, FLAG_AT, error, "a time in seconds, such as 2.5");
    if (args->values[FLAG_REPLAY]) return read_replay(timeline, args, &scenario->slow_motion, end_time, error);
    if (timeline->is_real_time) {
        *timeline = (frame_timeline){.is_real_time = true,
                                     .frame_count = timeline->frame_count ? timeline->frame_count : MAX_FRAMES,
                                     .end_time = timeline->frame_count ? INFINITY : end_time};
        return true;
    }
    if (dt_text) timeline->dt = field_parse_fraction(dt_text);
    if (!(timeline->dt >= MIN_DT && timeline->dt <= MAX_DT))
        return option_reject_value(args, FLAG_DT, error, "real, or seconds from 1/1000 to 0.25, such as 1/60");
    if (timeline->frame_count == 0)
        timeline->frame_count = time_warp_compute_frame(&scenario->slow_motion, end_time, timeline->dt);
    if (timeline->frame_count <= MAX_FRAMES) return true;
    return error_set(error, ERROR_INPUT, "%s: %g s at a dt of %g is over the limit of 999,999 frames", scenario->name,
                     end_time, timeline->dt);
}

void timeline_seek_frame(const frame_timeline *timeline, sim_state *sim, int frame) {
    while (sim->frame < frame)
        sim_advance(sim, timeline->dt > 0 ? timeline->dt : timeline->recorded_steps.items[sim->frame]);
}

/* Appends the wall time since the previous call, rounded to microseconds, as the dt of the frame after `frame`. */
static void record_real_time_step(frame_timeline *timeline, int frame) {
    constexpr double MICROSECONDS_PER_SECOND = 1e6;
    const double now = system_info_get_monotonic_time();
    const double elapsed =
        round(MICROSECONDS_PER_SECOND * (now - timeline->frame_start_time)) / MICROSECONDS_PER_SECOND;
    VEC_PUSH(timeline->recorded_steps, frame == 0 ? TIME_STEP_MAX : CLAMP(elapsed, MIN_DT, MAX_DT));
    timeline->frame_start_time = now;
}

bool timeline_advance_frame(frame_timeline *timeline, sim_state *sim) {
    if (sim->frame == timeline->frame_count) return false;
    if (timeline->is_real_time) record_real_time_step(timeline, sim->frame);
    timeline_seek_frame(timeline, sim, sim->frame + 1);
    if (!timeline->is_real_time) return true;
    if (time_step_is_due(sim->seconds.total, timeline->end_time)) timeline->frame_count = sim->frame;
    if (sim->frame == timeline->frame_count) detect_fixed_dt(timeline);
    return true;
}

bool timeline_reproduces_trace(const frame_timeline *replay, const loaded_scenario *scenario, const char *path) {
    if (replay->frame_count != replay->recorded_steps.count) return false;
    FILE *trace = fopen(path, "r");
    if (!trace) return false;
    sim_state *sim = sim_create(scenario);
    bool matches = true;
    while (matches && sim->frame < replay->frame_count) {
        timeline_seek_frame(replay, sim, sim->frame + 1);
        matches = trace_match_line(trace, sim);
    }
    matches = matches && fgetc(trace) == EOF;
    sim_destroy(sim);
    fclose(trace);
    return matches;
}
