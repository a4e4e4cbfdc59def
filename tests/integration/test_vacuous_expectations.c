/* Expectations that would pass without checking what they state: each fails, is rejected, or gets a warning. */
#include "core/base/string_buffer.h"
#include "tests/support/sandbox.h"

#include <string.h>

typedef struct {
    const char *sections; /* Members of the scenario, after `map` and `fog`. */
    int exit_status;
    const char *expected_text; /* Null for a pass without a warning. */
} scenario_case;

static void assert_cases(const char *map, const scenario_case *cases, int count) {
    for (int i = 0; i < count; i++) {
        write_json("level.json",
                   string_buffer_format("{'golden': false, 'map': {%s}, 'fog': {}, %s}", map, cases[i].sections).text);
        const char *output = assert_output_contains("fogsim test level.json", cases[i].exit_status,
                                                    cases[i].expected_text ? cases[i].expected_text : "ok");
        if (!cases[i].expected_text && strstr(output, "warning")) fail_msg("case %d: %s", i, output);
    }
}

#define CORRIDOR "'rows': ['..........']"
#define ANY_ROUTE(keys) "'expect': [{'cell': [9, 0], 'is': 'unknown', 'route': 'any'" keys "}]"
#define OPEN_EVENT(seconds) "'events': [{'at': " #seconds ", 'do': 'open', 'target': 'hatch'}], "

TEST(any_route_includes_the_scripted_run_and_the_events_at_0_seconds) {
    write_text_file("teleport.csv", "t,x,z\n0,0,0\n1,0,0\n1,8,0\n");
    const scenario_case cases[] = {
        {"'hero': {}, " ANY_ROUTE(""), 0, nullptr},
        {"'hero': {'path': [[0, 0], [8, 0]]}, " ANY_ROUTE(""), 1, "in the scripted run"},
        {"'hero': {'track': 'teleport.csv'}, " ANY_ROUTE(""), 1, "in the scripted run"},
        {"'hero': {}, " OPEN_EVENT(0) ANY_ROUTE(""), 1, "the hero gets there with"},
        {"'hero': {}, " OPEN_EVENT(2) ANY_ROUTE(""), 0, "can open: \"hatch\" (an event);"},
        {"'hero': {}, " OPEN_EVENT(2) ANY_ROUTE(", 'until': 1"), 0, nullptr},
    };
    assert_cases(CORRIDOR ", 'doors': [{'id': 'hatch', 'cell': [2, 0]}]", cases, COUNT_OF(cases));
}

TEST(only_an_automatic_door_at_the_boundary_gets_a_warning) {
    const scenario_case cases[] = {
        {"'hero': {}, " ANY_ROUTE(""), 0, "can open: \"hatch\" (opens_within);"},
        {"'hero': {}, " ANY_ROUTE(", 'until': {'opened': 'hatch'}"), 0, nullptr},
        {"'hero': {}, " OPEN_EVENT(0) ANY_ROUTE(""), 0, "can open: \"gate\" (opens_within);"},
    };
    assert_cases(CORRIDOR ", 'doors': [{'id': 'hatch', 'cell': [2, 0], 'opens_within': 1},"
                          " {'id': 'gate', 'cell': [5, 0], 'opens_within': 1}]",
                 cases, COUNT_OF(cases));
}

TEST(the_documented_event_opens_a_door_of_a_level_file_for_the_proof) {
    const char *output = assert_output_contains(
        "fogsim test scenarios/vault.json --golden none --set golden=false --set expect.0.route=any"
        " --set 'events=[{\"at\": 0, \"do\": \"open\", \"target\": \"hatch\"}]'",
        0, "ok");
    assert_null(strstr(output, "warning"));
}

#define GUARD(keys) "{'id': 'guard', 'team': 'guards', 'half_angle': 30, " keys "}"
#define AT_END "'path': [[9, 0]]"
#define NEVER_SEES(observers, keys) \
    "'observers': [" observers "], 'expect': [{'observer': 'guards', 'never_sees': 'hero'" keys "}]"
