/* The three measurement phases: simulation zones, render passes and end-to-end throughput. */
#include "cli/bench/bench_worker.h"

#include "cli/bench/zone_timer.h"
#include "cli/jobs/render_session.h"
#include "cli/output/atomic_file.h"
#include "cli/output/file_operations.h"
#include "cli/platform/interrupt.h"
#include "cli/platform/system_info.h"
#include "cli/platform/temp_directory.h"
#include "cli/run/run_executor.h"
#include "cli/run/run_plan.h"
#include "render/image/png_encode.h"

#include <stdio.h>

static constexpr int CALIBRATION_INTERVAL = 16; /* In frames. */

typedef struct {
    const parsed_arguments *args;
    run_plan plan;
    worker_message message;
    FILE *file;
    zone_timer timer;
} bench_worker;

static bool load_scenario(bench_worker *worker, error_info *error) {
    if (!run_plan_parse_arguments(&worker->plan, worker->args, error)) return false;
    worker->message.fingerprint = worker->plan.scenario->fingerprint;
    return true;
}

/* Nothing is drawn between frames, which would evict the caches, so --no-render gives the same timings. */
static void measure_simulation(bench_worker *worker, error_info *error) {
    zone_timer_start(&worker->timer, worker->file, false);
    if (!load_scenario(worker, error)) return;
    sim_state *sim = sim_create_with_profiler(worker->plan.scenario, &worker->timer.profiler);
    do {
        zone_timer_end_frame(&worker->timer, sim->frame);
        if (sim->frame < CALIBRATION_INTERVAL || sim->frame % CALIBRATION_INTERVAL == 0)
            zone_timer_measure_calibration(&worker->timer, BENCH_PHASE_SIMULATION, sim->frame);
    } while (interrupt_check_pending(error) && timeline_advance_frame(&worker->plan.timeline, sim));
    sim_destroy(sim);
}

/* A shader is compiled when it is first used, which may be in any frame. The warm-up uses the full image size, so
 * that the buffers are allocated before timing starts. */
static bool warm_up(const run_plan *plan, render_session *session, error_info *error) {
    const image_buffer *image = nullptr;
    for (int frame = 1; frame <= plan->timeline.frame_count; frame++) {
        if (!run_plan_includes_frame(plan, frame)) continue;
        render_session_seek_frame(session, plan->scenario, &plan->timeline, frame);
        image = render_session_draw_layer(session, LAYER_COLOR, plan->size, error);
        if (!image || !interrupt_check_pending(error)) return false;
    }
    mem_free(png_encode(image).bytes);
    render_session_release_scenario(session);
    return true;
}

static void measure_frame(bench_worker *worker, render_session *session, int frame, error_info *error) {
    zone_profiler *profiler = &worker->timer.profiler;
    const file_path path =
        path_join(worker->message.output_directory.text, output_directory_format_frame_name(frame, LAYER_COLOR).text);
    timeline_seek_frame(&worker->plan.timeline, session->sim, frame);
    zone_timer_measure_calibration(&worker->timer, BENCH_PHASE_RENDER, frame);
    render_session_seek_frame(session, worker->plan.scenario, &worker->plan.timeline, frame);
    profiler_end_zone(profiler, PROFILE_ZONE_SETUP);
    const image_buffer *image = render_session_draw_layer(session, LAYER_COLOR, worker->plan.size, error);
    if (!image) return;
    const png_buffer png = png_encode(image);
    profiler_end_zone(profiler, PROFILE_ZONE_ENCODE);
    atomic_file_write_bytes(path.text, png.bytes, png.size, error);
    profiler_end_zone(profiler, PROFILE_ZONE_WRITE);
    mem_free(png.bytes);
    file_remove(path.text, error);
    zone_timer_end_frame(&worker->timer, frame);
}

/* The renderer uses one thread, so that the time of a pass includes all of its work. */
static void measure_rendering(bench_worker *worker, error_info *error) {
    if (!load_scenario(worker, error)) return;
    render_session session = {.renderer = renderer_create(worker->plan.options.backend, 1, error)};
    if (session.renderer && warm_up(&worker->plan, &session, error)) {
        worker->message.driver_info = *renderer_get_driver_info(session.renderer);
        session.sim = sim_create(worker->plan.scenario);
        renderer_set_profiler(session.renderer, &worker->timer.profiler);
        zone_timer_start(&worker->timer, worker->file, worker->message.driver_info.backend == BACKEND_GPU);
        for (int frame = 1;
             frame <= worker->plan.timeline.frame_count && interrupt_check_pending(error) && error_is_none(error);
             frame++)
            if (run_plan_includes_frame(&worker->plan, frame)) measure_frame(worker, &session, frame, error);
    }
    render_session_free(&session);
}

/* Returns the elapsed wall-clock seconds. */
static double time_simulation_run(bench_worker *worker, error_info *error) {
    if (!load_scenario(worker, error)) return 0;
    sim_state *sim = sim_create(worker->plan.scenario);
    const double start_time = system_info_get_monotonic_time();
    while (interrupt_check_pending(error) && timeline_advance_frame(&worker->plan.timeline, sim)) continue;
    const double seconds = system_info_get_monotonic_time() - start_time;
    sim_destroy(sim);
    return seconds;
}

/* Returns the elapsed wall-clock seconds. */
static double time_full_run(const bench_worker *worker, error_info *error) {
    parsed_arguments args = *worker->args;
    args.values[FLAG_OUT] = worker->message.output_directory.text;
    const double start_time = system_info_get_monotonic_time();
    run_executor_execute(&args, error);
    return system_info_get_monotonic_time() - start_time;
}

static void measure_throughput(bench_worker *worker, error_info *error) {
    worker->message.seconds =
        worker->args->values[FLAG_NO_RENDER] ? time_simulation_run(worker, error) : time_full_run(worker, error);
    worker->message.peak_rss_mb = system_info_get_peak_rss_mb();
}

bool bench_worker_measure_phase(const parsed_arguments *args, const char *descriptor_text, error_info *error) {
    static void (*const phase_functions[BENCH_PHASE_COUNT])(bench_worker *, error_info *) = {
        measure_simulation, measure_rendering, measure_throughput};
    bench_worker worker = {.args = args, .file = fdopen((int)strtol(descriptor_text, nullptr, 10), "r+b")};
    if (worker.file && fseek(worker.file, 0, SEEK_SET) == 0 &&
        fread(&worker.message, sizeof worker.message, 1, worker.file) == 1 &&
        worker.message.phase < BENCH_PHASE_COUNT) {
        fseek(worker.file, 0, SEEK_END);
        interrupt_defer_signals();
        phase_functions[worker.message.phase](&worker, &worker.message.error);
        temp_directory_remove(&worker.message.output_directory); /* The parent may have been killed. */
        run_plan_free(&worker.plan);
        worker.message.is_complete = fflush(worker.file) == 0 && !ferror(worker.file);
        fseek(worker.file, 0, SEEK_SET);
        fwrite(&worker.message, sizeof worker.message, 1, worker.file);
    } else {
        error_set(error, ERROR_INPUT, WORKER_MESSAGE_FD_VARIABLE " is for fogsim's own use; unset it");
    }
    if (worker.file) fclose(worker.file);
    return error_is_none(error);
}
