/* A pool of forked processes that run numbered jobs. A pool of one worker runs them in the calling process. */
#pragma once

#include "cli/jobs/ipc_message.h"
#include "core/base/error.h"

/* Each worker process has a copy of `context` from worker_pool_start. The two transfer functions are called on both
 * sides, and only if the workers are processes. */
typedef struct {
    /* Transfers a job's input to the worker at `worker_index`. It may be null. */
    void (*transfer_input)(void *context, int job, int worker_index, ipc_message *message);
    /* Runs in a worker. It sets `error` to stop the pool. */
    void (*run_job)(void *context, int job, error_info *error);
    /* Transfers the output of a successful job to the parent. */
    void (*transfer_output)(void *context, int job, ipc_message *message);
    /* Runs in the parent after a successful job, in order of completion. */
    void (*on_complete)(void *context, int job);
    void *context;
    bool is_cancelable; /* A job writes no file, so after an error or an interrupt its worker is killed. */
} worker_task;

typedef struct worker_pool worker_pool;

/* Returns null on failure. */
worker_pool *worker_pool_start(const worker_task *task, int worker_count, error_info *error);
/* Sends `job` to the first idle worker, and waits for one if there is none. Returns false if this or an earlier job
 * failed. */
bool worker_pool_submit_job(worker_pool *pool, int job, error_info *error);
/* Waits for a job to complete, or for a signal. At least one job must be running. Returns false if a job failed. */
bool worker_pool_wait_for_job(worker_pool *pool, error_info *error);
/* Waits until no job is running. Returns false, without waiting further, after a failure or an interrupt. */
bool worker_pool_wait_until_idle(worker_pool *pool, error_info *error);
/* Waits for the running jobs, stops the workers and frees `pool`. */
bool worker_pool_finish(worker_pool *pool, error_info *error);
