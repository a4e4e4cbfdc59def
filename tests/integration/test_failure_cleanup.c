/* Tests of the files, processes and messages that remain after a signal, a killed subprocess or an I/O error. */
#include "tests/support/room_fixture.h"

#define CHILD_PIDS "$(grep -ls \"^PPid:.$run$\" /proc/[0-9]*/status | cut -d/ -f3)"
/* A long run with two workers and ffmpeg. For the shell command `action`, $run is its PID and $children are its
 * children's. */
#define WHILE_RUNNING(action) \
    "mkdir -p bin && echo 'exec cat >/dev/null' >bin/ffmpeg && chmod +x bin/ffmpeg; " \
    "PATH=bin:$PATH setsid env --default-signal=INT " RUN_ROOM \
    "--size 32x20 --frames 999999 --jobs 2 --out d --video d/v.mp4 --sheet d/s.png & " \
    "run=$!; " WAIT_FOR_FILE("d/frame_000003.png") "children=" CHILD_PIDS "; echo $children >children; " action \
                                                   "; wait $run 2>/dev/null"
#define FIND_CHILD_PID(name) "$(for c in $children; do grep -q " name " /proc/$c/comm && echo $c; done | head -1)"

static void assert_single_line_error(command_result result, int status, const char *message) {
    assert_command_error(result, status, message);
    assert_ptr_equal(strchr(result.stderr_text, '\n'), result.stderr_text + strlen(result.stderr_text) - 1);
}

static void assert_clean_exit(const char *list_command) {
    assert_string_equal(run_checked("wc -w <children"), "3\n");
    run_checked("for c in $(cat children); do i=0; while grep -qs '^State:.[^ZX]' /proc/$c/status; do "
                "[ $((i += 1)) -lt 300 ] || exit; sleep 0.01; done; done");
    assert_string_equal(run_checked("%s d | grep -v '^frame_......\\.png$'", list_command), "run.json\n");
    run_checked("fogsim diff d d/.");
}

TEST(signal_or_killed_child_leaves_complete_files_no_process_and_one_error) {
    const struct {
        const char *command;
        int status;
        const char *message;
    } cases[] = {{WHILE_RUNNING("kill -INT -$run"), 128 + 2, "run the same command again"},
                 {WHILE_RUNNING("kill -9 " FIND_CHILD_PID("fogsim")), 3, "a worker died (Killed); "},
                 {WHILE_RUNNING("kill -9 " FIND_CHILD_PID("cat")), 3, "d/v.mp4: ffmpeg failed (Killed); "}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_single_line_error(run_shell_command("rm -rf d; %s", cases[i].command), cases[i].status,
                                 cases[i].message);
        assert_clean_exit("ls -A");
    }
}

TEST(sigkill_leaves_only_temporary_files_that_the_next_run_removes) {
    /* The children are stopped first, so that none exits because of a closed pipe. */
    assert_int_equal(run_shell_command("%s", WHILE_RUNNING("kill -STOP $children; kill -9 $run")).exit_status, 128 + 9);
    assert_clean_exit("ls");
    assert_string_equal(run_checked(RUN_ROOM "--frames 1 --out d >/dev/null && ls -A d | xargs"),
                        "frame_000001.png run.json trace.jsonl\n");
}

/* Runs `action` while two workers of `test` simulate scenarios that would take minutes. */
#define WHILE_TESTING(action) \
    "fogsim test --jobs 2 --json a.json & run=$!; for i in $(seq 3000); do children=" CHILD_PIDS "; " \
    "[ $(echo $children | wc -w) = 2 ] && break; sleep 0.01; done; " action "; wait $run 2>/dev/null"

TEST(test_stops_its_workers_after_a_signal_or_a_killed_worker) {
    write_json("scenarios/room.json", "{'duration': 10000, 'hero': {}, 'fog': {'radius': 100}, 'golden': 'state'}");
    run_checked("cp scenarios/room.json scenarios/other.json");
    assert_single_line_error(run_shell_command("%s", WHILE_TESTING("kill $run")), 128 + 15, "interrupted");
    assert_single_line_error(run_shell_command("%s", WHILE_TESTING("kill -9 " FIND_CHILD_PID("fogsim"))), 3,
                             "a worker died (Killed); ");
    run_checked("test ! -e a.json");
}

TEST(bench_reports_a_killed_worker_even_if_sigchld_was_ignored) {
    assert_single_line_error(
        run_shell_command("env --ignore-signal=CHLD fogsim bench scenarios/room.json --no-render --frames 999999 & "
                          "run=$!; for i in $(seq 3000); do child=" CHILD_PIDS "; [ \"$child\" ] && break; "
                          "sleep 0.01; done; kill -9 ${child:-$run}; wait $run"),
        3, "the benchmark worker process died (Killed)");
}

