/* A fork-join pool of persistent threads. The calling thread is thread 0. */
#pragma once

typedef struct thread_pool thread_pool;

typedef void thread_job(void *context, int job_index, int thread_index);

/* It has fewer than `thread_count` threads if the system cannot start that many. */
thread_pool *thread_pool_create(int thread_count);
void thread_pool_destroy(thread_pool *pool);

/* Runs the jobs from 0 to `job_count` - 1, each on whichever thread is idle, and waits for them. */
void thread_pool_run_jobs(thread_pool *pool, int job_count, thread_job *job, void *context);
/* Runs `job` once on each thread, with the thread's index as its own, and waits for them. */
void thread_pool_run_on_each_thread(thread_pool *pool, thread_job *job, void *context);
