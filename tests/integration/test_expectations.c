/* A scenario's `expect`. The hero walks from [1, 2] to [8, 2] at 2.4 m/s, and sees 3 cells. */
#include "cli/platform/path.h"
#include "tests/support/room_fixture.h"

#define RADIUS_EVENTS "{'at': 1, 'set': {'fog.radius': 2}}, {'at': 1.5, 'set': {'fog.radius': 3}}"

static void assert_expectation_result(const char *events, const char *expectation, int expected_status,
                                      const char *expected_text) {
    write_json("room.json", path_format(ROOM_SCENARIO(", 'events': [%s],\n'expect': [%s]"), events, expectation).text);
    assert_output_contains(WITHOUT_GL "fogsim test room.json --set golden=false", expected_status, expected_text);
}

static void assert_expectation_passes(const char *events, const char *expectation) {
    assert_expectation_result(events, expectation, 0, "ok   room (1 expectation)");
}

TEST(values_are_checked_at_a_time) {
    assert_expectation_passes("", "{'at': 1, 'value': 'hero.position', 'equals': [3.4, 2]}");
    assert_expectation_passes("", "{'at': 1, 'value': 'hero.position.0', 'min': 3.4, 'max': 3.4}");
    assert_expectation_passes("{'at': 1, 'do': 'clear_map'}",
                              "{'at': 1, 'value': 'events', 'equals': [{'type': 'Clear_Map'}]}");
    assert_expectation_result(
        "", "{'at': 1, 'value': 'hero.position.0', 'min': 3.5}", 1,
        "expect.0, hero.position.0 is at least 3.5 at 1 s: it is 3.4 at 1 s (frame 60), with the hero at [3.4, 2]");
    assert_expectation_result("", "{'at': 1, 'value': 'hero.position', 'equals': [3.4]}", 1, "it is [3.4, 2]");
    assert_expectation_result("", "{'at': 1, 'value': 'fog.radius', 'equals': '3'}", 1, "it is 3");
}

TEST(a_time_range_is_inclusive_and_fails_at_the_first_violating_frame) {
    assert_expectation_passes(RADIUS_EVENTS, "{'from': 1, 'until': 1.48, 'value': 'fog.radius', 'equals': 2}");
    assert_expectation_result(RADIUS_EVENTS, "{'from': 1, 'until': 1.5, 'value': 'fog.radius', 'max': 2}", 1,
                              "it is 3 at 1.5 s (frame 90)");
    assert_expectation_result(RADIUS_EVENTS, "{'value': 'fog.radius', 'min': 3}", 1, "it is 2 at 1 s (frame 60)");
}

TEST(a_sequence_is_every_change_in_order) {
    assert_expectation_passes(RADIUS_EVENTS, "{'value': 'fog.radius', 'sequence': [3, 2, 3]}");
    assert_expectation_passes(RADIUS_EVENTS, "{'from': 1.2, 'value': 'fog.radius', 'sequence': [2, 3]}");
    assert_expectation_result(RADIUS_EVENTS, "{'value': 'fog.radius', 'sequence': [2, 3]}", 1,
                              "expected 2, but it is 3 at 0.0166667 s");
    assert_expectation_result(RADIUS_EVENTS, "{'value': 'fog.radius', 'sequence': [3, 2]}", 1,
                              "expected no more change, but it is 3 at 1.5 s");
    assert_expectation_result(RADIUS_EVENTS, "{'value': 'fog.radius', 'sequence': [3, 2, 3, 4]}", 1,
                              "it has still not become 4 at 2 s");
    assert_expectation_result(RADIUS_EVENTS, "{'value': 'fog.radius', 'sequence': [3, 3]}", 2,
                              "sequence.1: this repeats the value before it");
}

TEST(a_path_that_is_not_in_the_snapshot_is_an_error_in_the_scenario) {
    assert_expectation_result(
        "", "{'value': 'fog.visble_cells', 'max': 99}", 2,
        "room.json:2:13: expect.0.value: unknown snapshot key \"visble_cells\"; did you mean \"visible_cells\"?");
    assert_expectation_result("", "{'value': 'fgo.radius', 'sequence': [1]}", 2, "did you mean \"fog\"?");
    assert_expectation_result("", "{'at': 1, 'value': 'nothing', 'equals': null}", 2,
                              "expected one of: version, frame");
    assert_expectation_result("", "{'at': 1, 'value': 'hero.position.2', 'min': 0}", 2,
                              "hero.position is a list of 2, which has no \"2\"");
    assert_expectation_result("", "{'at': 1, 'value': 'hero.position', 'min': 0}", 2,
                              "\"min\" and \"max\" need a number");
}

TEST(an_optional_value_fails_in_the_first_frame_that_lacks_it) {
    assert_expectation_result("{'at': 1, 'set': {'fog.enabled': false}}", "{'value': 'fog.radius', 'min': 0}", 1,
                              "it is absent at 1 s");
}

TEST(cells_and_regions_are_unknown_explored_or_visible) {
    assert_expectation_passes("", "{'from': 0.5, 'until': 1, 'region': [2, 2, 2, 1], 'is': 'visible'}");
    assert_expectation_passes("", "{'from': 0.5, 'cell': [1, 1], 'is': 'explored'}");
    assert_expectation_passes("", "{'until': 0.5, 'region': [6, 1, 3, 2], 'is': 'unknown'}");
    assert_expectation_result("", "{'at': 2, 'cell': [1, 2], 'is': 'visible'}", 1, "cell [1, 2] is explored (visible ");
    assert_expectation_result("", "{'at': 0.5, 'region': [7, 1, 2, 2], 'is': 'explored'}", 1,
                              "cell [7, 1] is unknown at 0.5 s");
}

TEST(unknown_means_never_seen_at_any_visibility) {
    /* The hero comes within 3.5 of [7, 2] in frame 63. */
    assert_expectation_passes("", "{'until': 1.03, 'cell': [7, 2], 'is': 'unknown'}");
    assert_expectation_result("", "{'region': [7, 2, 2, 1], 'is': 'unknown'}", 1,
                              "explored 0) at 1.05 s (frame 63), with the hero at [3.52, 2]");
    assert_expectation_result("{'at': 1.07, 'set': {'fog.radius': 1}}", "{'at': 2, 'cell': [7, 2], 'is': 'unknown'}", 1,
                              "cell [7, 2] is partly seen");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(values_are_checked_at_a_time),
        sandboxed_test(a_time_range_is_inclusive_and_fails_at_the_first_violating_frame),
        sandboxed_test(a_sequence_is_every_change_in_order),
        sandboxed_test(a_path_that_is_not_in_the_snapshot_is_an_error_in_the_scenario),
        sandboxed_test(an_optional_value_fails_in_the_first_frame_that_lacks_it),
        sandboxed_test(cells_and_regions_are_unknown_explored_or_visible),
        sandboxed_test(unknown_means_never_seen_at_any_visibility),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
