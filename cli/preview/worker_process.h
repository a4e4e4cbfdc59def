/* The server's handle of its worker. The server itself loads nothing, so a crash or a lack of memory fails one job, and
 * the next job starts a new worker. */
#pragma once

#include "cli/options/command_line.h"
#include "cli/preview/worker_protocol.h"

#include <sys/types.h>

/* Set `args`, and zero the other members. */
typedef struct {
    const parsed_arguments *args;
    pid_t pid; /* 0 while there is no process. */
    int socket;
    ipc_message message;
} worker_process;

/* The previous job must have given its result. Returns false if no process can be started. */
[[nodiscard]] bool worker_process_submit_job(worker_process *worker, preview_job job, error_info *error);
/* Blocks for the next reply, which is valid until the next call. If the worker has died, that is an error result. */
preview_reply worker_process_receive_reply(worker_process *worker);
/* Kills the process, if there is one. */
void worker_process_stop(worker_process *worker);
