/* Runs libmicrohttpd from the caller's event loop. A connection is suspended while its response is pending. */
#include "cli/preview/http_server.h"

#include "cli/preview/access_policy.h"
#include "cli/preview/microhttpd_api.h"
#include "core/base/memory.h"

#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

static constexpr unsigned MAX_CONNECTIONS = 256;
static constexpr unsigned IDLE_TIMEOUT_SECONDS = 30;
static constexpr size_t MAX_HEADER_SIZE = 32 << 10;

static const char *const security_headers[][2] = {
    {"Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                                "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
                                "require-trusted-types-for 'script'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
};

struct http_server {
    microhttpd_api api;
    struct MHD_Daemon *daemon;
    access_policy policy;
    http_handler handler;
    void *context;
};

struct http_exchange {
    const microhttpd_api *api;
    struct MHD_Connection *connection;
    const char *path;
    char *body; /* Null unless the method is POST. */
    size_t body_size, body_capacity;
    bool is_suspended, has_response;
    unsigned status;
    struct MHD_Response *response; /* Null with `has_response` if its allocation failed. */
};

void http_exchange_respond(http_exchange *exchange, http_status status, const char *content_type, const void *bytes,
                           size_t size) {
    const microhttpd_api *api = exchange->api;
    exchange->has_response = true;
    exchange->status = status;
    exchange->response = api->create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY);
    if (exchange->response) api->add_response_header(exchange->response, "Content-Type", content_type);
    for (int i = 0; i < COUNT_OF(security_headers) && exchange->response; i++)
        api->add_response_header(exchange->response, security_headers[i][0], security_headers[i][1]);
    if (exchange->is_suspended) api->resume_connection(exchange->connection);
}

void http_exchange_respond_with_text(http_exchange *exchange, http_status status, const char *text) {
    http_exchange_respond(exchange, status, "text/plain; charset=utf-8", text, strlen(text));
}

bool http_exchange_is_abandoned(const http_exchange *exchange) {
    const int fd =
        exchange->api->get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    return poll(&(struct pollfd){.fd = fd, .events = POLLRDHUP}, 1, 0) > 0;
}

static const char *get_header(const http_exchange *exchange, const char *name) {
    return exchange->api->lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

/* Responds to a request that is rejected for its headers, before any of its body is read. */
static void check_headers(const http_server *server, http_exchange *exchange, const char *url, const char *method) {
    const char *length_text = get_header(exchange, "Content-Length");
    const size_t length = length_text ? strtoull(length_text, nullptr, 10) : 0;
    const bool is_post = strcmp(method, "POST") == 0;
    exchange->path =
        access_policy_authorize(&server->policy, url, get_header(exchange, "Host"), get_header(exchange, "Origin"));
    if (!exchange->path) {
        http_exchange_respond_with_text(exchange, HTTP_FORBIDDEN,
                                        "forbidden; open the URL that fogsim preview printed");
    } else if (!is_post && strcmp(method, "GET") != 0) {
        http_exchange_respond_with_text(exchange, HTTP_METHOD_NOT_ALLOWED, "expected the method GET or POST");
    } else if (get_header(exchange, "Transfer-Encoding")) {
        http_exchange_respond_with_text(exchange, HTTP_LENGTH_REQUIRED, "a request body needs a Content-Length");
    } else if (length > (is_post ? HTTP_MAX_BODY_SIZE : 0)) {
        http_exchange_respond_with_text(
            exchange, HTTP_CONTENT_TOO_LARGE,
            string_buffer_format("the request body is over the limit of %zu bytes", is_post ? HTTP_MAX_BODY_SIZE : 0)
                .text);
    } else if (is_post) {
        exchange->body = MEM_NEW(char, length + 1);
        exchange->body_capacity = length;
    }
}

/* libmicrohttpd calls it for the headers, for each part of the body, for the complete request, and after a resume. */
static enum MHD_Result handle_request(void *context, struct MHD_Connection *connection, const char *url,
                                      const char *method, const char *, const char *chunk, size_t *chunk_size,
                                      void **request_state) {
    const http_server *server = context;
    http_exchange *exchange = *request_state;
    if (!exchange) {
        exchange = MEM_NEW(http_exchange, 1);
        *exchange = (http_exchange){.api = &server->api, .connection = connection};
        *request_state = exchange;
        check_headers(server, exchange, url, method);
        if (!exchange->has_response) return MHD_YES;
    } else if (*chunk_size > 0) {
        if (*chunk_size > exchange->body_capacity - exchange->body_size) return MHD_NO;
        memcpy(exchange->body + exchange->body_size, chunk, *chunk_size);
        exchange->body_size += *chunk_size;
        *chunk_size = 0;
        return MHD_YES;
    } else if (!exchange->has_response) {
        server->handler(server->context, exchange, exchange->path, exchange->body);
    }
    if (exchange->has_response) return server->api.queue_response(connection, exchange->status, exchange->response);
    exchange->is_suspended = true;
    server->api.suspend_connection(connection);
    return MHD_YES;
}

static void free_exchange(void *, struct MHD_Connection *, void **request_state, enum MHD_RequestTerminationCode) {
    http_exchange *exchange = *request_state;
    if (!exchange) return;
    if (exchange->response) exchange->api->destroy_response(exchange->response);
    mem_free(exchange->body);
    mem_free(exchange);
    *request_state = nullptr;
}

/* Returns the listening socket, or -1. It replaces a `*port` of 0 with the port that the system chose. */
static int listen_on_loopback(int *port, error_info *error) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t address_size = sizeof address;
    const int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, (struct sockaddr *)&address, address_size) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, (struct sockaddr *)&address, &address_size) == 0) {
        *port = ntohs(address.sin_port);
        return fd;
    }
    error_set(error, ERROR_SYSTEM, "cannot listen on 127.0.0.1:%d: %s", *port, strerror(errno));
    if (fd >= 0) close(fd);
    return -1;
}

