/* Tests of `fogsim info`. */
#include "tests/support/sandbox.h"

TEST(info_names_each_back_end_even_with_none) {
    const char *output = assert_output_contains(WITHOUT_OSMESA "fogsim info", 0, "osmesa  not available: ");
    assert_contains(output, "egl     OpenGL ");
    assert_contains(output, "auto    egl\n");
    assert_output_contains(WITHOUT_GL "fogsim info", 0, "auto    no back end is available\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(info_names_each_back_end_even_with_none),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