#define SLOW_HERO "'hero': {'path': [[0, 0], [1, 0]], 'speed': 0.1}, "
#define UNKNOWN_CELL "'expect': [{'cell': [9, 0], 'is': 'unknown'}]"
#define PATROL "'path': [[8, 0], [9, 0]], 'speed': 0.1"

TEST(a_run_that_omits_motion_is_reported) {
    write_text_file("long.csv", "t,x,z\n0,0,0\n4,0,0\n8,1,0\n");
    write_text_file("late.csv", "t,x,z\n60,0,0\n61,1,0\n");
    const scenario_case cases[] = {
        {SLOW_HERO NEVER_SEES(GUARD(AT_END), ""), 2, "default duration of 5 s is checked, but \"hero\" needs 10 s"},
        {SLOW_HERO NEVER_SEES(GUARD(AT_END), ", 'until': 1"), 0, nullptr},
        {"'duration': 1, " SLOW_HERO NEVER_SEES(GUARD(AT_END), ""), 0, nullptr},
        {SLOW_HERO UNKNOWN_CELL, 0, "warning: level.json:1:"},
        {"'hero': {'track': 'long.csv'}, " UNKNOWN_CELL, 0, "\"hero\" needs 8 s"},
        {"'hero': {'track': {'file': 'long.csv'}}, " UNKNOWN_CELL, 2, "\"hero\" needs 8 s"},
        {"'hero': {}, " NEVER_SEES(GUARD(PATROL), ""), 2, "\"guard\" needs 10 s"},
        {"'duration': 'route', 'hero': {}, " NEVER_SEES(GUARD(PATROL), ""), 2, "the hero does not move"},
        {"'duration': 'route', 'hero': {}, " NEVER_SEES(GUARD(AT_END), ""), 0, nullptr},
        {"'duration': 1, 'hero': {'track': 'late.csv'}, " UNKNOWN_CELL, 0, "\"hero\" starts at 60 s"},
        {"'duration': 1, 'hero': {}, " NEVER_SEES(GUARD("'track': 'late.csv'"), ""), 2, "\"guard\" starts at 60 s"},
    };
    assert_cases(CORRIDOR, cases, COUNT_OF(cases));
}

#define TRACKED_GUARD(keys) "'hero': {}, " NEVER_SEES(GUARD("'track': {" keys "}"), "")

TEST(a_facing_that_is_dropped_or_in_radians_is_reported) {
    write_text_file("heading.csv", "t,x,z,Heading_deg\n0,9,0,90\n1,9,0,90\n");
    write_text_file("health.csv", "t,x,z,hp\n0,9,0,90\n1,9,0,90\n");
    write_text_file("radians.csv", "t,x,z,facing\n0,9,0,1.57\n1,9,0,-3.14\n");
    const scenario_case cases[] = {
        {TRACKED_GUARD("'file': 'heading.csv', 'columns': {}"), 0, "the column \"Heading_deg\" is not read"},
        {TRACKED_GUARD("'file': 'heading.csv', 'columns': {'facing': 'Heading_deg'}"), 0, nullptr},
        {TRACKED_GUARD("'file': 'health.csv', 'columns': {}"), 0, nullptr},
        {TRACKED_GUARD("'file': 'health.csv', 'columns': {}, 'facing_scale': -1"), 2, "facing_scale: the file has no"},
        {TRACKED_GUARD("'file': 'health.csv', 'columns': {}, 'facing_offset': 9"), 2, "facing_offset: the file has no"},
        {TRACKED_GUARD("'file': 'radians.csv'"), 0, "no value exceeds 3.14"},
        {TRACKED_GUARD("'file': 'radians.csv', 'facing_scale': -1"), 0, "no value exceeds 3.14"},
        {TRACKED_GUARD("'file': 'radians.csv', 'facing_scale': 1"), 0, nullptr},
    };
    assert_cases(CORRIDOR, cases, COUNT_OF(cases));
}

#define ONE_GUARD(keys, period) "'hero': {}, " NEVER_SEES(GUARD(AT_END ", " keys), period)
#define SECOND_GUARD(keys, period) \
    "'hero': {}, " NEVER_SEES(GUARD(AT_END) ", {'id': 'second', " AT_END ", " keys "}", period)

