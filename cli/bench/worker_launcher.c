/* Starts a worker process with fork and exec, and reads its results from a shared memfd file. */
#include "cli/bench/worker_launcher.h"

#include "cli/base/exit_status.h"
#include "cli/platform/interrupt.h"
#include "cli/platform/subprocess.h"
#include "cli/platform/temp_directory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static constexpr int POLL_TIMEOUT_MS = 1000;
static constexpr double MIN_RUN_SECONDS = 1e-9; /* It prevents a division by zero. */

static bool report_start_error(error_info *error) {
    return error_set(error, ERROR_SYSTEM, "cannot start a benchmark worker process: %s", strerror(errno));
}

static void add_flag(argument_list *argv, mem_arena *arena, flag_id flag, const char *value) {
    char *argument = arena_alloc(arena, strlen(command_line_get_flag_name(flag)) + strlen(value) + sizeof "--=", 1);
    sprintf(argument, "--%s%s%s", command_line_get_flag_name(flag), *value ? "=" : "", value);
    VEC_PUSH(*argv, argument);
}

[[noreturn]] static void exec_worker(const parsed_arguments *args, const bench_run *run, int descriptor) {
    static const flag_id forwarded_flags[] = {FLAG_FRAMES,    FLAG_EVERY,   FLAG_SIZE,
                                              FLAG_NO_RENDER, FLAG_BACKEND, FLAG_JOBS};
    mem_arena arena = {};
    argument_list argv = {};
    VEC_PUSH(argv, "fogsim");
    VEC_PUSH(argv, "bench");
    for (int i = 0; i < COUNT_OF(forwarded_flags); i++)
        if (args->values[forwarded_flags[i]])
            add_flag(&argv, &arena, forwarded_flags[i], args->values[forwarded_flags[i]]);
    if (run->variant) add_flag(&argv, &arena, FLAG_VARIANT, run->variant);
    for (int i = 0; i < run->overrides.count; i++) add_flag(&argv, &arena, FLAG_SET, run->overrides.items[i]);
    VEC_PUSH(argv, "--");
    VEC_PUSH(argv, run->path);
    VEC_PUSH(argv, nullptr);

    /* The output and the progress bar of `run` are discarded. */
    const int null_descriptor = open("/dev/null", O_WRONLY);
    dup2(null_descriptor, STDOUT_FILENO);
    if (isatty(STDERR_FILENO)) dup2(null_descriptor, STDERR_FILENO);
    setenv(WORKER_MESSAGE_FD_VARIABLE, path_format("%d", descriptor).text, true);
    execv("/proc/self/exe", (char *const *)argv.items);
    _exit(errno == ENOMEM ? EXIT_SYSTEM_ERROR : EXIT_FAILURE);
}

/* Returns the result of subprocess_wait. It first waits until the worker and its children have closed the pipe that
 * they inherit, so that none of them is still writing. */
static const char *run_worker(const parsed_arguments *args, const bench_run *run, int descriptor, error_info *error) {
    int pipe_descriptors[2];
    if (pipe(pipe_descriptors) != 0) {
        report_start_error(error);
        return nullptr;
    }
    const pid_t pid = subprocess_fork(SIGTERM); /* With SIGTERM, the worker can remove its images. */
    if (pid == 0) exec_worker(args, run, descriptor);
    if (pid < 0) report_start_error(error);
    close(pipe_descriptors[1]);
    while (poll(&(struct pollfd){.fd = pipe_descriptors[0]}, 1, POLL_TIMEOUT_MS) <= 0)
        if (error_is_none(error) && !interrupt_check_pending(error)) kill(pid, SIGTERM);
    close(pipe_descriptors[0]);
    return pid > 0 ? subprocess_wait(pid) : nullptr;
}

static void record_zone_samples(bench_plan *plan, bench_run *run, const worker_message *message, FILE *file,
                                error_info *error) {
    if (message->fingerprint != run->fingerprint)
        error_set(error, ERROR_INPUT, "%s: the scenario changed while it was being measured", run->path);
    if (message->phase == BENCH_PHASE_RENDER) plan->driver_info = message->driver_info;
    timing_sample sample;
    while (fread(&sample, sizeof sample, 1, file) == 1) {
        if (sample.series_index < 0 || sample.series_index >= SERIES_COUNT) continue;
        timing_series_add_sample(&run->series[sample.series_index], sample.frame, sample.microseconds);
    }
    for (int i = 0; i < SERIES_COUNT; i++) timing_series_end_repeat(&run->series[i]);
}

static void record_throughput(bench_run *run, const worker_message *message) {
    const double fps =
        (run->drawn_frame_count ? run->drawn_frame_count : run->frame_count) / MAX(message->seconds, MIN_RUN_SECONDS);
    VEC_PUSH(run->repeat_fps, fps);
    run->fps = MAX(run->fps, fps);
    run->peak_rss_mb = MAX(run->peak_rss_mb, message->peak_rss_mb);
}

static void measure_phase(bench_plan *plan, bench_run *run, worker_message *message, FILE *file, error_info *error) {
    if (fwrite(message, sizeof *message, 1, file) != 1 || fflush(file) != 0) {
        report_start_error(error);
        return;
    }
    const char *exit_description = run_worker(plan->args, run, fileno(file), error);
    if (!interrupt_check_pending(error) || !error_is_none(error)) return;
    if (fseek(file, 0, SEEK_SET) != 0 || fread(message, sizeof *message, 1, file) != 1 || !message->is_complete) {
        error_set(error, ERROR_SYSTEM, "%s: the benchmark worker process died (%s)", run->label,
                  exit_description ? exit_description : "it exited");
    } else if (!error_is_none(&message->error)) {
        *error = message->error;
    } else if (message->phase == BENCH_PHASE_THROUGHPUT) {
        record_throughput(run, message);
    } else {
        record_zone_samples(plan, run, message, file, error);
    }
}

bool worker_launcher_run_phase(bench_plan *plan, bench_run *run, bench_phase phase, error_info *error) {
    worker_message message = {.phase = phase};
    FILE *file = fdopen(memfd_create("fogsim-bench", 0), "r+b");
    if (!file) return report_start_error(error);
    interrupt_defer_signals();
    if (phase == BENCH_PHASE_SIMULATION || !bench_plan_is_render_enabled(plan) ||
        temp_directory_create(&message.output_directory, error)) {
        const file_path directory = message.output_directory;
        measure_phase(plan, run, &message, file, error);
        temp_directory_remove(&directory);
    }
    fclose(file);
    return error_is_none(error);
}
