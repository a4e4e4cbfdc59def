/* Starts `fogsim preview` from $FOGSIM, and sends it HTTP requests. */
#pragma once

#include "core/base/string_buffer.h"

#include <sys/types.h>

typedef struct {
    pid_t pid; /* 0 once it is stopped. */
    int port;
    char token[64];
    string_buffer url;
} preview_process;

typedef struct {
    int status;          /* 0 if the server closed the connection without a response. */
    const char *headers; /* It and `body` are null-terminated, and valid until the next response. */
    const char *body;
    size_t body_size;
} http_response;

/* `arguments` is shell text. Returns once the server has printed its URL. */
preview_process preview_start_server(const char *arguments);
/* Sends SIGINT, and returns the wait status. Returns 0 if it is already stopped. */
int preview_stop_server(preview_process *server);
pid_t preview_find_worker(const preview_process *server);

/* Sends the bytes of a request on a new connection, and returns its socket. */
PRINTF_LIKE(2) int preview_send_raw(const preview_process *server, const char *format, ...);
/* Sends a valid request for `path`: a POST, or a GET if `body` is null. In `body`, ' stands for ". */
int preview_send_request(const preview_process *server, const char *path, const char *body);
/* Reads from `connection` until the server closes it, and closes it. */
http_response preview_receive_response(int connection);

static inline http_response preview_fetch_path(const preview_process *server, const char *path, const char *body) {
    return preview_receive_response(preview_send_request(server, path, body));
}

/* Returns the file generation, once that differs from `generation`. */
int preview_wait_for_change(const preview_process *server, int generation);
