/* With --remote-debugging-pipe, Chromium reads null-terminated JSON from descriptor 3, and writes it to descriptor 4.
 */
#include "tests/support/browser.h"

#include "cli/platform/subprocess.h"
#include "core/base/string_buffer.h"
#include "core/json/accessors.h"
#include "tests/support/testing.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

static constexpr int TIMEOUT_SECONDS = 120;
static constexpr int COMMAND_FD = 3;
static constexpr int RESPONSE_FD = 4;

typedef struct {
    pid_t pid;
    FILE *stream;
    string_buffer session_id;
    int command_count;
    cJSON *message; /* The latest one. */
    bool is_page_loaded;
} browser_state;

static browser_state browser;

[[noreturn]] static void execute_chromium(int socket, const char *profile_directory) {
    const int null_fd = open("/dev/null", O_WRONLY), inheritable_socket = fcntl(socket, F_DUPFD, RESPONSE_FD + 1);
    if (null_fd < 0 || inheritable_socket < 0) _exit(EXIT_FAILURE);
    dup2(null_fd, STDERR_FILENO);
    dup2(inheritable_socket, COMMAND_FD);
    dup2(inheritable_socket, RESPONSE_FD);
    closefrom(RESPONSE_FD + 1);
    setenv("XDG_CONFIG_HOME", profile_directory, true);
    setenv("XDG_CACHE_HOME", profile_directory, true);
    /* Chromium does not start as root with its sandbox. */
    execlp("chromium", "chromium", "--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic",
           "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
           "--disable-extensions", "--no-proxy-server", "--no-startup-window",
           "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
           string_buffer_format("--user-data-dir=%s", profile_directory).text,
           geteuid() == 0 ? "--no-sandbox" : nullptr, nullptr);
    _exit(EXIT_FAILURE);
}

static const char *get_string(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(json_get_member(object, key));
    return text ? text : "";
}

static void receive_message(void) {
    char *text = nullptr;
    if (getdelim(&text, &(size_t){0}, '\0', browser.stream) <= 0)
        fail_msg("chromium is missing, has exited or timed out");
    cJSON_Delete(browser.message);
    browser.message = cJSON_Parse(text);
    const char *method = get_string(browser.message, "method");
    browser.is_page_loaded |= strcmp(method, "Page.loadEventFired") == 0;
    if (json_get_member(browser.message, "error") || strcmp(method, "Runtime.exceptionThrown") == 0 ||
        json_get_member(json_get_member(browser.message, "result"), "exceptionDetails"))
        fail_msg("chromium reported: %s", text);
    free(text);
}

/* Takes ownership of `parameters`. Returns the result, which is valid until the next message. */
static const cJSON *call_method(const char *method, cJSON *parameters) {
    cJSON *command = cJSON_CreateObject();
    browser.command_count++;
    cJSON_AddNumberToObject(command, "id", browser.command_count);
    cJSON_AddStringToObject(command, "method", method);
    cJSON_AddItemToObject(command, "params", parameters);
    if (*browser.session_id.text) cJSON_AddStringToObject(command, "sessionId", browser.session_id.text);
    char *text = cJSON_PrintUnformatted(command);
    assert_true(send(fileno(browser.stream), text, strlen(text) + 1, MSG_NOSIGNAL) > 0);
    cJSON_free(text);
    cJSON_Delete(command);
    do receive_message();
    while (cJSON_GetNumberValue(json_get_member(browser.message, "id")) != browser.command_count);
    return json_get_member(browser.message, "result");
}

/* In the JSON `format`, ' stands for ". */
PRINTF_LIKE(2) static const cJSON *call_formatted(const char *method, const char *format, ...) {
    string_buffer text = {};
    va_list arguments;
    va_start(arguments, format);
    string_buffer_append_va_list(&text, "", format, arguments);
    va_end(arguments);
    char *json = requote_json(text.text);
    cJSON *parameters = cJSON_Parse(json);
    free(json);
    return call_method(method, parameters);
}

