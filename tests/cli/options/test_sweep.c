/* The parser of --sweep values. */
#include "cli/options/sweep.h"
#include "tests/support/assertions.h"

TEST(a_sweep_is_split_only_at_commas_outside_its_values) {
    const char *const expected[] = {
        "a=[640,360]", "a={\"b\": [1,2], \"c\": \"]\"}", "a=\"x,\\\"y\"", "a=1/60", "a=#ff0000", "a=two words"};
    const char *flag = "a=[640,360],{\"b\": [1,2], \"c\": \"]\"} , \"x,\\\"y\",1/60,#ff0000, two words ";
    const parsed_arguments args = {.all_values[FLAG_SWEEP] = {&flag, 1, 1}};
    sweep_set sweeps;
    assert_true(sweep_parse_flags(&sweeps, &args, &(error_info){}));
    assert_int_equal((int)sweeps.combination_count, COUNT_OF(expected));
    for (int i = 0; i < COUNT_OF(expected); i++) assert_string_equal(sweep_get_override(&sweeps, i, 0), expected[i]);
    sweep_free(&sweeps);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_is_split_only_at_commas_outside_its_values),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
