/* The parent process simulates each frame and writes the trace; workers draw the selected frames. */
#include "cli/run/run_executor.h"

#include "cli/base/rate_format.h"
#include "cli/output/atomic_file.h"
#include "cli/platform/interrupt.h"
#include "cli/platform/progress_bar.h"
#include "cli/platform/system_info.h"
#include "cli/run/run_metadata.h"
#include "cli/run/run_output.h"
#include "cli/run/sequence_writer.h"

#include <stdio.h>

typedef struct {
    const parsed_arguments *args;
    run_plan plan;
    run_output output;
    sequence_writer sequence;
    render_pool *pool;
    sim_state *sim, *versus_sim; /* `versus_sim` is null without --versus. */
    progress_bar bar;
    int drawn_count;
    int selected_count; /* Includes selected frames that no output needs. */
    double progress;    /* The fraction of the run at the latest selected frame. */
} run_state;

static void draw_frame(void *context, frame_renderer *renderer, const render_job *job, void *, error_info *error) {
    run_state *run = context;
    run_plan *plan = &run->plan;
    frame_queue *sequence_queue = run->sequence.queue;
    const int frame = job->frame_number;
    for (render_layer layer = 0; layer < LAYER_COUNT; layer++) {
        const bool is_written = plan->extent.layers[layer];
        const bool is_in_sequence =
            layer == LAYER_COLOR && sequence_queue && frame_queue_is_pending(sequence_queue, frame);
        /* With --dt real, dt is the render time, so a frame is drawn even if it is not written. */
        const bool is_timed = layer == LAYER_COLOR && plan->timeline.is_real_time && !run_plan_has_layers(plan);
        if (!is_written && !is_in_sequence && !is_timed) continue;
        const image_buffer *image = run_plan_draw_layer(plan, renderer, job->frames, layer, error);
        if (!image) return;
        if (is_in_sequence) frame_queue_fill_slot(sequence_queue, frame, image);
        if (is_written && !run_output_write_frame(&run->output, frame, layer, image, error)) return;
    }
}

static void handle_frame_complete(void *context, int, const void *) {
    run_state *run = context;
    run->drawn_count++;
    progress_bar_update(&run->bar, run->progress, run->drawn_count);
}

static void submit_frame(run_state *run, int frame, double seconds, double duration, error_info *error) {
    frame_timeline *timeline = &run->plan.timeline;
    /* In real time the number of frames may not be known beforehand. */
    const bool uses_time_progress = timeline->is_real_time && !run->args->values[FLAG_RANGE];
    run->selected_count++;
    run->progress = MAX(uses_time_progress ? seconds / timeline->end_time : 0,
                        (double)run->selected_count / run_plan_count_frames(&run->plan));
    const bool is_in_sequence = sequence_writer_request_frame(&run->sequence, frame, seconds, duration, run->progress);
    if (is_in_sequence || timeline->is_real_time || run_plan_has_layers(&run->plan))
        render_pool_submit_frame(run->pool, (const sim_state *[]){run->sim, run->versus_sim}, 0, error);
    const double wait_start_time = system_info_get_monotonic_time();
    sequence_writer_collect_frames(&run->sequence, run->pool, error);
    /* Encoder time is excluded from dt, because a longer dt would give the encoder more frames to repeat. */
    timeline->frame_start_time += system_info_get_monotonic_time() - wait_start_time;
}

/* Simulates every frame, writes it to `trace` unless that is null, and submits the selected frames. */
static void simulate_frames(run_state *run, const atomic_file *trace, error_info *error) {
    sim_state *sim = run->sim;
    double previous_time = 0; /* The playback time of the last frame that --every selects. */
    while (interrupt_check_pending(error) && error_is_none(error) && timeline_advance_frame(&run->plan.timeline, sim)) {
        const double now = sim_get_playback_time(sim);
        if (run->versus_sim) timeline_seek_frame(&run->plan.timeline, run->versus_sim, sim->frame);
        if (trace) trace_write_line(trace->stream, sim, false);
        if (trace && !atomic_file_check_stream(trace, error)) break;
        if (run_plan_includes_frame(&run->plan, sim->frame))
            submit_frame(run, sim->frame, sim->seconds.total, now - previous_time, error);
        if (sim->frame % run->plan.extent.frame_stride == 0) previous_time = now;
    }
}

