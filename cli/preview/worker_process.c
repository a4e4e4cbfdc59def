/* Forks the worker on demand, and exchanges messages with it over a socket pair. */
#include "cli/preview/worker_process.h"

#include "cli/platform/subprocess.h"
#include "cli/preview/worker_main.h"
#include "core/base/string_buffer.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

static bool start_process(worker_process *worker, error_info *error) {
    constexpr int WORKER_SOCKET = STDERR_FILENO + 1;
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return error_set(error, ERROR_SYSTEM, "cannot start a worker: %s", strerror(errno));
    const pid_t pid = subprocess_fork(SIGKILL);
    if (pid == 0) {
        /* An inherited connection would stay open after the server closes it. */
        dup2(sockets[1], WORKER_SOCKET);
        closefrom(WORKER_SOCKET + 1);
        worker_main_serve_jobs(WORKER_SOCKET, worker->args);
    }
    if (pid < 0) {
        error_set(error, ERROR_SYSTEM, "cannot start a worker: %s", strerror(errno));
        close(sockets[0]);
    } else {
        worker->pid = pid;
        worker->socket = sockets[0];
    }
    close(sockets[1]);
    return pid > 0;
}

bool worker_process_submit_job(worker_process *worker, preview_job job, error_info *error) {
    ipc_message_reset(&worker->message);
    worker_protocol_transfer_job(&worker->message, &job);
    if (worker->pid && ipc_message_send(&worker->message, worker->socket)) return true;
    worker_process_stop(worker);
    if (!start_process(worker, error)) return false;
    /* If this fails too, worker_process_receive_reply reports the cause. */
    ipc_message_send(&worker->message, worker->socket);
    return true;
}

/* Returns the cause of the worker's exit, or null. */
static const char *reap_process(worker_process *worker) {
    close(worker->socket);
    const char *cause = subprocess_wait(worker->pid);
    worker->pid = 0;
    return cause;
}

preview_reply worker_process_receive_reply(worker_process *worker) {
    static string_buffer failure;
    preview_reply reply = {};
    if (ipc_message_receive(&worker->message, worker->socket)) {
        worker_protocol_transfer_reply(&worker->message, &reply);
        return reply;
    }
    const char *cause = reap_process(worker);
    failure = string_buffer_format("the worker process died (%s); the next change starts a new one",
                                   cause ? cause : "it exited");
    return (preview_reply){.error = ERROR_SYSTEM, .bytes = failure.text, .size = strlen(failure.text) + 1};
}

void worker_process_stop(worker_process *worker) {
    if (!worker->pid) return;
    kill(worker->pid, SIGKILL);
    reap_process(worker);
}
