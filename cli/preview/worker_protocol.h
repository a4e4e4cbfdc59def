/* The messages between the preview server and its worker. Each transfer function both writes and reads. */
#pragma once

#include "cli/jobs/ipc_message.h"
#include "cli/preview/file_watcher.h"
#include "core/base/error.h"

#include <string.h>

typedef enum {
    PREVIEW_JOB_FRAME,    /* The result is one line of JSON metadata, and then a PNG file. */
    PREVIEW_JOB_SCENARIO, /* The result is the resolved scenario, without the page's changes, as JSON. */
} preview_job_kind;

typedef struct {
    preview_job_kind kind;
    int file_generation; /* It increases when a watched file changes. */
    const char *body;
} preview_job;

/* A job gives a reply for each file that it is about to read, so that a load that crashes is still watched, and then
 * one with its result. */
typedef struct {
    const char *file_path; /* Null in the result. */
    file_stamp stamp;
    error_kind error; /* Unless it is ERROR_NONE, `bytes` is the message. */
    const char *bytes;
    size_t size;
} preview_reply;

/* `*text` may be null. The reader's is valid until `message` is reused. */
static inline void worker_protocol_transfer_text(ipc_message *message, const char **text) {
    size_t size = !message->is_reading && *text ? strlen(*text) + 1 : 0;
    IPC_TRANSFER_VALUE(message, size);
    if (size > 0) IPC_TRANSFER_ARRAY(message, *text, size);
}

static inline void worker_protocol_transfer_job(ipc_message *message, preview_job *job) {
    IPC_TRANSFER_VALUE(message, *job);
    worker_protocol_transfer_text(message, &job->body);
}

static inline void worker_protocol_transfer_reply(ipc_message *message, preview_reply *reply) {
    IPC_TRANSFER_VALUE(message, *reply);
    worker_protocol_transfer_text(message, &reply->file_path);
    IPC_TRANSFER_ARRAY(message, reply->bytes, reply->size);
}
