/* `fogsim bench`. No test depends on elapsed time: each baseline is edited to be extremely fast or slow. */
#include "cli/base/exit_status.h"
#include "cli/bench/bench_run.h"
#include "core/json/accessors.h"
#include "core/json/document.h"
#include "tests/support/sandbox.h"

#include <signal.h>

#define SIMULATION_FLAGS "--no-render --frames 20 --repeat 1"
#define RENDER_FLAGS "--size 32x18 --frames 4 --repeat 1"

static const cJSON *get_run(const json_document *document, int index) {
    return cJSON_GetArrayItem(json_get_member(document->root, "runs"), index);
}

static double get_statistic(const cJSON *run, const char *system, const char *name) {
    return json_get_number(json_get_member(json_get_member(run, "systems"), system), name);
}

static void assert_bench_exits(int status, const char *arguments_text, const char *message) {
    const command_result result = run_shell_command("fogsim bench %s", arguments_text);
    assert_contains(status == EXIT_CHECK_FAILED ? result.stdout_text : result.stderr_text, message);
    assert_int_equal(result.exit_status, status);
}

TEST(each_scenario_is_run_with_each_combination_of_the_sweeps) {
    write_json("levels/a.json", "{'hero': {}, 'fog': {}}");
    write_json("levels/deep/b.json", "{'weather': {}}");
    const char *table = run_checked("fogsim bench levels --no-render --repeat 2 --set seed=3 --sweep duration=0.5,1"
                                    " --sweep dt=1/60,1/20 --json b.json");
    assert_contains(table, "\ndeep/b dt=1/20 duration=1: 20 frames");
    json_document document = read_json("b.json");
    assert_near(json_get_number(document.root, "version"), 1, 0);
    assert_true(*json_get_string(document.root, "cpu") && cJSON_IsNull(json_get_member(document.root, "mesa")));
    assert_int_equal(cJSON_GetArraySize(json_get_member(document.root, "runs")), 8);
    for (int i = 0; i < 8; i++) {
        const cJSON *run = get_run(&document, i), *systems = json_get_member(run, "systems");
        const int frames = (int[]){30, 10, 60, 20}[i % 4];
        assert_string_equal(json_get_string(run, "scenario"), i < 4 ? "a" : "deep/b");
        assert_near(json_get_number(run, "frames"), frames, 0);
        /* Three steps in a frame are one call. */
        assert_near(get_statistic(run, i < 4 ? "fog" : "weather", "calls"), frames, 0);
        assert_near(get_statistic(run, "load", "calls"), 1, 0);
        assert_int_equal(cJSON_GetArraySize(systems), i < 4 ? 3 : 2);
        assert_int_equal(cJSON_GetArraySize(json_get_member(systems->child, "repeats_ms")), 2);
    }
    char *set = cJSON_PrintUnformatted(json_get_member(get_run(&document, 1), "set"));
    assert_string_equal(set, "[\"seed=3\",\"duration=0.5\",\"dt=1/20\"]");
    free(set);
    json_free(&document);
}

TEST(bake_is_timed_at_load_and_in_the_frames_that_fracture) {
    write_json("pot.json", "{'objects': [{'shape': 'pot'}], 'events': [{'at': 0.1, 'set': {'shatter.pieces': 3}}]}");
    run_checked("fogsim bench pot.json --no-render --repeat 1 --frames 5 --json early.json");
    run_checked("fogsim bench pot.json " SIMULATION_FLAGS " --json late.json");
    json_document early = read_json("early.json"), late = read_json("late.json");
    assert_near(get_statistic(get_run(&early, 0), "bake", "calls"), 1, 0);
    assert_in_range(get_statistic(get_run(&late, 0), "bake", "calls"), 2, 4);
    json_free(&early);
    json_free(&late);
}

static void assert_slices_fill_their_frames(const cJSON *events, int frames) {
    double now = 0, frame_end = 0;
    int frame_index = 0;
    for (const cJSON *event = events->child->next; event; event = event->next) {
        assert_near(json_get_number(event, "ts"), now, 1e-4);
        if (strcmp(json_get_string(event, "cat"), "frame") == 0) {
            assert_near(now, frame_end, 1e-4);
            assert_near(json_get_number(json_get_member(event, "args"), "frame"), frame_index, 0);
            frame_index++;
            frame_end = now + json_get_number(event, "dur");
        } else {
            now += json_get_number(event, "dur");
        }
    }
    assert_near(now, frame_end, 1e-4);
    assert_int_equal(frame_index, frames + 1);
}

