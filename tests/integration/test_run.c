/* Tests of `fogsim run`: outputs, determinism, replay and argument validation. */
#include "tests/support/sandbox.h"

#define RUN "fogsim run scenarios/dungeon.json --size 160x90 "

TEST(run_writes_frames_trace_and_metadata) {
    assert_contains(run_checked(RUN "--frames 6 --every 3 --layers color,fog"),
                    "Wrote 2 frames of 160x90 to out/dungeon");
    assert_string_equal(
        run_checked("ls -A out/dungeon | xargs"),
        "frame_000003.fog.png frame_000003.png frame_000006.fog.png frame_000006.png run.json trace.jsonl\n");
    run_checked("fogsim inspect scenarios/dungeon.json --frames 6 | cmp - out/dungeon/trace.jsonl");
}

TEST(the_empty_scenario_lasts_five_seconds) {
    write_json("empty.json", "{}");
    assert_string_equal(run_checked("fogsim run empty.json --every 300 >/dev/null && ls out/empty | head -1"),
                        "frame_000300.png\n");
}

TEST(the_number_of_jobs_changes_no_byte) {
    run_checked("for jobs in 1 2 5; do " RUN
                "--frames 400 --every 50 --layers color,fog --jobs $jobs --out $jobs || exit; done");
    run_checked("diff -r 1 2 && diff -r 1 5");
}

TEST(frame_does_not_depend_on_previously_rendered_frames) {
    const char *const variants[] = {"", "--set stage=outdoors"};
    for (int i = 0; i < COUNT_OF(variants); i++) {
        run_checked(RUN "%s --frames 2490 --every 30 --jobs 1 --out all", variants[i]);
        run_checked(RUN "%s --at 41.5 --jobs 3 --out alone.png && cmp alone.png all/frame_002490.png", variants[i]);
        run_checked(RUN "%s --range 900:900 --out one && cmp one/frame_000900.png all/frame_000900.png", variants[i]);
    }
}

TEST(one_frame_at_30_hz_equals_two_at_60_hz) {
    run_checked(RUN "--dt 1/30 --frames 100 --every 50 --out coarse && " RUN "--frames 200 --every 100 --out fine");
    run_checked(
        "cmp coarse/frame_000050.png fine/frame_000100.png && cmp coarse/frame_000100.png fine/frame_000200.png");
}

TEST(a_replay_repeats_a_run_byte_for_byte) {
    const char *const time_steps[] = {"real", "1/7"};
    for (int i = 0; i < COUNT_OF(time_steps); i++)
        run_checked(RUN "--dt %s --frames 12 --out first && " RUN
                        "--replay first/trace.jsonl --out again && diff -r first again",
                    time_steps[i]);
}

TEST(replay_into_its_own_directory_preserves_the_trace) {
    run_checked(RUN "--dt real --frames 5 --out d && cp -R d before && " RUN
                    "--replay d/trace.jsonl --out d && diff -r d before");
    assert_int_equal(run_shell_command(RUN "--replay d/trace.jsonl --frames 2 --out d").exit_status, 2);
    assert_int_not_equal(
        run_shell_command("rm d/frame_000003.png; mkdir d/frame_000003.png; " RUN "--replay d/trace.jsonl --out d")
            .exit_status,
        0);
    run_checked("cmp d/trace.jsonl before/trace.jsonl");
}

TEST(a_run_in_real_time_ends_with_the_duration) {
    run_checked(RUN "--dt real --set duration=0.3 --set golden=false --set expect=[] --out real");
    run_checked(
        "sed 's/.*\"t\":\\([^,]*\\).*/\\1/' real/trace.jsonl | awk '$1 >= 0.3 - 1e-9 { past++ } END { exit past != "
        "1 }'");
}