/* Each command writes over 4 KiB into d. `test` writes its report as `diff` does. */
static const char *const writing_commands[] = {RUN_ROOM "--frames 1 --out d", "fogsim approve --jobs 1 --golden d",
                                               "fogsim diff a.png a.png --report d"};

static void write_test_image(void) {
    write_png("a.png", &(image_buffer){1, 1, 3, (uint8_t[4]){}});
}

TEST(full_disk_leaves_no_partial_file) {
    if (run_shell_command("mkdir d && unshare -rm mount -t tmpfs none d").exit_status != 0) skip();
    write_test_image();
    for (int i = 0; i < COUNT_OF(writing_commands); i++) {
        /* The first small file fills the file system's only page. */
        const command_result result =
            run_shell_command("unshare -rm sh -c 'mount -t tmpfs -o size=4k none d; %s >/dev/null; status=$?; "
                              "find d -type f ! -name run.json ! -name report.json; exit $status'",
                              writing_commands[i]);
        assert_single_line_error(result, 3, "No space left on device; free some space");
        assert_string_equal(result.stdout_text, "");
    }
}

TEST(read_only_directory_is_reported) {
    /* In a new user namespace, root has only the permissions of the directory's owner. */
    const char *as_owner = strcmp(run_checked("mkdir -m 555 d; id -u"), "0\n") == 0 ? "unshare -U" : "";
    if (run_shell_command("%s true", as_owner).exit_status != 0) skip();
    write_test_image();
    for (int i = 0; i < COUNT_OF(writing_commands); i++)
        assert_single_line_error(run_shell_command("%s %s", as_owner, writing_commands[i]), 3,
                                 "Permission denied; choose a writable directory");
}

TEST(a_limit_on_file_sizes_stops_ffmpeg_and_keeps_the_earlier_video) {
    assert_single_line_error(run_shell_command("printf 'old\\0\\0\\0' >v.gif; ulimit -f 8; " RUN_ROOM
                                               "--frames 6 --jobs 1 --layers none --out d --video v.gif"),
                             3, "File too large");
    assert_string_equal(run_checked("head -c 3 v.gif; find . -name '.fogsim*'"), "old");
}

TEST(broken_pipe_is_reported_and_files_are_still_written) {
    const char *const commands[] = {"inspect scenarios/room.json --frames 999999", "approve --set golden=false",
                                    "test --set golden=state --junit a.xml", "diff a.png a.png"};
    write_test_image();
    for (int i = 0; i < COUNT_OF(commands); i++)
        assert_single_line_error(run_shell_command("rm -f p; mkfifo p; exec 3<>p 4>p 3<&-; fogsim %s >&4", commands[i]),
                                 3, "cannot print the results");
    assert_contains(run_checked("cat a.xml"), "</testsuites>");
}

TEST(missing_ffmpeg_or_mesa_modifies_no_file) {
    run_checked(
        "mkdir d && echo '{\"fogsim\": \"0\", \"settings\": {\"frames\": 1, \"every\": 1}}' >d/run.json && touch "
        "d/trace.jsonl && cp -R d before");
    assert_single_line_error(
        run_shell_command("PATH=nowhere \"$FOGSIM\" run scenarios/room.json --out d --video d/v.mp4"), 3,
        "install ffmpeg");
    const char *const commands[] = {RUN_ROOM "--out d --sheet d/s.png", "fogsim test --report d",
                                    "fogsim approve --golden d"};
    for (int i = 0; i < COUNT_OF(commands); i++)
        assert_single_line_error(run_shell_command(WITHOUT_GL "%s", commands[i]), 3, "install libosmesa6");
    run_checked("diff -r before d");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        room_test(signal_or_killed_child_leaves_complete_files_no_process_and_one_error),
        room_test(sigkill_leaves_only_temporary_files_that_the_next_run_removes),
        room_test(test_stops_its_workers_after_a_signal_or_a_killed_worker),
        room_test(bench_reports_a_killed_worker_even_if_sigchld_was_ignored),
        room_test(full_disk_leaves_no_partial_file),
        room_test(read_only_directory_is_reported),
        room_test(a_limit_on_file_sizes_stops_ffmpeg_and_keeps_the_earlier_video),
        room_test(broken_pipe_is_reported_and_files_are_still_written),
        room_test(missing_ffmpeg_or_mesa_modifies_no_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
