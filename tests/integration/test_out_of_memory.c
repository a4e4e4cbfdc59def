/* Tests of allocation failure: its message, exit status and cleanup. */
#include "cli/output/atomic_file.h"
#include "cli/platform/out_of_memory.h"
#include "cli/platform/subprocess.h"
#include "tests/support/room_fixture.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

/* Runs `action` in a child that has the handler and writes its stderr to "stderr.txt". Returns as subprocess_wait. */
static const char *run_with_handler(void (*action)(void)) {
    fflush(nullptr);
    const pid_t child = subprocess_fork(SIGKILL);
    if (child != 0) return subprocess_wait(child);
    if (!freopen("stderr.txt", "w", stderr)) _exit(EXIT_FAILURE);
    setrlimit(RLIMIT_CORE, &(struct rlimit){});
    signal(SIGSEGV, SIG_DFL); /* Removes cmocka's handler. */
    out_of_memory_install_handler();
    action();
    _exit(EXIT_SUCCESS);
}

static void fail_while_writing(void) {
    error_info error = {};
    atomic_file incomplete;
    if (atomic_file_open(&incomplete, "output/incomplete", &error) &&
        atomic_file_write_bytes("output/complete", "", 0, &error))
        free(mem_realloc(nullptr, SIZE_MAX, 2));
}

TEST(a_failed_allocation_is_reported_and_removes_incomplete_files) {
    assert_string_equal(run_with_handler(fail_while_writing), SUBPROCESS_OUT_OF_MEMORY);
    assert_contains(run_checked("cat stderr.txt"), "out of memory; ");
    assert_string_equal(run_checked("ls -A output"), "complete\n");
}

static void fail_in_worker(void) {
    error_info error = {};
    atomic_file parent_file;
    if (!atomic_file_open(&parent_file, "output/parent", &error)) return;
    const pid_t worker = subprocess_fork(SIGKILL);
    if (worker == 0) mem_fail();
    if (subprocess_wait(worker)) atomic_file_close(&parent_file, &error);
}

TEST(a_worker_leaves_the_message_and_the_files_of_its_parent_to_the_parent) {
    assert_null(run_with_handler(fail_in_worker));
    assert_string_equal(run_checked("cat stderr.txt && ls -A output"), "parent\n");
}

static void crash_after_failed_mmap(void) {
    errno = ENOMEM;
    raise(SIGSEGV);
}

static void crash_with_free_memory(void) {
    errno = 0;
    raise(SIGSEGV);
}

TEST(only_a_crash_for_lack_of_memory_is_reported_as_out_of_memory) {
    assert_string_equal(run_with_handler(crash_after_failed_mmap), SUBPROCESS_OUT_OF_MEMORY);
    assert_string_equal(run_with_handler(crash_with_free_memory), strsignal(SIGSEGV));
}

/* Doubles the address space limit until the command succeeds. Below that, it must fail with status 3. */
static void check_under_limits(const char *arguments) {
    constexpr long MIN_LIMIT_KIB = 4 << 10;
    constexpr long MAX_LIMIT_KIB = 16 << 20;
    for (long limit = MIN_LIMIT_KIB; limit <= MAX_LIMIT_KIB; limit *= 2) {
        if (run_shell_command("ulimit -v %ld && fogsim --version", limit).exit_status != 0)
            continue; /* The loader failed. */
        const command_result result =
            run_shell_command("rm -rf output; ulimit -v %ld && fogsim %s >/dev/null", limit, arguments);
        if (result.exit_status == 0) return;
        if (result.exit_status != 3 || !strstr(result.stderr_text, "out of memory"))
            fail_msg("exit %d at %ld KiB from %s: %s", result.exit_status, limit, arguments, result.stderr_text);
        assert_string_equal(run_checked("find . -name '.fogsim-*'"), "");
    }
    fail_msg("%s failed under every limit", arguments);
}

TEST(commands_exit_with_3_under_any_address_space_limit) {
    if (__has_feature(address_sanitizer)) skip(); /* It reserves terabytes of address space. */
    write_json("large.json", "{'map': {'generate': {'size': [600, 600]}}, 'hero': {}, 'fog': {}}");
    check_under_limits("inspect large.json --at 0 --full");
    check_under_limits("run scenarios/room.json --frames 2 --jobs 1 --out output");
    check_under_limits("run scenarios/room.json --frames 2 --jobs 2 --out output");
    check_under_limits("approve scenarios/room.json --jobs 2 --golden output");
    check_under_limits("info");
}

TEST(a_threaded_run_succeeds_under_every_limit_above_its_minimum) {
    if (__has_feature(address_sanitizer)) skip();
    constexpr int STEP_MIB =
        48; /* Less than the 64 MiB of a malloc arena, so that each step leaves another remainder. */
    constexpr int MAX_LIMIT_MIB = 4096;
    constexpr int EXPECTED_SUCCESS_COUNT = 5;
    int success_count = 0;
    for (int limit = STEP_MIB; limit <= MAX_LIMIT_MIB && success_count < EXPECTED_SUCCESS_COUNT; limit += STEP_MIB) {
        const command_result result = run_shell_command(
            "ulimit -v %d && fogsim run scenarios/room.json --at 0 --size 1280x720 --jobs 2 --out frame.png",
            limit << 10);
        if (result.exit_status == 0) success_count++;
        if (result.exit_status != 0 && success_count > 0) fail_msg("failed at %d MiB: %s", limit, result.stderr_text);
    }
    assert_int_equal(success_count, EXPECTED_SUCCESS_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(a_failed_allocation_is_reported_and_removes_incomplete_files),
        sandboxed_test(a_worker_leaves_the_message_and_the_files_of_its_parent_to_the_parent),
        sandboxed_test(only_a_crash_for_lack_of_memory_is_reported_as_out_of_memory),
        room_test(commands_exit_with_3_under_any_address_space_limit),
        room_test(a_threaded_run_succeeds_under_every_limit_above_its_minimum),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
