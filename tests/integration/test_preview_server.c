/* The HTTP interface of `fogsim preview`: its frames, its reloads, its guards and its recovery from failures. */
#include "core/json/accessors.h"
#include "tests/support/preview_client.h"
#include "tests/support/sandbox.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#define server_test(test) cmocka_unit_test_setup_teardown(test, sandbox_setup, stop_server)

static preview_process server;

static int stop_server(void **state) {
    return preview_stop_server(&server) | sandbox_teardown(state);
}

static void start_minimal_server(void) {
    write_json("a.json", "{'size': [32, 32], 'hero': {}}");
    server = preview_start_server("a.json");
}

/* Writes the frame for `request` to `path`, and returns the command that the server gives for it. */
static string_buffer save_frame(const char *request, const char *path) {
    const http_response response = preview_fetch_path(&server, "frame", request);
    if (response.status != 200) fail_msg("status %d for %s: %s", response.status, request, response.body);
    const size_t line_size = strcspn(response.body, "\n") + 1;
    write_file(path, response.body + line_size, response.body_size - line_size);
    cJSON *metadata = cJSON_ParseWithLength(response.body, line_size);
    const string_buffer command =
        string_buffer_format("%s", cJSON_GetStringValue(json_get_member(metadata, "command")));
    cJSON_Delete(metadata);
    return command;
}

static void assert_frame_equals_its_command(const char *request) {
    run_checked("%s --out expected.png && cmp actual.png expected.png", save_frame(request, "actual.png").text);
}

static void assert_response(int connection, int expected_status, const char *expected_text) {
    const http_response response = preview_receive_response(connection);
    assert_contains(response.body, expected_text);
    assert_int_equal(response.status, expected_status);
}

static void assert_frame_response(const char *request, int expected_status, const char *expected_text) {
    assert_response(preview_send_request(&server, "frame", request), expected_status, expected_text);
}

TEST(a_frame_is_that_of_run_whatever_was_requested_before) {
    server = preview_start_server("scenarios/ruins.json --size 96x54 --dt 1/30 --set 'slow_motion=[{\"from\": 6, "
                                  "\"until\": 7, \"speed\": 0.5}]'");
    save_frame("{'frame': 999999}", "actual.png");
    save_frame("{'frame': 260}", "actual.png");
    assert_frame_equals_its_command("{'frame': 232}");
    save_frame("{'frame': 232, 'set': ['shatter.pieces=7'], 'layers': 'ids', 'size': '64x64'}", "actual.png");
    assert_frame_equals_its_command("{'frame': 241, 'set': ['shatter.pieces=7'], 'versus': ['objects.pillar.yaw=30']}");
}

TEST(an_override_replaces_those_of_the_command_line_at_or_below_its_path) {
    write_json("a.json", "{'size': [96, 96], 'hero': {}, 'fog': {}}");
    server = preview_start_server("a.json --set fog.radius=2 --set fog.rays=true --set hero.torch.color=#ff0000 "
                                  "--versus hero.scale=2");
    static const char request[] = "{'set': ['fog.radius=4', 'hero.torch=false'], 'versus': ['hero.scale=3']}";
    assert_contains(save_frame(request, "actual.png").text,
                    "--at 0 --set fog.rays=true --set fog.radius=4 --set hero.torch=false --versus hero.scale=3");
    assert_frame_equals_its_command(request);
}

/* Runs `command`, and returns once the server has reported a change. */
static void change_files(const char *command) {
    const int generation = preview_wait_for_change(&server, 0);
    run_checked("%s", command);
    assert_true(preview_wait_for_change(&server, generation) > generation);
}

TEST(every_file_that_a_load_reads_or_misses_is_watched) {
    write_json("a.json", "{'extends': 'base.json', 'size': [48, 48]}");
    write_json("base.json", "{'objects': [{'shape': 'box', 'texture': 'texture.png'}]}");
    write_json("moved.json", "{'objects': [{'shape': 'box', 'texture': 'new/texture.png'}]}");
    run_checked("cp scenarios/vault-tiles.png texture.png");
    server = preview_start_server("a.json");
    save_frame("{}", "before.png");
    assert_frame_equals_its_command("{'set': ['objects.0.yaw=30']}"); /* It reuses the texture and its mipmap. */

    change_files("cp before.png texture.png");
    assert_frame_equals_its_command("{}");
    run_checked("! cmp -s before.png actual.png");
    change_files(": >a.json");
    assert_frame_response("{}", 422, "a.json:1:1");
    change_files("echo '{\"extends\": \"base.json\", \"size\": [48, 48]}' >>a.json");
    save_frame("{}", "actual.png");
    change_files("mv moved.json base.json");
    assert_frame_response("{}", 422, "new/texture.png: cannot read it");
    change_files("mkdir new && ln -s ../scenarios/vault-tiles.png new/texture.png");
    save_frame("{}", "actual.png");
    run_checked("cmp before.png actual.png");
}

