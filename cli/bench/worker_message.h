/* The protocol between `fogsim bench` and a worker process. They share an unnamed file, which contains a worker_message
 * followed by timing_sample records. */
#pragma once

#include "cli/platform/path.h"
#include "core/base/profiler.h"
#include "render/gl/backend.h"

#include <stdint.h>

/* The environment variable with the file's descriptor. A process in which it is set acts as a worker. */
#define WORKER_MESSAGE_FD_VARIABLE "FOGSIM_BENCH_EXCHANGE"

/* The first two phases time zones. The last times a complete run without a profiler. */
typedef enum { BENCH_PHASE_SIMULATION, BENCH_PHASE_RENDER, BENCH_PHASE_THROUGHPUT, BENCH_PHASE_COUNT } bench_phase;

/* There is a series for each zone, and a calibration series for each phase that has zones. The calibration loop runs
 * between frames, and measures the current speed of the machine. */
constexpr int SERIES_CALIBRATION = PROFILE_ZONE_COUNT;
constexpr int SERIES_COUNT = SERIES_CALIBRATION + BENCH_PHASE_THROUGHPUT;

static inline bench_phase bench_phase_from_zone(profile_zone zone) {
    return zone < PROFILE_ZONE_SETUP ? BENCH_PHASE_SIMULATION : BENCH_PHASE_RENDER;
}

typedef struct {
    bench_phase phase;
    file_path output_directory; /* The directory for images; empty if none are drawn. */

    bool is_complete;
    error_info error;
    uint64_t fingerprint;        /* Of the scenario that the worker loaded, in a phase that has zones. */
    gl_driver_info driver_info;  /* From BENCH_PHASE_RENDER. */
    double seconds, peak_rss_mb; /* From BENCH_PHASE_THROUGHPUT. */
} worker_message;

typedef struct {
    int series_index, frame;
    float microseconds;
} timing_sample;
