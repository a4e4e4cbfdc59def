/* The event loop: it routes requests, queues jobs for the worker, and polls the files that the worker has read.
 *
 *     GET  NAME       a file of page_assets.h
 *     GET  fields     field_catalog.h
 *     GET  scenario   PREVIEW_JOB_SCENARIO
 *     POST frame      PREVIEW_JOB_FRAME, for the request of frame_request.h
 *     GET  changes/N  the file generation, once it is not N */
#include "cli/preview/preview_server.h"

#include "cli/jobs/scenario_input.h"
#include "cli/options/option_parsers.h"
#include "cli/platform/interrupt.h"
#include "cli/platform/path.h"
#include "cli/platform/system_info.h"
#include "cli/preview/field_catalog.h"
#include "cli/preview/http_server.h"
#include "cli/preview/page_assets.h"
#include "cli/preview/worker_process.h"
#include "core/base/string_util.h"

#include <stdio.h>

static constexpr int POLL_INTERVAL_MS = 25;
/* An abandoned job is cancelled after this time. A shorter one costs less than a new worker. */
static constexpr double CANCEL_DELAY_SECONDS = 0.5;

typedef struct {
    http_exchange *exchange;
    preview_job job;
} queued_job;

typedef struct {
    http_server *http;
    worker_process worker;
    VEC(queued_job) queue;
    http_exchange *active_exchange; /* That of the running job, or null. */
    double job_start_time;
    file_watcher watcher;
    int file_generation;
    VEC(http_exchange *) change_listeners;
} preview_server;

static void respond_with_generation(const preview_server *server, http_exchange *exchange) {
    http_exchange_respond_with_text(exchange, HTTP_OK, string_buffer_format("%d", server->file_generation).text);
}

static void respond_with_catalog(http_exchange *exchange) {
    cJSON *catalog = field_catalog_create();
    char *text = cJSON_PrintUnformatted(catalog);
    http_exchange_respond(exchange, HTTP_OK, "application/json", text, strlen(text));
    cJSON_free(text);
    cJSON_Delete(catalog);
}

static void respond_with_cancellation(http_exchange *exchange) {
    http_exchange_respond_with_text(exchange, HTTP_SERVICE_UNAVAILABLE, "the request was cancelled");
}

static void route_request(void *context, http_exchange *exchange, const char *path, const char *body) {
    preview_server *server = context;
    const page_asset *asset = page_assets_find_file(path);
    if (body && strcmp(path, "frame") == 0) {
        VEC_PUSH(server->queue, (queued_job){exchange, {.kind = PREVIEW_JOB_FRAME, .body = body}});
    } else if (!body && strcmp(path, "scenario") == 0) {
        VEC_PUSH(server->queue, (queued_job){exchange, {.kind = PREVIEW_JOB_SCENARIO}});
    } else if (!body && strcmp(path, "fields") == 0) {
        respond_with_catalog(exchange);
    } else if (!body && strcmp(path, string_buffer_format("changes/%d", server->file_generation).text) == 0) {
        VEC_PUSH(server->change_listeners, exchange);
    } else if (!body && string_starts_with(path, "changes/")) {
        respond_with_generation(server, exchange);
    } else if (!body && asset) {
        http_exchange_respond(exchange, HTTP_OK, asset->content_type, asset->bytes, asset->size);
    } else {
        http_exchange_respond_with_text(exchange, HTTP_NOT_FOUND, "not found");
    }
}

static void start_next_job(preview_server *server) {
    while (!server->active_exchange && server->queue.count > 0) {
        queued_job next = server->queue.items[0];
        server->queue.count--;
        memmove(server->queue.items, server->queue.items + 1, (size_t)server->queue.count * sizeof next);
        next.job.file_generation = server->file_generation;
        error_info error = {};
        if (http_exchange_is_abandoned(next.exchange)) {
            respond_with_cancellation(next.exchange);
        } else if (worker_process_submit_job(&server->worker, next.job, &error)) {
            server->active_exchange = next.exchange;
            server->job_start_time = system_info_get_monotonic_time();
        } else {
            http_exchange_respond_with_text(next.exchange, HTTP_INTERNAL_SERVER_ERROR, error.message);
        }
    }
}

