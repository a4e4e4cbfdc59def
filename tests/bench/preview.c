/* Times `fogsim preview` in headless Chromium, and measures its memory over many reloads. Each argument is the
 * operand and the flags of one preview to time instead of the default ones. */
#include "cli/platform/path.h"
#include "tests/support/browser.h"
#include "tests/support/preview_client.h"
#include "tests/support/sandbox.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static constexpr int SAMPLE_COUNT = 20;
static constexpr int PLAYBACK_SECONDS = 4;
static constexpr int RELOAD_COUNT = 1000;
static constexpr int RELOADS_PER_ROW = 200;

static const char page_script[] = {
#embed "preview.js" suffix(, 0)
};

static double get_cpu_milliseconds(pid_t pid) {
    clockid_t clock;
    struct timespec time = {};
    if (clock_getcpuclockid(pid, &clock) == 0) clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void print_slider_latency(const preview_process *server, const char *selector) {
    const pid_t worker = preview_find_worker(server);
    const double start_time = get_cpu_milliseconds(worker);
    printf(" %s", browser_evaluate_script("measureSlider(`%s`, %d)", selector, SAMPLE_COUNT));
    printf(" %6.0f |", (get_cpu_milliseconds(worker) - start_time) / SAMPLE_COUNT);
}

/* The slider moves at the last frame, which takes longest to simulate again. */
static void measure_page(const char *arguments) {
    preview_process server = preview_start_server(arguments);
    browser_open_page(server.url.text);
    browser_wait_until("select('#viewer').ariaBusy == 'false'");
    browser_evaluate_script("%s", page_script);
    printf("%-40s |", arguments);
    print_slider_latency(&server, "#scrubber");
    printf(" %s |", browser_evaluate_script("measurePlayback(%d)", PLAYBACK_SECONDS));
    browser_evaluate_script("moveSlider(select('#scrubber'), 1)");
    const bool has_fog = strcmp(browser_evaluate_script("select('#clear-map').disabled"), "false") == 0;
    print_slider_latency(&server,
                         has_fog ? "[data-path^='fog.'] [type=range]" : "[data-path='shatter.power'] [type=range]");
    putchar('\n');
    fflush(stdout);
    preview_stop_server(&server);
}

static double get_resident_mib(pid_t pid) {
    return strtod(run_checked("awk '/^VmRSS/ {print $2}' /proc/%d/status", pid), nullptr) / 1024;
}

/* Each reload is a save by rename, and then the requests that the page makes. */
static void measure_reloads(void) {
    static const char format[] = "{'extends': 'scenarios/props.json', 'fog': {}, 'weather': {}, 'seed': %d}";
    write_json("reloaded.json", string_buffer_format(format, 0).text);
    preview_process server = preview_start_server("reloaded.json --size 160x90");
    int generation = preview_wait_for_change(&server, 0);
    printf("\nreloads  server MiB  worker MiB\n");
    for (int i = 1; i <= RELOAD_COUNT; i++) {
        write_json("next.json", string_buffer_format(format, i).text);
        assert_int_equal(rename("next.json", "reloaded.json"), 0);
        generation = preview_wait_for_change(&server, generation);
        assert_int_equal(preview_fetch_path(&server, "scenario", nullptr).status, 200);
        assert_int_equal(preview_fetch_path(&server, "frame", "{'frame': 90}").status, 200);
        if (i != 1 && i % RELOADS_PER_ROW != 0) continue;
        printf("%7d %11.1f %11.1f\n", i, get_resident_mib(server.pid), get_resident_mib(preview_find_worker(&server)));
        fflush(stdout);
    }
    preview_stop_server(&server);
}

int main(int argc, char **argv) {
    static const char *const default_arguments[] = {
        "scenarios/dungeon.json --size 960x540", "scenarios/dungeon.json --size 1280x720",
        "scenarios/village.json --size 960x540", "scenarios/street.json --size 960x540",
        "scenarios/ruins.json --size 960x540"};
    if (sandbox_setup(nullptr) != 0) {
        fputs("set FOGSIM to the absolute path of the program, and run this from the repository root\n", stderr);
        return EXIT_FAILURE;
    }
    browser_start(path_canonicalize("profile").text);
    browser_resize_viewport(1440, 900);
    printf("%-40s | %20s | %13s | %20s |\n", "", "seek, ms", "playback", "slider, ms");
    printf("%-40s | median    max worker |    fps max ms | median    max worker |\n", "");
    for (int i = 1; i < argc; i++) measure_page(argv[i]);
    for (int i = 0; i < COUNT_OF(default_arguments) && argc == 1; i++) measure_page(default_arguments[i]);
    puts("worker: its mean CPU time. max ms: the longest delay of a shown frame behind the wall clock.");
    browser_stop();
    if (argc == 1) measure_reloads();
    return sandbox_teardown(nullptr) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
