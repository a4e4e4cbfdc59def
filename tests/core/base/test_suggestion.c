/* Spelling suggestions. */
#include "core/base/suggestion.h"
#include "tests/support/testing.h"

static const char *suggest_name(const char *input) {
    const char *const names[] = {"radius", "rays", "mode", "wall_height"};
    name_suggestion suggestion = {.input = input};
    for (int i = 0; i < COUNT_OF(names); i++) suggestion_add_candidate(&suggestion, names[i]);
    return suggestion.best_match ? suggestion.best_match : "";
}

TEST(only_a_similar_name_gets_a_suggestion) {
    assert_string_equal(suggest_name("raduis"), "radius");
    assert_string_equal(suggest_name("RAYS"), "rays");
    assert_string_equal(suggest_name("height"), "wall_height");
    assert_string_equal(suggest_name("banana"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_similar_name_gets_a_suggestion),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
