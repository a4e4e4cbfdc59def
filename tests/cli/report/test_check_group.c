/* Tests of how a group's wall time is divided between its checks. */
#include "cli/report/check_group.h"
#include "tests/support/testing.h"

static test_check make_check(check_kind kind, double seconds) {
    return (test_check){.kind = kind, .result.seconds = seconds};
}

TEST(the_checks_of_the_simulation_share_the_time_that_no_image_took) {
    test_check checks[] = {make_check(CHECK_IMAGE, 1), make_check(CHECK_EXPECTATION, 0), make_check(CHECK_DIGEST, 0)};
    check_group group = {.checks = {.items = checks, .count = COUNT_OF(checks)}};
    check_group_distribute_seconds(&group, 7);
    assert_near(checks[0].result.seconds, 1, 0);
    assert_near(checks[1].result.seconds, 3, 0);
    assert_near(check_group_sum_seconds(&group), 7, 0);
}

TEST(images_share_the_remainder_if_the_group_has_no_other_check) {
    test_check checks[] = {make_check(CHECK_IMAGE, 1), make_check(CHECK_IMAGE, 2)};
    check_group group = {.checks = {.items = checks, .count = COUNT_OF(checks)}};
    check_group_distribute_seconds(&group, 7);
    assert_near(checks[0].result.seconds, 3, 0);
    assert_near(checks[1].result.seconds, 4, 0);
}

TEST(parallel_images_give_no_check_a_negative_time) {
    test_check checks[] = {make_check(CHECK_IMAGE, 2), make_check(CHECK_IMAGE, 2), make_check(CHECK_DIGEST, 0)};
    check_group group = {.checks = {.items = checks, .count = COUNT_OF(checks)}};
    check_group_distribute_seconds(&group, 3);
    assert_near(checks[2].result.seconds, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checks_of_the_simulation_share_the_time_that_no_image_took),
        cmocka_unit_test(images_share_the_remainder_if_the_group_has_no_other_check),
        cmocka_unit_test(parallel_images_give_no_check_a_negative_time),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
