#include "render/quality/thread_pool.h"

#include "core/base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

/* The job count of a batch that has one job for each thread. */
static constexpr int EACH_THREAD = -1;

typedef struct {
    thread_pool *pool;
    pthread_t handle;
    int index;
} pool_thread;

struct thread_pool {
    pthread_mutex_t mutex;
    pthread_cond_t batch_started, batch_finished;
    unsigned batch_number;
    int busy_count;
    thread_job *job; /* Null tells the threads to exit. */
    void *context;
    int job_count;
    atomic_int next_job;
    int thread_count;
    pool_thread threads[]; /* The first is unused. */
};

static void run_batch(thread_pool *pool, int thread_index) {
    if (pool->job_count == EACH_THREAD) {
        pool->job(pool->context, thread_index, thread_index);
        return;
    }
    for (int index = atomic_fetch_add(&pool->next_job, 1); index < pool->job_count;
         index = atomic_fetch_add(&pool->next_job, 1))
        pool->job(pool->context, index, thread_index);
}

static void *run_thread(void *argument) {
    const pool_thread *thread = argument;
    thread_pool *pool = thread->pool;
    pthread_mutex_lock(&pool->mutex);
    for (unsigned finished_count = 0;; finished_count++) {
        while (pool->batch_number == finished_count) pthread_cond_wait(&pool->batch_started, &pool->mutex);
        if (!pool->job) break;
        pthread_mutex_unlock(&pool->mutex);
        run_batch(pool, thread->index);
        pthread_mutex_lock(&pool->mutex);
        pool->busy_count--;
        if (pool->busy_count == 0) pthread_cond_signal(&pool->batch_finished);
    }
    pthread_mutex_unlock(&pool->mutex);
    return nullptr;
}

thread_pool *thread_pool_create(int thread_count) {
    thread_pool *pool = mem_alloc(1, sizeof *pool + (size_t)thread_count * sizeof(pool_thread));
    pthread_mutex_init(&pool->mutex, nullptr);
    pthread_cond_init(&pool->batch_started, nullptr);
    pthread_cond_init(&pool->batch_finished, nullptr);
    /* Asynchronous signals go to the calling thread. */
    sigset_t blocked, previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    for (pool->thread_count = 1; pool->thread_count < thread_count; pool->thread_count++) {
        pool_thread *thread = &pool->threads[pool->thread_count];
        *thread = (pool_thread){.pool = pool, .index = pool->thread_count};
        if (pthread_create(&thread->handle, nullptr, run_thread, thread) != 0) break;
    }
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    return pool;
}

static void start_batch(thread_pool *pool, int job_count, thread_job *job, void *context) {
    pthread_mutex_lock(&pool->mutex);
    pool->job = job;
    pool->context = context;
    pool->job_count = job_count;
    pool->next_job = 0;
    pool->busy_count = pool->thread_count - 1;
    pool->batch_number++;
    pthread_cond_broadcast(&pool->batch_started);
    pthread_mutex_unlock(&pool->mutex);
}

void thread_pool_destroy(thread_pool *pool) {
    start_batch(pool, 0, nullptr, nullptr);
    for (int i = 1; i < pool->thread_count; i++) pthread_join(pool->threads[i].handle, nullptr);
    pthread_cond_destroy(&pool->batch_finished);
    pthread_cond_destroy(&pool->batch_started);
    pthread_mutex_destroy(&pool->mutex);
    mem_free(pool);
}

void thread_pool_run_jobs(thread_pool *pool, int job_count, thread_job *job, void *context) {
    start_batch(pool, job_count, job, context);
    run_batch(pool, 0);
    pthread_mutex_lock(&pool->mutex);
    while (pool->busy_count > 0) pthread_cond_wait(&pool->batch_finished, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
}

void thread_pool_run_on_each_thread(thread_pool *pool, thread_job *job, void *context) {
    thread_pool_run_jobs(pool, EACH_THREAD, job, context);
}