TEST(rendering_times_each_pass_and_removes_its_images) {
    write_json("a\"b.json", "{'hero': {}, 'fog': {}, 'weather': {'schedule': [{'preset': 'rain'}], 'puddles': true}}");
    run_checked("mkdir tmp && TMPDIR=tmp fogsim bench a*.json " RENDER_FLAGS
                " --every 2 --jobs 2 --json b.json --profile p.json"
                " && rmdir tmp && test ! -e out");
    json_document document = read_json("b.json"), profile = read_json("p.json");
    assert_contains(json_get_string(document.root, "mesa"), "Mesa");
    assert_near(get_statistic(get_run(&document, 0), "fog", "calls"), 4, 0);
    for (profile_zone zone = PROFILE_ZONE_SETUP; zone < PROFILE_ZONE_COUNT; zone++)
        assert_near(get_statistic(get_run(&document, 0), profile_zone_names[zone], "calls"), 2, 0);
    const cJSON *events = json_get_member(profile.root, "traceEvents");
    assert_string_equal(json_get_string(json_get_member(events->child, "args"), "name"), "a\"b");
    assert_slices_fill_their_frames(events, 4);
    json_free(&document);
    json_free(&profile);
}

TEST(an_interrupted_benchmark_removes_its_images_and_writes_nothing) {
    const command_result result =
        run_shell_command("mkdir tmp; TMPDIR=tmp fogsim bench scenarios/dungeon.json --json b.json & "
                          "while kill -0 $! && test -z \"$(ls tmp)\"; do sleep 0.01; done; kill $!; wait $!");
    assert_int_equal(result.exit_status, 128 + SIGTERM);
    run_checked("rmdir tmp && test ! -e b.json");
}

TEST(a_budget_fails_if_it_is_not_met_or_checks_nothing) {
    assert_contains(run_checked("fogsim bench scenarios/dungeon.json scenarios/village.json " SIMULATION_FLAGS
                                " --budget fog.calls=20 --budget FPS=0 --budget peak_rss_mb=1e9"),
                    "the budget fog.calls=20 is met in 1 run\n");
    assert_bench_exits(1, "scenarios/dungeon.json " SIMULATION_FLAGS " --budget fog.calls=19 --json b.json",
                       "FAIL dungeon: the budget fog.calls=19 is not met: the value is 20");
    assert_true(path_exists("b.json"));
    assert_bench_exits(1, "scenarios/dungeon.json " SIMULATION_FLAGS " --budget fps=1e30", "fps=1e30 is not met");
    assert_bench_exits(1, "scenarios/dungeon.json " SIMULATION_FLAGS " --budget peak_rss_mb=0",
                       "peak_rss_mb=0 is not met");
    assert_bench_exits(1, "scenarios/dungeon.json " SIMULATION_FLAGS " --budget debris.max_us=9",
                       "no run has any debris");
}

/* Writes base.json, a baseline of the dungeon in which every system's total is `total_ms`. */
static void write_baseline(const char *flags, const char *total_ms) {
    run_checked("fogsim bench scenarios/dungeon.json " SIMULATION_FLAGS " %s --json made.json && "
                "sed 's/\"total_ms\":.*/\"total_ms\": %s,/' made.json >base.json",
                flags, total_ms);
}

TEST(a_slowdown_fails_only_after_further_repeats) {
    write_baseline("", "1e9");
    assert_contains(run_checked("fogsim bench scenarios/dungeon.json " SIMULATION_FLAGS " --baseline base.json"),
                    "ok   no slowdown");
    assert_bench_exits(1,
                       "scenarios/dungeon.json " SIMULATION_FLAGS
                       " --baseline base.json --set objects.0.shape=pot --set shatter.pieces=200",
                       "and is not in the baseline");
    write_baseline("", "1e-9");
    assert_bench_exits(1, "scenarios/dungeon.json " SIMULATION_FLAGS " --baseline base.json --json b.json",
                       "FAIL dungeon: load takes");
    json_document document = read_json("b.json");
    assert_int_equal(
        cJSON_GetArraySize(json_get_member(json_get_member(get_run(&document, 0), "systems")->child, "repeats_ms")),
        11);
    json_free(&document);
}

