/* Which files a run may replace in its output directory, and which runs may share that directory. */
#include "tests/support/room_fixture.h"

/* Starts a run into d, and stops it with SIGSTOP once `frame` exists. Its process id is in $run. */
#define START_AND_STOP(flags, frame) \
    RUN_SMALL_ROOM "--frames 19999 --out d " flags \
                   " >/dev/null 2>&1 & run=$!; " WAIT_FOR_FILE("d/" frame) "kill -STOP $run; "
#define KILL_AND_EXIT "; status=$?; kill -9 $run; wait; exit $status"
#define NOT_LISTED "no run.json says that an earlier one wrote it"
#define IN_USE "--out d: another fogsim run is writing to this directory"

/* The user's image is a valid frame of the same size, so only run.json distinguishes it from an output. */
static int setup_user_image(void **state) {
    if (room_setup(state) != 0) return -1;
    run_checked(RUN_SMALL_ROOM "--at 1 --out user.png");
    return 0;
}
#define user_image_test(test) cmocka_unit_test_setup_teardown(test, setup_user_image, sandbox_teardown)

TEST(a_frame_that_the_earlier_run_did_not_write_is_neither_replaced_nor_removed) {
    const char *const cases[][2] = {
        {"--range 1:2", "frame_000020.png"},  {"--shard 1/2", "frame_000020.png"},
        {"--every 3", "frame_000020.png"},    {"--range 2:20 --every 2 --shard 1/3", "frame_000004.png"},
        {"--layers fog", "frame_000020.png"}, {"--layers color,fog --range 1:2", "frame_000020.fog.png"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *name = cases[i][1];
        run_checked("rm -rf d before; " RUN_SMALL_ROOM "--frames 20 --out d %s && cp user.png d/%s && cp -R d before",
                    cases[i][0], name);
        assert_contains(assert_output_contains(RUN_SMALL_ROOM "--frames 20 --layers color,fog --out d", 2, NOT_LISTED),
                        name);
        run_checked("diff -r before d && " RUN_SMALL_ROOM "--frames 1 --out d && cmp user.png d/%s && rm d/%s", name,
                    name);
        assert_string_equal(run_checked("ls -A d | xargs"), "frame_000001.png run.json trace.jsonl\n");
    }
}

TEST(a_range_or_shard_rejects_only_the_foreign_frames_that_it_draws) {
    run_checked(RUN_SMALL_ROOM "--frames 9 --range 1:2 --out d && cp user.png d/frame_000008.png");
    run_checked(RUN_SMALL_ROOM "--frames 9 --range 3:4 --out d && " RUN_SMALL_ROOM "--frames 9 --shard 1/2 --out d");
    assert_output_contains(RUN_SMALL_ROOM "--frames 9 --range 8:9 --out d", 2, NOT_LISTED);
    assert_output_contains(RUN_SMALL_ROOM "--frames 9 --shard 2/2 --out d", 2, NOT_LISTED);
    run_checked("cmp user.png d/frame_000008.png");
}

TEST(an_interrupted_run_accounts_for_exactly_the_frames_that_it_wrote) {
    const char *const signals[] = {"TERM", "KILL"};
    for (int i = 0; i < COUNT_OF(signals); i++) {
        run_shell_command("rm -rf d; " START_AND_STOP("", "frame_000003.png") "kill -%s $run; kill -CONT $run; wait",
                          signals[i]);
        run_checked("cp user.png d/frame_019000.png");
        assert_output_contains(RUN_SMALL_ROOM "--frames 19999 --out d", 2,
                               "d/frame_019000.png: this run would overwrite it");
        run_checked(RUN_SMALL_ROOM "--frames 1 --out d");
        assert_string_equal(run_checked("ls -A d | xargs"), "frame_000001.png frame_019000.png run.json trace.jsonl\n");
    }
}

TEST(a_frame_that_appears_during_the_run_is_not_replaced) {
    const command_result result = run_shell_command(RUN_SMALL_ROOM "--frames 5000 --out d & run=$!; " WAIT_FOR_FILE(
        "d/frame_000001.png") "kill -STOP $run; "
                              "name=$(printf d/frame_%%06d.png $(($(ls d | wc -l) + 5))); cp user.png $name; kill "
                              "-CONT $run; "
                              "wait $run; status=$?; cmp user.png $name && exit $status");
    assert_command_error(result, 2, NOT_LISTED);
}

TEST(an_earlier_frame_that_is_now_an_input_or_foreign_text_is_not_removed) {
    run_checked(RUN_SMALL_ROOM "--frames 3 --out d && cp -R d before");
    assert_output_contains(RUN_SMALL_ROOM "--frames 1 --out d --set textures.flagstone=../d/frame_000003.png", 2,
                           "--out d/frame_000003.png: this command reads that file");
    run_checked("diff -r before d && echo notes | tee d/frame_000002.png >before/frame_000002.png");
    assert_output_contains(RUN_SMALL_ROOM "--frames 1 --out d", 2, "--out d/frame_000002.png: this is a text file");
    run_checked("diff -r before d");
}

TEST(metadata_without_a_frame_list_accounts_for_images_of_its_size) {
    run_checked(RUN_SMALL_ROOM "--frames 9 --range 1:3 --out d && " RUN_ROOM
                               "--at 1 --size 8x8 --out d/frame_000009.png");
    write_json("d/run.json", "{'version': 1, 'scenario': 'room', 'fingerprint': '0123456789abcdef', 'settings': "
                             "{'frames': 9, 'every': 1, 'layers': ['color'], 'dt': 0.02, 'size': [32, 20], 'set': []}, "
                             "'fogsim': '0.1.0', 'backend': 'osmesa', 'renderer': 'llvmpipe', 'mesa': '4.5'}");
    assert_output_contains(RUN_SMALL_ROOM "--frames 9 --out d", 2, "d/frame_000009.png: this run would overwrite it");
    run_checked(RUN_SMALL_ROOM "--frames 1 --out d");
    assert_string_equal(run_checked("ls -A d | xargs"), "frame_000001.png frame_000009.png run.json trace.jsonl\n");
}

TEST(a_replayed_trace_is_never_rewritten) {
    run_checked(RUN_SMALL_ROOM "--dt real --frames 5 --out d && ln d/trace.jsonl link.jsonl");
    run_checked(RUN_SMALL_ROOM
                "--replay d/trace.jsonl --layers fog --out d && test d/trace.jsonl -ef link.jsonl && cp -R d before");
    assert_output_contains(RUN_SMALL_ROOM "--replay link.jsonl --set fog.radius=2 --out d", 2,
                           "--out d/trace.jsonl: this command reads");
    run_checked("diff -r before d");
}

TEST(a_concurrent_run_is_rejected_unless_both_are_parts_of_one_run) {
    const struct {
        const char *first_flags, *second_flags;
        int status;
    } cases[] = {{"", "--frames 2", 2},
                 {"", "--frames 19999", 2},
                 {"", "--frames 19999 --range 1:2", 2},
                 {"--shard 1/2", "--frames 19999", 2},
                 {"--shard 1/2", "--frames 19999 --shard 2/2 --set seed=2", 2},
                 {"--range 1:19000", "--frames 19999 --range 1:2 --set seed=2", 2},
                 {"--range 1:19000", "--frames 19999 --range 1:2 --dt real", 2},
                 {"--range 1:19000", "--frames 19999 --range 19999:19999", 0},
                 {"--shard 1/2", "--frames 19999 --shard 19998/19999", 0}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const command_result result = run_shell_command("rm -rf d; " START_AND_STOP("%s", "frame_000001.png")
                                                            RUN_SMALL_ROOM "--out d %s" KILL_AND_EXIT,
                                                        cases[i].first_flags, cases[i].second_flags);
        assert_int_equal(result.exit_status, cases[i].status);
        if (result.exit_status != 0) assert_contains(result.stderr_text, IN_USE);
        /* The first run was killed: it leaves no lock, and every frame of both runs is accounted for. */
        run_checked("test -e d/frame_000001.png && " RUN_SMALL_ROOM "--frames 2 --every 2 --out d");
        assert_string_equal(run_checked("ls -A d | xargs"), "frame_000002.png run.json trace.jsonl\n");
    }
}

TEST(runs_that_start_together_never_mix_their_frames) {
    run_checked("for radius in 2 3 4; do " RUN_SMALL_ROOM
                "--frames 40 --set fog.radius=$radius --out r$radius || exit; done");
    run_shell_command("for radius in 2 3 4; do " RUN_SMALL_ROOM
                      "--frames 40 --set fog.radius=$radius --out d & done; wait");
    run_checked("diff -r r2 d || diff -r r3 d || diff -r r4 d");
}

TEST(concurrent_ranges_replace_an_earlier_run_and_give_the_files_of_one_run) {
    run_checked(RUN_SMALL_ROOM "--frames 30 --out complete && " RUN_SMALL_ROOM "--frames 40 --set seed=2 --out d");
    run_checked("printf '%%s\\n' 1:12 10:20 21:30 | xargs -P3 -I@ " RUN_SMALL_ROOM "--frames 30 --range @ --out d");
    run_checked("diff -r complete d");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        user_image_test(a_frame_that_the_earlier_run_did_not_write_is_neither_replaced_nor_removed),
        user_image_test(a_range_or_shard_rejects_only_the_foreign_frames_that_it_draws),
        user_image_test(an_interrupted_run_accounts_for_exactly_the_frames_that_it_wrote),
        user_image_test(a_frame_that_appears_during_the_run_is_not_replaced),
        room_test(an_earlier_frame_that_is_now_an_input_or_foreign_text_is_not_removed),
        room_test(metadata_without_a_frame_list_accounts_for_images_of_its_size),
        room_test(a_replayed_trace_is_never_rewritten),
        room_test(a_concurrent_run_is_rejected_unless_both_are_parts_of_one_run),
        room_test(runs_that_start_together_never_mix_their_frames),
        room_test(concurrent_ranges_replace_an_earlier_run_and_give_the_files_of_one_run),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