TEST(trace_with_bom_and_crlf_replays_and_a_missing_line_is_located) {
    run_checked(RUN
                "--dt 0.07 --frames 3 --out first && (printf '\\357\\273\\277'; sed 's/$/\\r\\n/' first/trace.jsonl) > "
                "saved.jsonl");
    run_checked(RUN "--replay saved.jsonl --out again && diff -r first again");
    const command_result result =
        run_shell_command("sed 2d first/trace.jsonl > gap.jsonl; " RUN "--replay gap.jsonl --out gap");
    assert_command_error(result, 2, "gap.jsonl:2: this frame is out of order");
}

TEST(a_rerun_leaves_no_stale_frame_and_touches_no_other_file) {
    run_checked(RUN
                "--frames 5 --layers color,fog --out d && cd d && touch notes.txt frame_000002.keep.png frame_2.png "
                "frame_000777.png");
    run_checked(RUN "--frames 2 --out d");
    assert_string_equal(run_checked("LC_ALL=C ls -A d | xargs"),
                        "frame_000001.png frame_000002.keep.png frame_000002.png frame_000777.png "
                        "frame_2.png notes.txt run.json trace.jsonl\n");
}

TEST(a_run_never_overwrites_a_file_that_no_run_wrote) {
    const char *const names[] = {"frame_000002.png", "trace.jsonl", "run.json"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        const command_result result =
            run_shell_command("rm -rf d && mkdir d && echo mine > d/%s && " RUN "--frames 3 --out d", names[i]);
        assert_command_error(result, 2, names[i]);
        assert_string_equal(run_checked("cat d/*"), "mine\n");
    }
}

TEST(a_range_adds_to_an_identical_run_and_replaces_any_other) {
    run_checked(RUN "--frames 6 --out complete && " RUN "--frames 6 --range 1:2 --out d && " RUN
                    "--frames 6 --range 3:6 --out d");
    run_checked("diff -r complete d && " RUN "--frames 6 --range 4:4 --set fog.radius=3 --out d");
    assert_string_equal(run_checked("ls d | xargs"), "frame_000004.png run.json trace.jsonl\n");
}

TEST(invalid_arguments_exit_with_2_and_write_no_output) {
    const char *const cases[][2] = {
        {"bad.json", "bad.json:2:10: fog.raduis: unknown key; did you mean \"radius\"?"},
        {"missing.json", "missing.json: cannot read it"},
        {"scenarios", "scenarios: cannot read it"},
        {"", "needs SCENARIO"},
        {"ok.json extra", "unexpected argument \"extra\""},
        {"ok.json --frame 3", "did you mean --frames?"},
        {"ok.json --frames", "--frames needs a value"},
        {"ok.json --frames 0", "--frames 0: expected an integer"},
        {"ok.json --frames 3x", "--frames 3x: expected"},
        {"ok.json --frames 1000000", "from 1 to 999999"},
        {"ok.json --size 100", "--size 100: expected"},
        {"ok.json --dt 0.3", "--dt 0.3: expected"},
        {"ok.json --dt real --replay x", "cannot be used together"},
        {"ok.json --range 5:2", "--range 5:2: expected"},
        {"ok.json --range 1:301", "add --frames 301"},
        {"ok.json --every 301", "selects at least one"},
        {"ok.json --layers depth", "--layers depth: expected"},
        {"ok.json --layers none --at 1", "a layer for --at to draw"},
        {"ok.json --shard 0/3", "I from 1 to N"},
        {"ok.json --shard 4/3", "I from 1 to N"},
        {"ok.json --shard 1/2 --dt real", "--shard and --dt real"},
        {"ok.json --shard 1/2 --video a.mp4", "cannot be used together"},
        {"ok.json --video a.avi", "an .mp4, .webm or .gif file"},
        {"ok.json --sheet a.jpg", "a .png file"},
        {"ok.json --sheet out/ok/frame_000002.png", "--out also writes out/ok/frame_000002.png"},
        {"ok.json --versus fog.raduis=3", "--versus fog.raduis=3: fog.raduis: unknown key"},
        {"ok.json --versus dt=0.1", "share one dt"},
        {"ok.json --versus seed=2 --size 8x8", "at least 32x32"},
        {"ok.json --set hud.font=bad.json", "hud.font: bad.json: this is not a font"},
        {"ok.json --backend vulkan", "--backend vulkan: expected"},
        {"ok.json --at -1", "--at -1: expected"},
        {"ok.json --at 1 --out directory", "a .png file"},
        {"ok.json --out ok.json", "expected a directory"},
        {"ok.json --set duration=99999", "limit of 999,999 frames"},
    };
    write_json("bad.json", "{\n 'fog': {'raduis': 9}}");
    write_json("ok.json", "{}");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const command_result result = run_shell_command("fogsim run %s", cases[i][0]);
        assert_command_error(result, 2, cases[i][1]);
        assert_string_equal(result.stdout_text, "");
        assert_string_equal(run_checked("ls -A | xargs"), "bad.json golden ok.json scenarios\n");
    }
}

