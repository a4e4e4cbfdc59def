/* Ignored rectangles: `golden.ignore` and `diff --ignore`. */
#include "core/base/string_buffer.h"
#include "tests/support/room_fixture.h"

#define DIFF "fogsim diff original.png " FIRST_GOLDEN " "

/* Copies FIRST_GOLDEN to original.png, and then inverts the 20 x 10 pixels of it at x 30, y 40. */
static void corrupt_golden(void) {
    run_checked("cp " FIRST_GOLDEN " original.png");
    image_buffer image = read_png(FIRST_GOLDEN);
    for (int y = 40; y < 50; y++)
        for (int x = 30; x < 50; x++) image_get_pixel(&image, x, y)[0] ^= 0x80;
    write_png(FIRST_GOLDEN, &image);
    image_free(&image);
}

TEST(diff_passes_only_if_the_rectangles_cover_the_change) {
    corrupt_golden();
    assert_output_contains(DIFF "--ignore 30,40,20,10", 0, "identical, ignoring 200 pixels (1.3% of the image)");
    assert_output_contains(DIFF "--ignore 30,40,20,9", 1, "20 pixels (0.132%) off");
    assert_output_contains(DIFF "--ignore 31,40,19,10", 1, "10 pixels (0.0659%) off");
    assert_output_contains(DIFF "--ignore 30,40,12,10 --ignore '40, 40, 10, 10' --json diff.json", 0, "200 pixels");
    assert_output_contains("cat diff.json", 0, "\"ignored\":\t200,");
    assert_output_contains(DIFF "--ignore 30,40,10,10 --set 'golden.ignore=[[40,40,10,10]]'", 0, "200 pixels");
}

TEST(diff_rejects_rectangles_that_are_malformed_outside_or_cover_the_image) {
    run_checked("cp " FIRST_GOLDEN " original.png");
    const char *const malformed[] = {"1,2,3",  "1,2,3,4,5", "-1,0,5,5",        "0,0,5,5x",
                                     "0,,5,5", "0,0,1.5,2", "0,0,9999999999,1"};
    for (int i = 0; i < COUNT_OF(malformed); i++)
        assert_output_contains(string_buffer_format(DIFF "--ignore %s", malformed[i]).text, 2, "four integers");
    const char *const invalid[] = {"160,0,5,5", "0,90,5,7", "5,5,0,5"};
    for (int i = 0; i < COUNT_OF(invalid); i++)
        assert_output_contains(string_buffer_format(DIFF "--ignore %s", invalid[i]).text, 2,
                               "within original.png, which is 160x96");
    assert_output_contains(DIFF "--ignore 0,0,100,96 --ignore 90,0,70,96", 2, "cover all 160x96 pixels");
    assert_output_contains("fogsim diff golden golden --ignore 0,0,161,1", 2, "within " FIRST_GOLDEN);
    assert_output_contains(DIFF "$(yes ' --ignore 0,0,1,1' | head -1001)", 2, "exceed the limit of 1000");
}

TEST(changing_golden_ignore_needs_no_approval) {
    corrupt_golden();
    assert_output_contains("fogsim test", 1, "200 pixels");
    assert_output_contains("fogsim test --set 'golden.ignore=[[30,40,20,10]]'", 0, "1 scenario passed");
    assert_output_contains("fogsim approve --set 'golden.ignore=[[30,40,20,10]]'", 0, "Nothing to approve");
}

TEST(the_digest_still_detects_a_change_within_an_ignored_rectangle) {
    const char *output = assert_output_contains(
        "fogsim test --set 'golden.ignore=[[0,1,160,95]]' --set hero.torch.intensity=5", 1, "every frame: only the");
    assert_null(strstr(output, "frame 30"));
}

TEST(an_approved_frame_includes_its_ignored_pixels) {
    corrupt_golden();
    run_checked("rm golden/room/manifest.json && fogsim approve --set 'golden.ignore=[[30,40,20,10]]'");
    assert_output_contains(DIFF, 0, "identical");
}

TEST(golden_ignore_is_checked_against_the_size_of_the_goldens) {
    assert_output_contains("fogsim test --set 'golden.ignore=[[0,0,5,5],[150,0,11,5]]'", 2,
                           "which are 160x96 pixels (size), found [150, 0, 11, 5]");
    assert_output_contains("fogsim validate scenarios/room.json --set 'golden.ignore=[[0,0,99,5]]' "
                           "--set 'golden.size=[80,48]'",
                           2, "80x48 pixels (golden.size)");
    assert_output_contains("fogsim test --set 'golden.ignore=[[0,0,160,50],[0,50,160,46]]'", 2, "cover all 160x96");
    run_checked(RUN_ROOM "--set 'golden.ignore=[[100,0,60,5]]' --at 0.1 --size 8x8 --out small.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        approved_room_test(diff_passes_only_if_the_rectangles_cover_the_change),
        approved_room_test(diff_rejects_rectangles_that_are_malformed_outside_or_cover_the_image),
        approved_room_test(changing_golden_ignore_needs_no_approval),
        approved_room_test(the_digest_still_detects_a_change_within_an_ignored_rectangle),
        approved_room_test(an_approved_frame_includes_its_ignored_pixels),
        approved_room_test(golden_ignore_is_checked_against_the_size_of_the_goldens),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
