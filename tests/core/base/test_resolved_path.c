/* Tests the resolution of a path against the file that refers to it. */
#include "core/base/resolved_path.h"
#include "tests/support/testing.h"

TEST(a_name_is_relative_to_the_directory_of_its_referrer_unless_it_is_absolute) {
    assert_string_equal(path_resolve_reference("maps/a.tmx", "../b.tsx").text, "maps/../b.tsx");
    assert_string_equal(path_resolve_reference("a.tmx", "b.tsx").text, "b.tsx");
    assert_string_equal(path_resolve_reference("maps/a.tmx", "/b.tsx").text, "/b.tsx");
}

TEST(only_the_backslashes_of_the_name_are_separators) {
    assert_string_equal(path_resolve_reference("x\\y/a.obj", "maps\\b.png").text, "x\\y/maps/b.png");
}

TEST(a_truncated_path_is_too_long_to_open) {
    char long_path[2 * PATH_MAX] = {};
    memset(long_path, '/', sizeof long_path - 1);
    assert_int_equal(strlen(path_resolve_reference("a.obj", long_path).text), PATH_MAX);
    assert_int_equal(strlen(path_resolve_reference(long_path, "b.png").text), PATH_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_is_relative_to_the_directory_of_its_referrer_unless_it_is_absolute),
        cmocka_unit_test(only_the_backslashes_of_the_name_are_separators),
        cmocka_unit_test(a_truncated_path_is_too_long_to_open),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
