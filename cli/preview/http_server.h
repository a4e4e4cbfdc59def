/* A single-threaded HTTP server on 127.0.0.1, which passes only authorized requests to its handler. It starts no
 * thread, so the process may fork at any time. */
#pragma once

#include "core/base/string_buffer.h"

#include <stddef.h>

constexpr size_t HTTP_MAX_BODY_SIZE = 64 << 10;

typedef enum {
    HTTP_OK = 200,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_METHOD_NOT_ALLOWED = 405,
    HTTP_LENGTH_REQUIRED = 411,
    HTTP_CONTENT_TOO_LARGE = 413,
    HTTP_UNPROCESSABLE_CONTENT = 422,
    HTTP_INTERNAL_SERVER_ERROR = 500,
    HTTP_SERVICE_UNAVAILABLE = 503,
} http_status;

typedef struct http_server http_server;
/* A request and its response. It is valid until it is given a response. */
typedef struct http_exchange http_exchange;

/* `path` follows the token, and is valid during the call. `body` is null for a GET, and for a POST is valid as long as
 * `exchange`. The handler may respond later, but must do so before http_server_stop. */
typedef void (*http_handler)(void *context, http_exchange *exchange, const char *path, const char *body);

/* A `port` of 0 selects a free one. Returns null on failure. */
http_server *http_server_start(int port, http_handler handler, void *context, error_info *error);
void http_server_stop(http_server *server);
/* Returns the base URL, which contains the token. */
string_buffer http_server_format_url(const http_server *server);

/* Blocks until the server has work, `other_fd` is readable, a signal arrives or `timeout_ms` passes. A negative
 * `other_fd` is ignored. Returns true if `other_fd` is readable or closed. */
bool http_server_wait(const http_server *server, int other_fd, int timeout_ms);
/* Performs all pending I/O, and calls the handler for each complete request. */
void http_server_process_requests(http_server *server);

/* Copies `bytes`. */
void http_exchange_respond(http_exchange *exchange, http_status status, const char *content_type, const void *bytes,
                           size_t size);
void http_exchange_respond_with_text(http_exchange *exchange, http_status status, const char *text);
/* Returns true if the client has closed the connection. */
bool http_exchange_is_abandoned(const http_exchange *exchange);
