/* Times zones with the wall clock, because reading the thread CPU clock takes a microsecond, which is longer than some
 * zones. The CPU clock is used only to subtract the time for which a long zone was preempted. */
#include "cli/bench/zone_timer.h"

#include "cli/platform/system_info.h"
#include "core/base/hash.h"

static constexpr uint64_t CALIBRATION_ITERATIONS = 4096;
/* A preemption takes longer than this. */
static constexpr double MIN_WAIT_SECONDS = 20e-6;
/* The clocks are compared at least this often, so that the wait of one zone is not subtracted from another. */
static constexpr double MAX_SYNC_INTERVAL_SECONDS = 200e-6;

/* Returns the seconds since `zone_start_time`, without the wait time if the timer excludes it. */
static double measure_zone_seconds(zone_timer *timer) {
    const double now = system_info_get_monotonic_time();
    const double duration = now - timer->zone_start_time;
    const double sync_interval = now - timer->last_sync_wall_time;
    const bool is_short = duration < MIN_WAIT_SECONDS && sync_interval < MAX_SYNC_INTERVAL_SECONDS;
    if (!timer->excludes_wait_time || is_short) return duration;
    const double cpu_time = system_info_get_thread_cpu_time();
    const double wait_time = sync_interval - (cpu_time - timer->last_sync_cpu_time);
    timer->last_sync_cpu_time = cpu_time;
    timer->last_sync_wall_time = system_info_get_monotonic_time();
    return wait_time > MIN_WAIT_SECONDS && wait_time < duration ? duration - wait_time : duration;
}

static void end_zone(zone_profiler *profiler, profile_zone zone) {
    zone_timer *timer = (zone_timer *)profiler;
    timer->elapsed_seconds[zone] += measure_zone_seconds(timer);
    timer->has_run[zone] = true;
    timer->zone_start_time = system_info_get_monotonic_time();
}

void zone_timer_start(zone_timer *timer, FILE *sample_file, bool include_wait_time) {
    /* In some sandboxes the CPU clock moves only in ticks of milliseconds. */
    const double first_cpu_time = system_info_get_thread_cpu_time();
    const double second_cpu_time = system_info_get_thread_cpu_time();
    *timer = (zone_timer){.profiler = {end_zone},
                          .sample_file = sample_file,
                          .excludes_wait_time = !include_wait_time && second_cpu_time > first_cpu_time};
    timer->last_sync_cpu_time = system_info_get_thread_cpu_time();
    timer->last_sync_wall_time = system_info_get_monotonic_time();
    timer->zone_start_time = timer->last_sync_wall_time;
}

static void write_sample(const zone_timer *timer, int series_index, int frame, double seconds) {
    fwrite(&(timing_sample){series_index, frame, (float)(seconds * 1e6)}, sizeof(timing_sample), 1, timer->sample_file);
}

void zone_timer_end_frame(zone_timer *timer, int frame) {
    for (profile_zone zone = 0; zone < PROFILE_ZONE_COUNT; zone++) {
        if (timer->has_run[zone]) write_sample(timer, (int)zone, frame, timer->elapsed_seconds[zone]);
        timer->elapsed_seconds[zone] = 0;
        timer->has_run[zone] = false;
    }
    end_zone(&timer->profiler, PROFILE_ZONE_OTHER);
}

/* Baselines rely on this loop never changing. It accesses no memory, so the address layout cannot affect it. Its
 * iterations are independent and fill the pipeline, so it slows as the systems do when another thread shares the core.
 */
[[gnu::noinline, gnu::aligned(64)]] static void run_calibration_loop(uint64_t iteration_count) {
    for (uint64_t i = 0; i < iteration_count; i++) {
        const uint64_t hash = hash_add(i, iteration_count);
        __asm__ volatile("" : : "r"(hash)); /* This prevents elimination and vectorization. */
    }
}

void zone_timer_measure_calibration(zone_timer *timer, bench_phase phase, int frame) {
    run_calibration_loop(CALIBRATION_ITERATIONS); /* This first call is a warm-up. */
    end_zone(&timer->profiler, PROFILE_ZONE_OTHER);
    run_calibration_loop(CALIBRATION_ITERATIONS);
    write_sample(timer, SERIES_CALIBRATION + (int)phase, frame, measure_zone_seconds(timer));
    timer->zone_start_time = system_info_get_monotonic_time();
}
