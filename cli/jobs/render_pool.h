/* Draws the frames of the caller's simulation in worker processes, while the caller continues to simulate. Workers are
 * processes because all the GL contexts of one process rasterize under one lock. */
#pragma once

#include "cli/options/option_parsers.h"
#include "core/sim/sim.h"
#include "render/renderer.h"

/* A job has a frame of each simulation. --versus has two. */
constexpr int RENDER_POOL_MAX_SIMULATIONS = 2;

typedef struct {
    int frame_number;
    int user_value; /* For the task's own use. */
    frame_data frames[RENDER_POOL_MAX_SIMULATIONS];
} render_job;

typedef struct {
    /* Runs in a worker, whose memory is a copy from render_pool_start. `result` has `result_size` zeroed bytes. */
    void (*draw)(void *context, frame_renderer *renderer, const render_job *job, void *result, error_info *error);
    /* Runs in the calling process, in order of completion. */
    void (*on_complete)(void *context, int frame_number, const void *result);
    void *context;
    size_t result_size;
    int simulation_count;
} render_task;

typedef struct render_pool render_pool;

/* Starts at most `max_workers` workers, which divide `options.job_count` threads between them. The scenarios must have
 * been loaded, and must outlive the pool. A single worker is the calling process, which then keeps its GL context and
 * is the only worker of every later pool. Returns null on failure. */
render_pool *render_pool_start(const render_task *task, render_options options, int max_workers, error_info *error);
/* Waits for an idle worker, and gives it the current frame of each of `sims`, which must be the same simulations in
 * every call. Returns false if this or an earlier job failed. */
bool render_pool_submit_frame(render_pool *pool, const sim_state *const *sims, int user_value, error_info *error);
/* As worker_pool_wait_for_job. */
bool render_pool_wait_for_job(render_pool *pool, error_info *error);
/* Waits until every worker has a GL context and is idle, and sets `driver_info`. Returns false if one failed. */
bool render_pool_wait_until_idle(render_pool *pool, gl_driver_info *driver_info, error_info *error);
/* Waits for the running jobs, stops the workers and frees `pool`. */
bool render_pool_finish(render_pool *pool, error_info *error);