void browser_start(const char *profile_directory) {
    int sockets[2];
    const struct timeval timeout = {.tv_sec = TIMEOUT_SECONDS};
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets), 0);
    assert_int_equal(setsockopt(sockets[0], SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout), 0);
    browser.pid = subprocess_fork(SIGKILL);
    if (browser.pid == 0) execute_chromium(sockets[1], profile_directory);
    close(sockets[1]);
    browser.stream = fdopen(sockets[0], "r");
    const char *target_id = get_string(call_formatted("Target.createTarget", "{'url': 'about:blank'}"), "targetId");
    const cJSON *session = call_formatted("Target.attachToTarget", "{'targetId': '%s', 'flatten': true}", target_id);
    browser.session_id = string_buffer_format("%s", get_string(session, "sessionId"));
    call_formatted("Page.enable", "{}");
    call_formatted("Runtime.enable", "{}");
    call_formatted("Emulation.setFocusEmulationEnabled", "{'enabled': true}");
}

void browser_stop(void) {
    if (browser.pid <= 0) return;
    /* Chromium exits when its commands end. */
    fclose(browser.stream);
    subprocess_wait(browser.pid);
    cJSON_Delete(browser.message);
    browser = (browser_state){};
}

void browser_open_page(const char *url) {
    browser_evaluate_script("new Promise(resolve => document.readyState == 'complete' ? resolve() : onload = resolve)");
    browser.is_page_loaded = false;
    call_formatted("Page.navigate", "{'url': '%s'}", url);
    while (!browser.is_page_loaded) receive_message();
    browser_evaluate_script("window.select = selector => document.querySelector(selector), ''");
}

void browser_resize_viewport(int width, int height) {
    call_formatted("Emulation.setDeviceMetricsOverride",
                   "{'width': %d, 'height': %d, 'deviceScaleFactor': 1, 'mobile': false}", width, height);
}

const char *browser_evaluate_script(const char *format, ...) {
    char *script = nullptr;
    va_list arguments;
    va_start(arguments, format);
    assert_true(vasprintf(&script, format, arguments) > 0);
    va_end(arguments);
    cJSON *parameters = cJSON_Parse("{\"awaitPromise\": true}");
    cJSON_AddStringToObject(parameters, "expression", script);
    free(script);
    const cJSON *result = json_get_member(call_method("Runtime.evaluate", parameters), "result");
    const cJSON *value = json_get_member(result, "value");
    if (cJSON_IsBool(value)) return cJSON_IsTrue(value) ? "true" : "false";
    return get_string(result, cJSON_IsString(value) ? "value" : "description");
}

void browser_wait_until(const char *condition) {
    browser_evaluate_script(
        "new Promise((resolve, reject) => {"
        "  const test = () => (%s) && (observer.disconnect(), clearTimeout(timer), resolve());"
        "  const timer = setTimeout(() => reject(new Error(`timeout: ${test}, in: ${document.body.innerText}`)), %d);"
        "  const observer = new MutationObserver(test);"
        "  observer.observe(document, {subtree: true, attributes: true, childList: true, characterData: true});"
        "  test();"
        "})",
        condition, TIMEOUT_SECONDS / 2 * 1000);
}

void browser_press_key(const char *selector, const char *key, int key_code) {
    browser_evaluate_script("select(`%s`).focus()", selector);
    static const char *const types[] = {"rawKeyDown", "keyUp"};
    for (int i = 0; i < COUNT_OF(types); i++)
        call_formatted("Input.dispatchKeyEvent", "{'type': '%s', 'key': '%s', 'windowsVirtualKeyCode': %d}", types[i],
                       key, key_code);
}

static void send_mouse_event(const char *type, int x, int y) {
    call_formatted("Input.dispatchMouseEvent", "{'type': '%s', 'x': %d, 'y': %d, 'button': 'left', 'clickCount': 1}",
                   type, x, y);
}

void browser_drag_mouse(int x, int y, int offset_x, int offset_y) {
    send_mouse_event("mousePressed", x, y);
    send_mouse_event("mouseMoved", x + offset_x, y + offset_y);
    send_mouse_event("mouseReleased", x + offset_x, y + offset_y);
}