http_server *http_server_start(int port, http_handler handler, void *context, error_info *error) {
    http_server *server = MEM_NEW(http_server, 1);
    *server = (http_server){.handler = handler, .context = context};
    const int listen_fd = microhttpd_load_api(&server->api, error) ? listen_on_loopback(&port, error) : -1;
    if (listen_fd >= 0 && access_policy_init(&server->policy, port, error)) {
        /* clang-format off */
        server->daemon = server->api.start_daemon(
            MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, nullptr, nullptr, handle_request, server,
            MHD_OPTION_LISTEN_SOCKET, listen_fd,
            MHD_OPTION_NOTIFY_COMPLETED, free_exchange, nullptr,
            MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS,
            MHD_OPTION_CONNECTION_TIMEOUT, IDLE_TIMEOUT_SECONDS,
            MHD_OPTION_CONNECTION_MEMORY_LIMIT, MAX_HEADER_SIZE,
            MHD_OPTION_END);
        /* clang-format on */
    }
    if (server->daemon) return server;
    error_set(error, ERROR_SYSTEM, "cannot start the HTTP server: %s", strerror(errno));
    if (listen_fd >= 0) close(listen_fd);
    mem_free(server);
    return nullptr;
}

void http_server_stop(http_server *server) {
    server->api.stop_daemon(server->daemon);
    mem_free(server);
}

string_buffer http_server_format_url(const http_server *server) {
    return string_buffer_format("http://127.0.0.1:%d/%s/", server->policy.port, server->policy.token);
}

bool http_server_wait(const http_server *server, int other_fd, int timeout_ms) {
    MHD_UNSIGNED_LONG_LONG server_timeout_ms = 0;
    if (server->api.get_timeout(server->daemon, &server_timeout_ms) == MHD_YES &&
        server_timeout_ms < (unsigned)timeout_ms)
        timeout_ms = (int)server_timeout_ms;
    const int epoll_fd = server->api.get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    struct pollfd fds[] = {{.fd = other_fd, .events = POLLIN}, {.fd = epoll_fd, .events = POLLIN}};
    return poll(fds, COUNT_OF(fds), timeout_ms) > 0 && fds[0].revents;
}

void http_server_process_requests(http_server *server) {
    server->api.run(server->daemon);
}
