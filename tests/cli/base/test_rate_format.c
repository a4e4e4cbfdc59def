/* Rates in messages. */
#include "cli/base/rate_format.h"
#include "tests/support/assertions.h"

TEST(a_low_rate_keeps_two_significant_digits) {
    assert_string_equal(rate_format_rounded(0.0123).text, "0.012");
    assert_string_equal(rate_format_rounded(0.4).text, "0.4");
    assert_string_equal(rate_format_rounded(2.46).text, "2.5");
    assert_string_equal(rate_format_rounded(9.99).text, "10");
    assert_string_equal(rate_format_rounded(1234.4).text, "1234");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_low_rate_keeps_two_significant_digits)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