TEST(a_crashed_or_blocked_worker_is_replaced) {
    start_minimal_server();
    change_files("mkfifo pipe.json && echo '{\"extends\": \"pipe.json\"}' >next.json && mv next.json a.json");
    int connection = preview_send_request(&server, "frame", "{}");
    int pipe_fd = open("pipe.json", O_WRONLY); /* It returns once the worker reads the pipe. */
    assert_int_equal(kill(preview_find_worker(&server), SIGKILL), 0);
    assert_response(connection, 500, "the worker process died");
    close(pipe_fd);

    connection = preview_send_request(&server, "frame", "{}");
    pipe_fd = open("pipe.json", O_WRONLY);
    assert_response(preview_send_request(&server, "", nullptr), 200, "<!doctype html>");
    close(connection);
    change_files("echo '{\"size\": [8, 8]}' >next.json && mv next.json pipe.json");
    assert_frame_response("{}", 200, "\"frame\":1,");
    close(pipe_fd);
}

static void assert_get_status(const char *target, const char *headers, int expected_status) {
    const int connection = preview_send_raw(&server, "GET %s HTTP/1.1\r\n%sConnection: close\r\n\r\n", target, headers);
    const int status = preview_receive_response(connection).status;
    if (status != expected_status)
        fail_msg("status %d, expected %d, for %s\n%s", status, expected_status, target, headers);
}

static void check_token_and_paths(const char *host) {
    static const char *const unauthorized_targets[] = {"/", "/index.html", "/scenario", "/changes/0", "//"};
    for (int i = 0; i < COUNT_OF(unauthorized_targets); i++) assert_get_status(unauthorized_targets[i], host, 403);
    assert_int_equal(strlen(server.token), 32);
    for (size_t i = 1; i <= strlen(server.token) + 1; i++) {
        string_buffer target = string_buffer_format("/%s/", server.token);
        target.text[i] = target.text[i] == '0' ? '1' : '0';
        assert_get_status(target.text, host, 403);
    }
    static const char *const unknown_paths[] = {"a.json", "../a.json", "%2e%2e/a.json", "scenarios/dungeon.json",
                                                "frame"};
    for (int i = 0; i < COUNT_OF(unknown_paths); i++)
        assert_get_status(string_buffer_format("/%s/%s", server.token, unknown_paths[i]).text, host, 404);
}

static void check_host_and_origin(const char *host) {
    const string_buffer target = string_buffer_format("/%s/", server.token);
    const int port = server.port;
    const struct {
        string_buffer headers;
        int status;
    } cases[] = {
        {string_buffer_format("%sOrigin: http://127.0.0.1:%d\r\n", host, port), 200},
        {string_buffer_format("Host: localhost:%d\r\nOrigin: http://localhost:%d\r\n", port, port), 200},
        {string_buffer_format("Host: other.invalid:%d\r\n", port), 403},
        {string_buffer_format("Host: localhost.invalid:%d\r\n", port), 403},
        {string_buffer_format("Host: 127.0.0.1:%d0\r\n", port), 403},
        {{"Host: 127.0.0.1\r\n"}, 403},
        {{""}, 403},
        {string_buffer_format("%sOrigin: null\r\n", host), 403},
        {string_buffer_format("%sOrigin: http://other.invalid\r\n", host), 403},
        {string_buffer_format("%sOrigin: http://127.0.0.1:%d\r\n", host, port + 1), 403},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) assert_get_status(target.text, cases[i].headers.text, cases[i].status);
}

