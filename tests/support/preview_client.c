/* A blocking HTTP/1.1 client with one request for each connection. */
#include "tests/support/preview_client.h"

#include "cli/platform/subprocess.h"
#include "tests/support/testing.h"

#include <netinet/in.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static constexpr int TIMEOUT_SECONDS = 120;

preview_process preview_start_server(const char *arguments) {
    int output[2];
    assert_int_equal(pipe(output), 0);
    preview_process server = {.pid = subprocess_fork(SIGKILL)};
    if (server.pid == 0) {
        signal(SIGINT, SIG_DFL); /* A shell ignores it in a background job. */
        dup2(output[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", string_buffer_format("exec \"$FOGSIM\" preview %s", arguments).text, nullptr);
        _exit(EXIT_FAILURE);
    }
    close(output[1]);
    string_buffer message = {};
    assert_true(read(output[0], message.text, sizeof message.text - 1) > 0);
    close(output[0]);
    assert_contains(message.text, "http://127.0.0.1:");
    const char *url = strstr(message.text, "http://127.0.0.1:");
    char *path = nullptr;
    server.url = string_buffer_format("%.*s", (int)strcspn(url, "\n"), url);
    server.port = (int)strtol(url + strlen("http://127.0.0.1:"), &path, 10);
    snprintf(server.token, sizeof server.token, "%.*s", (int)strcspn(path + 1, "/"), path + 1);
    return server;
}

int preview_stop_server(preview_process *server) {
    int status = 0;
    if (server->pid > 0 && kill(server->pid, SIGINT) == 0) waitpid(server->pid, &status, 0);
    server->pid = 0;
    return status;
}

pid_t preview_find_worker(const preview_process *server) {
    /* Not every kernel has /proc/PID/task/PID/children. */
    const string_buffer command = string_buffer_format("grep -ls '^PPid:.%d$' /proc/[0-9]*/status", server->pid);
    FILE *output = popen(command.text, "r"); /* NOLINT(cert-env33-c,bugprone-command-processor) */
    char path[64] = "";
    const bool is_found = output && fgets(path, sizeof path, output);
    if (output) pclose(output);
    assert_true(is_found);
    return (pid_t)strtol(path + strlen("/proc/"), nullptr, 10);
}

int preview_send_raw(const preview_process *server, const char *format, ...) {
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)server->port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const struct timeval timeout = {.tv_sec = TIMEOUT_SECONDS};
    const int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0) abort();
    assert_int_equal(setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout), 0);
    assert_int_equal(connect(connection, (const struct sockaddr *)&address, sizeof address), 0);
    char *request = nullptr;
    va_list arguments;
    va_start(arguments, format);
    const int size = vasprintf(&request, format, arguments);
    va_end(arguments);
    assert_true(send(connection, request, (size_t)size, MSG_NOSIGNAL) > 0);
    free(request);
    return connection;
}

int preview_send_request(const preview_process *server, const char *path, const char *body) {
    char *json = requote_json(body ? body : "");
    const int connection = preview_send_raw(
        server, "%s /%s/%s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nConnection: close\r\nContent-Length: %zu\r\n\r\n%s",
        body ? "POST" : "GET", server->token, path, server->port, strlen(json), json);
    free(json);
    return connection;
}

http_response preview_receive_response(int connection) {
    constexpr int CHUNK_SIZE = 1 << 16;
    static VEC(char) bytes;
    bytes.count = 0;
    for (ssize_t size = 1; size > 0; bytes.count += (int)MAX(size, 0)) {
        VEC_RESERVE(bytes, bytes.count + CHUNK_SIZE);
        size = read(connection, bytes.items + bytes.count, CHUNK_SIZE);
    }
    close(connection);
    bytes.items[bytes.count] = '\0';
    char *separator = strstr(bytes.items, "\r\n\r\n");
    if (!separator) return (http_response){.headers = "", .body = ""};
    *separator = '\0';
    const char *body = separator + strlen("\r\n\r\n");
    return (http_response){(int)strtol(bytes.items + strlen("HTTP/1.1 "), nullptr, 10), bytes.items, body,
                           (size_t)(bytes.items + bytes.count - body)};
}

int preview_wait_for_change(const preview_process *server, int generation) {
    const http_response response =
        preview_fetch_path(server, string_buffer_format("changes/%d", generation).text, nullptr);
    assert_int_equal(response.status, 200);
    return (int)strtol(response.body, nullptr, 10);
}