static preview_reply receive_reply(preview_server *server) {
    const preview_reply reply = worker_process_receive_reply(&server->worker);
    if (reply.file_path) file_watcher_add_file(&server->watcher, reply.file_path, reply.stamp);
    return reply;
}

static void handle_reply(preview_server *server) {
    const preview_reply reply = receive_reply(server);
    if (reply.file_path) return;
    if (reply.error == ERROR_NONE) {
        http_exchange_respond(server->active_exchange, HTTP_OK, "application/octet-stream", reply.bytes, reply.size);
    } else {
        const http_status status = reply.error == ERROR_INPUT ? HTTP_UNPROCESSABLE_CONTENT : HTTP_INTERNAL_SERVER_ERROR;
        http_exchange_respond_with_text(server->active_exchange, status, reply.bytes);
    }
    server->active_exchange = nullptr;
}

static void cancel_active_job(preview_server *server) {
    worker_process_stop(&server->worker);
    if (server->active_exchange) respond_with_cancellation(server->active_exchange);
    server->active_exchange = nullptr;
}

/* Responds to every listener if a file has changed, and otherwise releases those whose client has gone. */
static void poll_files(preview_server *server) {
    const bool has_changed = file_watcher_poll_changes(&server->watcher);
    server->file_generation += has_changed;
    for (int i = server->change_listeners.count - 1; i >= 0; i--) {
        http_exchange **listener = &server->change_listeners.items[i];
        if (!has_changed && !http_exchange_is_abandoned(*listener)) continue;
        respond_with_generation(server, *listener);
        server->change_listeners.count--;
        *listener = server->change_listeners.items[server->change_listeners.count];
    }
}

static void run_event_loop(preview_server *server) {
    constexpr double SECONDS_PER_MS = 0.001;
    double poll_time = 0;
    interrupt_defer_signals();
    while (!interrupt_consume_pending()) {
        const int worker_socket = server->active_exchange ? server->worker.socket : -1;
        if (http_server_wait(server->http, worker_socket, POLL_INTERVAL_MS)) handle_reply(server);
        const double now = system_info_get_monotonic_time();
        if (now >= poll_time) {
            poll_time = now + POLL_INTERVAL_MS * SECONDS_PER_MS;
            poll_files(server);
        }
        if (server->active_exchange && now > server->job_start_time + CANCEL_DELAY_SECONDS &&
            http_exchange_is_abandoned(server->active_exchange))
            cancel_active_job(server);
        start_next_job(server); /* The worker resumes before the previous result is sent. */
        http_server_process_requests(server->http);
        start_next_job(server);
    }
}

/* Reports an invalid scenario or flag, or a missing OpenGL, as `run` would. It also warms the worker up. */
static bool draw_first_frame(preview_server *server, error_info *error) {
    const preview_job job = {PREVIEW_JOB_FRAME, server->file_generation, "{}"};
    if (!worker_process_submit_job(&server->worker, job, error)) return false;
    preview_reply reply = receive_reply(server);
    while (reply.file_path) reply = receive_reply(server);
    return reply.error == ERROR_NONE || error_set(error, reply.error, "%s", reply.bytes);
}

static void stop_server(preview_server *server) {
    cancel_active_job(server);
    for (int i = 0; i < server->queue.count; i++) respond_with_cancellation(server->queue.items[i].exchange);
    for (int i = 0; i < server->change_listeners.count; i++)
        respond_with_cancellation(server->change_listeners.items[i]);
    http_server_stop(server->http);
    file_watcher_clear(&server->watcher);
    mem_free(server->worker.message.bytes);
    mem_free(server->queue.items);
    mem_free(server->change_listeners.items);
}

bool preview_server_execute(const parsed_arguments *args, error_info *error) {
    const char *path = args->operands.items[0];
    int port = 0;
    if (!option_parse_count(args, FLAG_PORT, UINT16_MAX, &port, error)) return false;
    if (path_is_special_file(path)) return scenario_input_reject_pipe(path, "change", error);
    preview_server server = {.worker.args = args, .file_generation = 1};
    server.http = http_server_start(port, route_request, &server, error);
    if (!server.http) return false;
    if (draw_first_frame(&server, error)) {
        printf("Previewing %s at %s\nPress Ctrl-C to stop.\n", path, http_server_format_url(server.http).text);
        fflush(stdout);
        run_event_loop(&server);
    }
    stop_server(&server);
    return true;
}
