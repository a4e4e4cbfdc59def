/* Atomic writes: the overwrite rule, and the removal of stale temporary files. */
#include "cli/output/atomic_file.h"
#include "cli/output/file_operations.h"
#include "cli/output/output_guard.h"
#include "tests/support/room_fixture.h"

TEST(guard_also_applies_at_write_time) {
    run_checked("echo notes >notes.txt && cp " FIRST_GOLDEN " input.png");
    output_guard_add_input("input.png");
    const char *const paths[] = {"notes.txt", "input.png"};
    for (int i = 0; i < COUNT_OF(paths); i++) {
        assert_false(atomic_file_write_bytes(paths[i], "x", 1, &(error_info){}));
        assert_false(file_remove(paths[i], &(error_info){}));
    }
    atomic_file file;
    error_info error = {};
    assert_true(atomic_file_open(&file, "late.txt", &error));
    run_checked("echo late >late.txt");
    assert_false(atomic_file_close(&file, &error));
    assert_contains(error.message, "late.txt: this is a text file that fogsim did not write");
    assert_string_equal(run_checked("cmp input.png " FIRST_GOLDEN " && cat notes.txt late.txt"), "notes\nlate\n");
}

TEST(temporary_file_is_removed_only_after_its_writer_exits) {
    atomic_file file;
    error_info error = {};
    assert_true(atomic_file_open(&file, "d/live", &error));
    run_checked("echo partial >d/.fogsim-0123456789abcdef");
    atomic_file_remove_stale_temps("d", &error);
    assert_true(atomic_file_close(&file, &error));
    assert_string_equal(run_checked("ls -A d"), "live\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        approved_room_test(guard_also_applies_at_write_time),
        room_test(temporary_file_is_removed_only_after_its_writer_exits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
