/* A worker pool whose jobs are frames, with a frame_channel for each worker and simulation. */
#include "cli/jobs/render_pool.h"

#include "cli/jobs/frame_channel.h"
#include "cli/jobs/worker_pool.h"
#include "cli/platform/interrupt.h"
#include "core/sim/frame_motion.h"

#include <string.h>

/* Each worker's first job creates its renderer. The number of every other job is its frame number. */
static constexpr int STARTUP_JOB = 0;

struct render_pool {
    render_task task;
    render_options worker_options;
    worker_pool *workers;
    frame_channel *channels; /* `task.simulation_count` for each worker. */
    int channel_count;
    frame_builder builders[RENDER_POOL_MAX_SIMULATIONS];
    frame_trackers trackers[RENDER_POOL_MAX_SIMULATIONS];
    render_job job;
    gl_driver_info driver_info;
    void *result;
};

/* A process has at most one renderer, and must not fork a worker once it has. */
static frame_renderer *process_renderer;

static void transfer_input(void *context, int job, int worker_index, ipc_message *message) {
    render_pool *pool = context;
    if (job == STARTUP_JOB) return;
    IPC_TRANSFER_VALUE(message, pool->job.user_value);
    frame_channel *channels = &pool->channels[worker_index * pool->task.simulation_count];
    for (int i = 0; i < pool->task.simulation_count; i++)
        frame_channel_transfer_frame(&channels[i], message, &pool->job.frames[i], &pool->trackers[i]);
}

static void run_job(void *context, int job, error_info *error) {
    render_pool *pool = context;
    if (!process_renderer)
        process_renderer = renderer_create(pool->worker_options.backend, pool->worker_options.job_count, error);
    if (!process_renderer) return;
    pool->driver_info = *renderer_get_driver_info(process_renderer);
    if (job == STARTUP_JOB) return;
    pool->job.frame_number = job;
    memset(pool->result, 0, pool->task.result_size);
    pool->task.draw(pool->task.context, process_renderer, &pool->job, pool->result, error);
}

static void transfer_output(void *context, int, ipc_message *message) {
    render_pool *pool = context;
    IPC_TRANSFER_VALUE(message, pool->driver_info);
    ipc_message_transfer_bytes(message, pool->result, pool->task.result_size);
}

static void handle_completion(void *context, int job) {
    const render_pool *pool = context;
    if (job != STARTUP_JOB) pool->task.on_complete(pool->task.context, job, pool->result);
}

render_pool *render_pool_start(const render_task *task, render_options options, int max_workers, error_info *error) {
    const int worker_count = process_renderer ? 1 : CLAMP(max_workers, 1, options.job_count);
    const int channel_count = worker_count * task->simulation_count;
    render_pool *pool = MEM_NEW(render_pool, 1);
    *pool = (render_pool){.task = *task,
                          .worker_options = {options.backend, options.job_count / worker_count},
                          .channels = MEM_NEW(frame_channel, channel_count),
                          .channel_count = channel_count,
                          .result = mem_alloc(1, task->result_size)};
    interrupt_defer_signals();
    const worker_task frame_task = {transfer_input, run_job, transfer_output, handle_completion, .context = pool};
    pool->workers = worker_pool_start(&frame_task, worker_count, error);
    for (int i = 0; i < worker_count && pool->workers; i++) worker_pool_submit_job(pool->workers, STARTUP_JOB, error);
    if (error_is_none(error)) return pool;
    render_pool_finish(pool, error);
    return nullptr;
}

bool render_pool_submit_frame(render_pool *pool, const sim_state *const *sims, int user_value, error_info *error) {
    pool->job.user_value = user_value;
    for (int i = 0; i < pool->task.simulation_count; i++) {
        pool->job.frames[i] = frame_motion_build_frame(sims[i], &pool->builders[i]);
        pool->trackers[i] = frame_builder_get_trackers(sims[i]);
    }
    return worker_pool_submit_job(pool->workers, sims[0]->frame, error);
}

bool render_pool_wait_for_job(render_pool *pool, error_info *error) {
    return worker_pool_wait_for_job(pool->workers, error);
}

bool render_pool_wait_until_idle(render_pool *pool, gl_driver_info *driver_info, error_info *error) {
    if (!worker_pool_wait_until_idle(pool->workers, error)) return false;
    *driver_info = pool->driver_info;
    return true;
}

bool render_pool_finish(render_pool *pool, error_info *error) {
    if (pool->workers) worker_pool_finish(pool->workers, error);
    if (process_renderer) renderer_invalidate_caches(process_renderer);
    for (int i = 0; i < pool->channel_count; i++) frame_channel_free(&pool->channels[i]);
    for (int i = 0; i < pool->task.simulation_count; i++) frame_builder_free(&pool->builders[i]);
    mem_free(pool->channels);
    mem_free(pool->result);
    mem_free(pool);
    return error_is_none(error);
}