static bool begin_output(run_state *run, const gl_driver_info *driver_info, error_info *error) {
    cJSON *metadata = run_metadata_create(&run->plan, run->args, driver_info);
    const bool has_begun = run_output_begin(&run->output, metadata, error);
    cJSON_Delete(metadata);
    return has_begun;
}

/* The metadata is rebuilt, because a real-time run knows its frames only at the end. */
static void end_output(const run_state *run, const gl_driver_info *driver_info, error_info *error) {
    /* A worker that was killed may have left a temporary file. */
    if (!error_is_none(error)) atomic_file_remove_stale_temps(run->plan.output_path.text, error);
    cJSON *metadata = run_metadata_create(&run->plan, run->args, driver_info);
    run_output_end(&run->output, metadata, error);
    cJSON_Delete(metadata);
}

static void run_into_directory(run_state *run, error_info *error) {
    gl_driver_info driver_info = {};
    const bool has_begun =
        render_pool_wait_until_idle(run->pool, &driver_info, error) && begin_output(run, &driver_info, error);
    atomic_file trace;
    const bool writes_trace =
        has_begun && !run->output.preserves_trace &&
        atomic_file_open(&trace, path_join(run->plan.output_path.text, TRACE_FILE_NAME).text, error);
    if (error_is_none(error)) simulate_frames(run, writes_trace ? &trace : nullptr, error);
    render_pool_finish(run->pool, error);
    if (writes_trace) atomic_file_close(&trace, error);
    if (has_begun) end_output(run, &driver_info, error);
}

static void print_summary(const run_state *run, double seconds) {
    const run_plan *plan = &run->plan;
    const string_buffer frames = string_buffer_format_count(run->drawn_count, "frame");
    if (plan->is_single_frame) {
        printf("Wrote frame %d to %s in %.2f s\n", plan->timeline.frame_count, plan->output_path.text, seconds);
    } else if (run_plan_has_layers(plan)) {
        printf("Wrote %s of %dx%d to %s in %.1f s (%s frames per second)\n", frames.text, plan->size.width,
               plan->size.height, plan->output_path.text, seconds,
               rate_format_rounded(run->drawn_count / seconds).text);
    } else {
        printf("Drew %s of %dx%d and wrote the trace to %s in %.1f s\n", frames.text, plan->size.width,
               plan->size.height, plan->output_path.text, seconds);
    }
    const video_encoder *video = &run->sequence.video;
    if (plan->video_path)
        printf("Video: %s (%.2f s at %.4g frames per second)\n", plan->video_path,
               (double)video->frame_count / video->frame_rate, video->frame_rate);
    if (plan->sheet_path)
        printf("Sheet: %s (%s)\n", plan->sheet_path,
               string_buffer_format_count(run->sequence.sheet.cells.count, "frame").text);
}

static void execute_run(run_state *run, error_info *error) {
    const run_plan *plan = &run->plan;
    run->bar = progress_bar_start();
    /* In real time each frame must end before the next one's dt is known. */
    const int worker_count =
        plan->timeline.is_real_time ? 1 : CLAMP(run_plan_count_frames(plan), 1, plan->options.job_count);
    const loaded_scenario *versus_scenario = plan->split_screen.scenario;
    const render_task task = {draw_frame, handle_frame_complete, run, .simulation_count = versus_scenario ? 2 : 1};
    if (sequence_writer_open(&run->sequence, plan, worker_count, error))
        run->pool = render_pool_start(&task, plan->options, worker_count, error);
    /* The simulations are created after the fork, so that no worker keeps a copy of their memory. */
    if (run->pool) run->sim = sim_create(plan->scenario);
    if (run->pool && versus_scenario) run->versus_sim = sim_create(versus_scenario);
    if (run->pool && plan->is_single_frame) {
        simulate_frames(run, nullptr, error);
        render_pool_finish(run->pool, error);
    } else if (run->pool) {
        run_into_directory(run, error);
    }
    sim_destroy(run->sim);
    sim_destroy(run->versus_sim);
    sequence_writer_close(&run->sequence, error);
    const double seconds = progress_bar_finish(&run->bar);
    if (error_is_none(error)) print_summary(run, seconds);
}

bool run_executor_execute(const parsed_arguments *args, error_info *error) {
    run_state state = {.args = args};
    run_plan *plan = &state.plan;
    if (run_plan_parse_arguments(plan, args, error) && run_output_check_paths(&state.output, plan, args, error))
        execute_run(&state, error);
    run_plan_free(plan);
    return true;
}