TEST(without_gl_a_run_gives_exit_3_and_keeps_the_earlier_one) {
    run_checked(RUN "--frames 2 --out d && cp -R d before");
    const command_result result = run_shell_command(WITHOUT_GL RUN "--frames 4 --out d");
    assert_command_error(result, 3, "install libosmesa6");
    run_checked("diff -r d before && " WITHOUT_GL "fogsim inspect scenarios/dungeon.json --at 1");
}

TEST(terminated_run_leaves_only_complete_frames) {
    const command_result result = run_shell_command(
        RUN "--frames 99999 --jobs 2 --out d & " WAIT_FOR_FILE("d/frame_000003.png") "kill $!; wait $!");
    assert_int_equal(result.exit_status, 128 + 15);
    assert_string_equal(run_checked("ls -A d | grep -v '^frame_......\\.png$'"), "run.json\n");
    assert_string_equal(run_checked(RUN "--frames 1 --out d >/dev/null && ls -A d | xargs"),
                        "frame_000001.png run.json trace.jsonl\n");
}

TEST(help_aligns_the_descriptions_of_all_flags) {
    run_checked("fogsim run --help >help && fogsim bench --help >>help");
    run_checked("awk 'match($0, /^  --[a-z-]+ [^a-z ]*(xH)? +/) { print RLENGTH }' help >description_columns");
    assert_string_equal(run_checked("sort -u description_columns | wc -l"), "1\n");
}

TEST(help_gives_an_example) {
    assert_contains(run_checked("fogsim run --help"), "Example:\n  fogsim run");
    assert_contains(run_checked("fogsim --help"), "inspect");
    assert_contains(run_checked("fogsim --version"), "fogsim 0.");
    assert_command_error(run_shell_command("fogsim rnu"), 2, "did you mean \"run\"?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(run_writes_frames_trace_and_metadata),
        sandboxed_test(the_empty_scenario_lasts_five_seconds),
        sandboxed_test(the_number_of_jobs_changes_no_byte),
        sandboxed_test(frame_does_not_depend_on_previously_rendered_frames),
        sandboxed_test(one_frame_at_30_hz_equals_two_at_60_hz),
        sandboxed_test(a_replay_repeats_a_run_byte_for_byte),
        sandboxed_test(replay_into_its_own_directory_preserves_the_trace),
        sandboxed_test(a_run_in_real_time_ends_with_the_duration),
        sandboxed_test(trace_with_bom_and_crlf_replays_and_a_missing_line_is_located),
        sandboxed_test(a_rerun_leaves_no_stale_frame_and_touches_no_other_file),
        sandboxed_test(a_run_never_overwrites_a_file_that_no_run_wrote),
        sandboxed_test(a_range_adds_to_an_identical_run_and_replaces_any_other),
        sandboxed_test(invalid_arguments_exit_with_2_and_write_no_output),
        sandboxed_test(without_gl_a_run_gives_exit_3_and_keeps_the_earlier_one),
        sandboxed_test(terminated_run_leaves_only_complete_frames),
        sandboxed_test(help_aligns_the_descriptions_of_all_flags),
        sandboxed_test(help_gives_an_example),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
