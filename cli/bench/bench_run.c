/* Per-frame averages and the label of a benchmark run. */
#include "cli/bench/bench_run.h"

#include "core/base/string_util.h"
#include "core/base/utf8.h"

#include <string.h>

#define PROFILE_ZONE_NAME(NAME, text) text,
const char *const profile_zone_names[PROFILE_ZONE_COUNT] = {PROFILE_ZONES(PROFILE_ZONE_NAME)};
const char *const bench_phase_names[BENCH_PHASE_THROUGHPUT] = {"simulation", "drawing"};

void bench_run_summarize(bench_run *run) {
    for (int i = 0; i < SERIES_COUNT; i++) run->summaries[i] = timing_series_summarize(&run->series[i]);
}

double bench_run_compute_zone_us(const bench_run *run, profile_zone zone) {
    const bool is_render_pass = bench_phase_from_zone(zone) == BENCH_PHASE_RENDER;
    return run->summaries[zone].frame_total_us / (is_render_pass ? MAX(1, run->drawn_frame_count) : run->frame_count);
}

double bench_run_compute_frame_us(const bench_run *run) {
    double total_us = 0;
    for (profile_zone zone = 0; zone < PROFILE_ZONE_COUNT; zone++) total_us += bench_run_compute_zone_us(run, zone);
    return total_us;
}

void bench_run_free(bench_run *run) {
    for (int i = 0; i < SERIES_COUNT; i++) timing_series_free(&run->series[i]);
    mem_free(run->repeat_fps.items);
    mem_free(run->overrides.items);
}

const char *bench_run_format_label(mem_arena *arena, const char *name, const char **values, int value_count) {
    mem_sort(values, value_count, sizeof *values, string_compare_indirect);
    size_t size = strlen(name) + 1;
    for (int i = 0; i < value_count; i++) size += 1 + strlen(values[i]);
    char *label = ARENA_NEW(arena, char, size);
    char *end = stpcpy(label, name);
    for (int i = 0; i < value_count; i++) end = stpcpy(stpcpy(end, " "), values[i]);
    utf8_sanitize(label);
    return label;
}