static void check_size_limits(const char *host) {
    const string_buffer start =
        string_buffer_format("/%s/frame HTTP/1.1\r\n%sConnection: close\r\n", server.token, host);
    assert_response(preview_send_raw(&server, "POST %sContent-Length: 65536\r\n\r\n%65536s", start.text, "{}"), 200,
                    "");
    assert_response(preview_send_raw(&server, "POST %sContent-Length: 65537\r\n\r\n", start.text), 413, "65536 bytes");
    assert_response(preview_send_raw(&server, "POST %sTransfer-Encoding: chunked\r\n\r\n", start.text), 411, "");
    assert_response(preview_send_raw(&server, "PUT %s\r\n", start.text), 405, "");
    /* The server may reset the connection before its response is read. */
    const int status =
        preview_receive_response(preview_send_raw(&server, "GET %sX: %040000d\r\n\r\n", start.text, 0)).status;
    assert_true(status == 431 || status == 0);
}

TEST(only_the_printed_url_gives_access_and_no_request_names_a_file) {
    start_minimal_server();
    const string_buffer files = string_buffer_format("%s", run_checked("ls -lAR --full-time | cksum"));
    assert_string_equal(
        run_checked("awk '$4 == \"0A\" && $2 ~ /:%04X$/ {print substr($2, 1, 9)}' /proc/net/tcp", server.port),
        "0100007F:\n");
    const string_buffer host = string_buffer_format("Host: 127.0.0.1:%d\r\n", server.port);
    check_token_and_paths(host.text);
    check_host_and_origin(host.text);
    check_size_limits(host.text);
    const char *headers = preview_fetch_path(&server, "", nullptr).headers;
    assert_contains(headers, "Content-Security-Policy: default-src 'none'; script-src 'self';");
    assert_contains(headers, "X-Content-Type-Options: nosniff");
    assert_null(strstr(preview_fetch_path(&server, "fields", nullptr).body, "\"key\":\"model\""));

    static const char *const invalid_cases[][2] = {
        {"{'set': ['extends=scenarios/dungeon.json']}", "cannot name a file"},
        {"{'versus': 'hero={\\'model\\': \\'a.json\\'}'}", "cannot name a file"},
        {"{'replay': 'a.json'}", "unknown request key"},
        {"{'out': 'b.png'}", "unknown request key"},
        {"{'set': [1]}", "expected a string"},
        {"{'frame': 1e99}", "expected a non-negative integer"},
        {"{'layers': 'none'}", "--layers none: expected"},
        {"{'size': '9999x9999'}", "--size 9999x9999: expected"},
        {"{'set': ['hero.speed=-1']}", "--set hero.speed=-1"},
        {"[]", "not a JSON object"},
        {"", "not a JSON object"},
    };
    for (int i = 0; i < COUNT_OF(invalid_cases); i++)
        assert_frame_response(invalid_cases[i][0], 422, invalid_cases[i][1]);
    assert_frame_response("{}", 200, "");
    assert_string_equal(run_checked("ls -lAR --full-time | cksum"), files.text);

    assert_output_contains(string_buffer_format("fogsim preview a.json --port %d", server.port).text, 3,
                           "cannot listen on 127.0.0.1");
    /* A pending request does not prevent a clean exit. */
    const int connection = preview_send_request(&server, "changes/1", nullptr);
    assert_frame_response("{}", 200, "");
    assert_int_equal(preview_stop_server(&server), 0);
    close(connection);
}

TEST(invalid_input_or_a_missing_library_ends_the_command_at_the_start) {
    assert_output_contains("fogsim preview missing.json", 2, "missing.json: cannot read it");
    assert_output_contains("echo {} | fogsim preview /dev/stdin", 2, "save it as a file");
    assert_output_contains("fogsim preview scenarios/dungeon.json --dt real", 2, "expected a fixed dt");
    assert_output_contains("fogsim preview scenarios/dungeon.json --port 65536", 2, "--port 65536: expected");
    assert_output_contains(WITHOUT_LIBRARIES("libmicrohttpd.so.12") "fogsim preview scenarios/dungeon.json", 3,
                           "install libmicrohttpd12");
    assert_output_contains(WITHOUT_LIBRARIES("libmicrohttpd.so.12") "fogsim validate scenarios/dungeon.json", 0,
                           "valid");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        server_test(a_frame_is_that_of_run_whatever_was_requested_before),
        server_test(an_override_replaces_those_of_the_command_line_at_or_below_its_path),
        server_test(every_file_that_a_load_reads_or_misses_is_watched),
        server_test(a_crashed_or_blocked_worker_is_replaced),
        server_test(only_the_printed_url_gives_access_and_no_request_names_a_file),
        server_test(invalid_input_or_a_missing_library_ends_the_command_at_the_start),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