TEST(a_never_sees_that_cannot_fail_or_omits_a_guard_is_reported) {
    const scenario_case cases[] = {
        {SECOND_GUARD("'team': 'Guards'", ""), 2, "differ only in letter case"},
        {SECOND_GUARD("'half_angle': 30", ""), 2, "\"second\" has no \"team\""},
        {SECOND_GUARD("'half_angle': 30, 'team': 'hero'", ""), 0, nullptr},
        {SECOND_GUARD("'team': 'guards', 'radius': 0", ""), 0, "\"second\" cannot see the target"},
        {SECOND_GUARD("'team': 'guards', 'from': 3", ", 'until': 2"), 0, nullptr},
        {ONE_GUARD("'from': 10", ""), 2, "\"guard\" is not active"},
        {ONE_GUARD("'from': 3", ", 'until': 2"), 2, "\"guard\" is not active"},
        {ONE_GUARD("'until': 2", ", 'from': 2"), 2, "\"guard\" is not active"},
        {ONE_GUARD("'from': 2", ", 'until': 2"), 0, nullptr},
        {ONE_GUARD("'radius': 0", ""), 2, "has a sight radius of 0"},
        {"'hero': {}, 'observers': [" GUARD(AT_END
                                            ", 'from': 9") "], 'expect': [{'observer': 'hero', 'never_sees': 'guard'}]",
         2, "not active together with the target"},
    };
    assert_cases(CORRIDOR, cases, COUNT_OF(cases));
}

#define UNKNOWN_REGION(region) "'hero': {}, 'expect': [{'region': " region ", 'is': 'unknown'}]"

TEST(an_ambiguous_region_or_one_inside_walls_gets_a_warning) {
    write_json("map.tmj",
               "{'width': 7, 'height': 1, 'tilewidth': 8, 'tileheight': 8, 'layers': ["
               "{'type': 'tilelayer', 'name': 'Walls', 'width': 7, 'height': 1, 'data': [0, 1, 1, 1, 0, 0, 0]},"
               "{'type': 'objectgroup', 'name': 'Rooms', 'objects': ["
               "{'id': 1, 'name': 'hoard', 'type': 'Secret', 'x': 32, 'y': 0, 'width': 16, 'height': 8}]},"
               "{'type': 'objectgroup', 'name': 'Markers', 'objects': ["
               "{'id': 2, 'name': 'Secret', 'x': 52, 'y': 4, 'point': true},"
               "{'id': 3, 'name': 'Rooms', 'x': 52, 'y': 4, 'point': true}]}]}");
    const scenario_case cases[] = {
        {UNKNOWN_REGION("'Secret'"), 0, "omits \"#1\" in \"Rooms\", whose class it is"},
        {UNKNOWN_REGION("'Rooms'"), 0, "whose layer it is"},
        {UNKNOWN_REGION("'Rooms/Secret'"), 0, nullptr},
        {UNKNOWN_REGION("[2, 0, 2, 1]"), 0, "entirely inside walls"},
        {UNKNOWN_REGION("[2, 0, 3, 1]"), 0, nullptr},
    };
    assert_cases("'file': 'map.tmj', 'art': false", cases, COUNT_OF(cases));
    assert_output_contains("fogsim test level.json --set map.walls=Markers --set fog.radius=1", 0,
                           "the layer \"Markers\" adds no cell to \"map.walls\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(any_route_includes_the_scripted_run_and_the_events_at_0_seconds),
        sandboxed_test(only_an_automatic_door_at_the_boundary_gets_a_warning),
        sandboxed_test(the_documented_event_opens_a_door_of_a_level_file_for_the_proof),
        sandboxed_test(a_run_that_omits_motion_is_reported),
        sandboxed_test(a_facing_that_is_dropped_or_in_radians_is_reported),
        sandboxed_test(a_never_sees_that_cannot_fail_or_omits_a_guard_is_reported),
        sandboxed_test(an_ambiguous_region_or_one_inside_walls_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