TEST(a_run_without_a_comparable_baseline_fails) {
    write_baseline("--sweep seed=1,2 --sweep fog.radius=3", "1e9");
    assert_contains(run_checked("fogsim bench scenarios/dungeon.json " SIMULATION_FLAGS
                                " --sweep fog.radius=3 --sweep seed=2 --baseline base.json"),
                    "base.json also has 1 other run");
    assert_bench_exits(1, "scenarios/dungeon.json " SIMULATION_FLAGS " --baseline base.json",
                       "dungeon: base.json has no such run");
    write_baseline("", "1e9");
    assert_bench_exits(1, "scenarios/dungeon.json " SIMULATION_FLAGS " --frames 5 --baseline base.json",
                       "it has 5 frames, none drawn, but in base.json it has 20 frames");
    run_checked("sed -i 's/\"simulation\":.*/\"simulation\": 1e9/' base.json");
    assert_bench_exits(1, "scenarios/dungeon.json " SIMULATION_FLAGS " --baseline base.json", "cannot be compared");
}

TEST(an_invalid_baseline_is_rejected) {
    const char *const cases[][2] = {
        {"s/\"version\":.*/\"version\": 2,/", "base.json:2:2: version: this file is in format version 2"},
        {"s/\"runs\"/\"walks\"/", "base.json: this is not a baseline"},
        {"s/\"total_ms\":.*/\"total_ms\": \"3\",/", "runs.0.systems.load.total_ms: expected a number of 0 or more"},
        {"/\"spread\"/d", "runs.0.systems.load: \"spread\" is missing"},
        {"s/\"simulation\":.*/\"simulation\": 0/", "expected a number over 0"},
        {"s/\"sweep\":.*/\"sweep\": [1],/", "expected a list of text"},
        {"$d", "base.json:"}};
    write_baseline("", "1");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        run_checked("sed '%s' made.json >base.json", cases[i][0]);
        assert_bench_exits(2, "scenarios/dungeon.json " SIMULATION_FLAGS " --baseline base.json", cases[i][1]);
    }
}

TEST(invalid_arguments_are_rejected_before_anything_is_written) {
    const char *const cases[][2] = {
        {"--budget fgo.p95_us=5", "did you mean \"fog\"?"},
        {"--budget fog.p95=5", "did you mean \"p95_us\"?"},
        {"--budget fog=5", "as in fog.p95_us"},
        {"--budget fog.p95_us=5ms", "with no unit"},
        {"--budget fog.p95_us=nan", "a number of 0 or more"},
        {"--budget terrain.p95_us=5", "--no-render leaves this pass out"},
        {"--sweep fog.radius", "expected PATH=A,B,C"},
        {"--sweep fog.radius=3,,4", "a value is missing"},
        {"--sweep fog.radius=3,3", "listed twice"},
        {"--sweep 'size=[64,36'", "brackets do not match"},
        {"--sweep fog.radius=3,9999", "--sweep fog.radius=9999"},
        {"--sweep seed=1 --sweep seed=2", "swept twice"},
        {"--sweep seed=1,2 --set seed=3", "--set changes the same path"},
        {"--sweep duration=1,2", "--frames would override it"},
        {"--sweep seed=$(seq -s, 101) --sweep fog.radius=$(seq -s, 100)", "over the limit of 10,000"},
        {"--max-regression 0.1", "such as 10%"},
        {"--max-regression 5%", "needs a --baseline"},
        {"--baseline scenarios/rooms.json", "this is not a baseline"},
        {"--profile scenarios/dungeon.json", "this command reads that file"},
        {"--profile ./b.json", "--json also writes b.json"},
        {"--profile scenarios", "not a regular file"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_bench_exits(
            2, path_format("scenarios/dungeon.json " SIMULATION_FLAGS " --json b.json %s", cases[i][0]).text,
            cases[i][1]);
        assert_false(path_exists("b.json"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(each_scenario_is_run_with_each_combination_of_the_sweeps),
        sandboxed_test(bake_is_timed_at_load_and_in_the_frames_that_fracture),
        sandboxed_test(rendering_times_each_pass_and_removes_its_images),
        sandboxed_test(an_interrupted_benchmark_removes_its_images_and_writes_nothing),
        sandboxed_test(a_budget_fails_if_it_is_not_met_or_checks_nothing),
        sandboxed_test(a_slowdown_fails_only_after_further_repeats),
        sandboxed_test(a_run_without_a_comparable_baseline_fails),
        sandboxed_test(an_invalid_baseline_is_rejected),
        sandboxed_test(invalid_arguments_are_rejected_before_anything_is_written),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
