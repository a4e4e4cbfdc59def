/* `fogsim diff`, on files and on directories. */
#include "tests/support/room_fixture.h"

#define DIFF_BOTH "fogsim diff " FIRST_GOLDEN " " SECOND_GOLDEN

TEST(two_files_are_compared_and_their_difference_is_drawn) {
    assert_output_contains("fogsim diff " FIRST_GOLDEN " " FIRST_GOLDEN, 0, "identical");
    assert_output_contains(WITHOUT_GL DIFF_BOTH " --out diff.png --json diff.json --report report", 1,
                           "off by more than 3 levels");
    image_buffer difference = read_png("diff.png");
    assert_true(difference.width == 160 && difference.height == 96);
    image_free(&difference);
    run_checked("grep -q window_outliers diff.json && grep -q 'class=\"difference\"' report/index.html");
}

TEST(the_limits_can_be_set) {
    assert_output_contains(DIFF_BOTH " --set golden.threshold=255 --set golden.max_mean_shift=255", 0,
                           "within the limits");
    assert_output_contains(DIFF_BOTH " --set golden.treshold=9", 2, "did you mean \"threshold\"?");
    assert_output_contains(DIFF_BOTH " --set fog.radius=9", 2, "expected a limit");
}

TEST(a_size_mismatch_fails_and_an_invalid_file_is_an_input_error) {
    run_checked("fogsim run scenarios/room.json --at 1 --size 8x8 --out small.png && head -c 60 small.png >cut.png");
    assert_output_contains("fogsim diff small.png " FIRST_GOLDEN, 1, "wrong size: small.png is 8x8");
    assert_output_contains("fogsim diff small.png cut.png --json diff.json", 2, "cut.png is truncated");
    assert_output_contains("fogsim diff none.png small.png", 2, "none.png: no such file");
    assert_output_contains("fogsim diff golden small.png", 2, "two PNG files, or two directories");
    assert_output_contains("fogsim diff scenarios scenarios", 2, "found no PNG file");
    assert_output_contains(DIFF_BOTH " --out ./" SECOND_GOLDEN, 2, "this command reads that file");
    run_checked("test ! -e diff.json && fogsim test");
}

TEST(directories_are_compared_by_file_and_a_missing_file_fails) {
    assert_output_contains("cp -R golden other && fogsim diff golden other", 0, "2 images passed");
    run_checked("cp " FIRST_GOLDEN " other/room/frame_000060.png && cp " FIRST_GOLDEN " other/extra.png");
    const char *output =
        assert_output_contains("fogsim diff golden other --out differences", 1, "2 of 3 images failed");
    assert_contains(output, "FAIL extra.png: golden/extra.png is missing");
    assert_string_equal(run_checked("find differences -type f"), "differences/room/frame_000060.png\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        approved_room_test(two_files_are_compared_and_their_difference_is_drawn),
        approved_room_test(the_limits_can_be_set),
        approved_room_test(a_size_mismatch_fails_and_an_invalid_file_is_an_input_error),
        approved_room_test(directories_are_compared_by_file_and_a_missing_file_fails),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
