/* `"route": "any"`, --seen-from, `sees`, `never_sees` and `hidden`, through the command line. */
#include "tests/support/sandbox.h"

#define TEST_LEVEL WITHOUT_GL "fogsim test level.json "

/* A window at [2, 0] faces a corridor. The centers of [0, 0] and [1, 0] see only along its first row. */
static void write_window_level(void) {
    write_json("level.json",
               "{'golden': false, 'hero': {}, 'fog': {'radius': 9}, 'map': {'legend': {'=': {'obstacle': true}},"
               " 'rows': ['..=..#', '####.#', '....##']},"
               " 'expect': [{'cell': [4, 1], 'is': 'unknown', 'route': 'any'}]}");
}

TEST(a_glimpse_from_between_cell_centers_fails_with_a_path_that_reproduces_it) {
    write_json("level.json",
               "{'golden': false, 'hero': {}, 'fog': {}, 'map': {'legend': {'=': {'obstacle': true}},"
               " 'rows': ['.=...', '###..']}, 'expect': [{'cell': [4, 1], 'is': 'unknown', 'route': 'any'}]}");
    assert_output_contains(TEST_LEVEL "--set expect.0.route=scripted", 0, "ok");
    assert_output_contains(TEST_LEVEL, 1, "is unknown on any route: cell [4, 1] is seen from [");
    assert_output_contains(
        TEST_LEVEL
        "--set expect.0.route=scripted --set \"hero.path=$(fogsim test level.json | sed -n 's/.*path.: //p')\"",
        1, "cell [4, 1] is partly seen");
}

TEST(the_check_uses_the_initial_doors_and_the_largest_radius) {
    write_json("level.json",
               "{'golden': false, 'hero': {}, 'fog': {'radius': 2}, 'map': {'legend': {'=': {'obstacle': true}},"
               " 'rows': ['...=...'], 'doors': [{'id': 'gate', 'cell': [1, 0]}]},"
               " 'events': [{'at': 1, 'do': 'open'}, {'at': 2, 'set': {'fog.radius': 9}}],"
               " 'expect': [{'cell': [6, 0], 'is': 'unknown', 'route': 'any'}]}");
    assert_output_contains(TEST_LEVEL "--set expect.0.until=1.5", 0, "ok");
    assert_output_contains(TEST_LEVEL, 1, "at 2 s");
    assert_output_contains(TEST_LEVEL "--set map.doors.gate.open=true", 1, "with the sight range that events set");
    assert_output_contains(TEST_LEVEL "--set fog.enabled=false", 1, "the fog is off");
}

TEST(seen_from_lists_and_draws_the_same_cells) {
    write_window_level();
    assert_output_contains(TEST_LEVEL, 0, "ok");
    assert_string_equal(run_checked("fogsim inspect level.json --seen-from 4,0 | tr -d ' \\n\\t'"),
                        "{\"seen_from\":[[0,0],[1,0]],\"seen_from_unreachable\":[[3,0],[4,0],[4,1]]}");
    assert_output_contains("fogsim inspect level.json --seen-from 4,0,9,9", 2, "outside the map");
    assert_output_contains("fogsim inspect scenarios/vault.json --seen-from tresure", 2, "\"treasure\"");
    assert_output_contains("fogsim run scenarios/vault.json --seen-from tresure", 2, ".json: --seen-from tresure: ");
    run_checked("fogsim run level.json --seen-from '[4, 0, 1, 1]' --set hud=false --size 120x60 --out plan.png");
    image_buffer plan = read_png("plan.png");
    const uint8_t *viewpoint = &plan.pixels[(12 * 120 + 32) * 4], *region = &plan.pixels[(12 * 120 + 88) * 4];
    assert_true(viewpoint[1] > viewpoint[2] + 80 && region[2] > region[0] + 60);
    mem_free(plan.pixels);
}

/* The hero is in the cone from 1.05 s to 1.15 s, between the frames at 1 s and 1.25 s. */
TEST(a_glimpse_within_one_frame_counts) {
    write_json("level.json",
               "{'golden': false, 'duration': 2, 'dt': 0.25, 'hero': {'path': [[4, -11], [4, 11]], 'speed': 10},"
               " 'fog': {'team': 'guards', 'fade_rate': 0.1},"
               " 'observers': [{'id': 'guard', 'team': 'guards', 'path': [[0, 0]], 'half_angle': 7.2}],"
               " 'expect': [{'observer': 'guard', 'never_sees': 'hero'}]}");
    assert_output_contains(TEST_LEVEL, 1, "\"guard\" at [0, 0], facing 0, sees the hero at 1.05 s");
    assert_output_contains(TEST_LEVEL "--set expect.0.from=1.2 --set expect.0.observer=guards", 0, "ok");
    assert_output_contains(TEST_LEVEL "--set 'expect.0={\"observer\": \"guard\", \"sees\": \"hero\"}'", 0, "ok");
    assert_output_contains(TEST_LEVEL "--set 'expect.0={\"observer\": \"guard\", \"sees\": \"hero\", \"until\": 1}'", 1,
                           "has still not been seen at 1 s");
#define HIDDEN_CELL "--set 'expect.0={\"cell\": [4, -10], \"is\": \"hidden\"}' "
    assert_output_contains(TEST_LEVEL HIDDEN_CELL, 0, "ok");
    assert_output_contains(TEST_LEVEL HIDDEN_CELL "--set expect.0.team=hero", 1, "and in sight");
    assert_output_contains(TEST_LEVEL HIDDEN_CELL "--set expect.0.team=hero --set expect.0.from=1", 0, "ok");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(a_glimpse_from_between_cell_centers_fails_with_a_path_that_reproduces_it),
        sandboxed_test(the_check_uses_the_initial_doors_and_the_largest_radius),
        sandboxed_test(seen_from_lists_and_draws_the_same_cells),
        sandboxed_test(a_glimpse_within_one_frame_counts),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
