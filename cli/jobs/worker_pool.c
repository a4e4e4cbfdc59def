/* Forked workers, each connected by a socket pair and given one job at a time. */
#include "cli/jobs/worker_pool.h"

#include "cli/platform/interrupt.h"
#include "cli/platform/subprocess.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    pid_t process; /* 0 once it has been waited for. */
    int socket;
    int job; /* The latest one. */
} worker;

struct worker_pool {
    worker_task task;
    ipc_message message;
    int worker_count; /* 0 if the jobs run in this process. */
    int running_count;
    worker *workers;
    struct pollfd *poll_entries; /* For each worker: its socket while a reply is due, else -1. */
};

static void transfer_request(worker_pool *pool, int *job, int worker_index) {
    IPC_TRANSFER_VALUE(&pool->message, *job);
    if (pool->task.transfer_input) pool->task.transfer_input(pool->task.context, *job, worker_index, &pool->message);
}

static void transfer_reply(worker_pool *pool, int job, error_info *job_error) {
    IPC_TRANSFER_VALUE(&pool->message, *job_error);
    if (error_is_none(job_error)) pool->task.transfer_output(pool->task.context, job, &pool->message);
}

/* The main loop of a worker process. It exits after an error, or when `socket` is closed. */
[[noreturn]] static void serve_jobs(worker_pool *pool, int socket) {
    for (int i = 0; i < pool->worker_count; i++) close(pool->workers[i].socket);
    error_info error = {};
    while (error_is_none(&error) && ipc_message_receive(&pool->message, socket)) {
        int job = 0;
        transfer_request(pool, &job, pool->worker_count);
        pool->task.run_job(pool->task.context, job, &error);
        ipc_message_reset(&pool->message);
        transfer_reply(pool, job, &error);
        ipc_message_send(&pool->message, socket);
    }
    _exit(EXIT_SUCCESS);
}

static bool report_start_failure(error_info *error) {
    return error_set(error, ERROR_SYSTEM, "cannot start a worker: %s; try fewer --jobs", strerror(errno));
}

static bool add_worker(worker_pool *pool, error_info *error) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) != 0) return report_start_failure(error);
    const pid_t process = subprocess_fork(SIGKILL);
    if (process == 0) {
        close(sockets[0]);
        serve_jobs(pool, sockets[1]);
    }
    if (process < 0) {
        report_start_failure(error);
        close(sockets[0]);
    }
    close(sockets[1]);
    if (process < 0) return false;
    pool->workers[pool->worker_count] = (worker){.process = process, .socket = sockets[0]};
    pool->poll_entries[pool->worker_count] = (struct pollfd){.fd = -1, .events = POLLIN};
    pool->worker_count++;
    return true;
}

static void report_worker_exit(worker *exited, error_info *error) {
    const char *failure = subprocess_wait(exited->process);
    exited->process = 0;
    if (failure && strcmp(failure, SUBPROCESS_OUT_OF_MEMORY) == 0)
        error_set(error, ERROR_SYSTEM,
                  "out of memory in a worker; raise the memory limit, or use fewer --jobs or a smaller --size");
    error_set(error, ERROR_SYSTEM, "a worker died (%s); if memory ran out, try fewer --jobs or a smaller --size",
              failure ? failure : "it exited");
}

static void receive_reply(worker_pool *pool, int index, error_info *error) {
    worker *sender = &pool->workers[index];
    pool->poll_entries[index].fd = -1;
    pool->running_count--;
    if (!ipc_message_receive(&pool->message, sender->socket)) {
        report_worker_exit(sender, error);
        return;
    }
    error_info job_error = {};
    transfer_reply(pool, sender->job, &job_error);
    if (error_is_none(&job_error)) {
        pool->task.on_complete(pool->task.context, sender->job);
    } else {
        error_set(error, job_error.kind, "%s", job_error.message);
    }
}

worker_pool *worker_pool_start(const worker_task *task, int worker_count, error_info *error) {
    worker_pool *pool = MEM_NEW(worker_pool, 1);
    *pool = (worker_pool){
        .task = *task, .workers = MEM_NEW(worker, worker_count), .poll_entries = MEM_NEW(struct pollfd, worker_count)};
    for (int i = 0; worker_count > 1 && i < worker_count; i++) {
        if (add_worker(pool, error)) continue;
        worker_pool_finish(pool, error);
        return nullptr;
    }
    return pool;
}

static bool can_continue(error_info *error) {
    return interrupt_check_pending(error) && error_is_none(error);
}

bool worker_pool_wait_for_job(worker_pool *pool, error_info *error) {
    if (poll(pool->poll_entries, (nfds_t)pool->worker_count, -1) > 0)
        for (int i = 0; i < pool->worker_count; i++)
            if (pool->poll_entries[i].revents) receive_reply(pool, i, error);
    return can_continue(error);
}

bool worker_pool_wait_until_idle(worker_pool *pool, error_info *error) {
    while (pool->running_count > 0 && can_continue(error)) worker_pool_wait_for_job(pool, error);
    return error_is_none(error);
}

bool worker_pool_submit_job(worker_pool *pool, int job, error_info *error) {
    if (!can_continue(error)) return false;
    if (pool->worker_count == 0) {
        pool->task.run_job(pool->task.context, job, error);
        if (error_is_none(error)) pool->task.on_complete(pool->task.context, job);
        return can_continue(error);
    }
    while (pool->running_count == pool->worker_count)
        if (!worker_pool_wait_for_job(pool, error)) return false;
    int index = 0;
    while (pool->poll_entries[index].fd >= 0) index++;
    worker *receiver = &pool->workers[index];
    receiver->job = job;
    pool->poll_entries[index].fd = receiver->socket;
    pool->running_count++;
    ipc_message_reset(&pool->message);
    transfer_request(pool, &job, index);
    ipc_message_send(&pool->message, receiver->socket); /* receive_reply detects a worker that has died. */
    return true;
}

bool worker_pool_finish(worker_pool *pool, error_info *error) {
    worker_pool_wait_until_idle(pool, error);
    for (int i = 0; i < pool->worker_count; i++) {
        const bool is_running = pool->poll_entries[i].fd >= 0;
        if (is_running && pool->task.is_cancelable) kill(pool->workers[i].process, SIGKILL);
        if (is_running) receive_reply(pool, i, error);
        close(pool->workers[i].socket);
    }
    for (int i = 0; i < pool->worker_count; i++)
        if (pool->workers[i].process) subprocess_wait(pool->workers[i].process);
    mem_free(pool->message.bytes);
    mem_free(pool->workers);
    mem_free(pool->poll_entries);
    mem_free(pool);
    return error_is_none(error);
}
