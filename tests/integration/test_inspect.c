/* Tests of the snapshots that `fogsim inspect` prints. */
#include "tests/support/sandbox.h"

TEST(snapshot_reports_the_state_at_a_time) {
    const char *snapshot = run_checked("fogsim inspect scenarios/dungeon.json --at 2.5");
    assert_contains(snapshot, "\"frame\":150,\"t\":2.5,\"dt\":0.016666666666666666,");
    assert_contains(
        snapshot, "\"map\":{\"size\":[28,18],\"origin\":[0,0],\"wall_cells\":166,\"reachable_cells\":338,\"rooms\":9}");
    assert_contains(snapshot, "\"hero\":{\"position\":[10,3],\"facing\":0,\"route_length\":96}");
}

TEST(an_event_is_listed_in_its_own_frame_only) {
    assert_string_equal(run_checked("fogsim inspect scenarios/dungeon.json | grep -n clear_map | cut -d: -f1"),
                        "2460\n");
}

TEST(disabled_system_has_no_section) {
    write_json("off.json", "{'fog': {'enabled': false}}");
    assert_null(strstr(run_checked("fogsim inspect off.json --at 0"), "fog"));
}

TEST(full_lists_every_cell_and_the_reachable_floor_not_yet_explored) {
    /* The line to [2, 2] grazes two corners, and the line to [1, 2] enters a wall. */
    write_json("bend.json",
               "{'map': {'rows': ['..#.', '#.##', '#..#'], 'rooms': [[0, 0, 2, 1]]}, 'hero': {}, 'fog': {}}");
    const char *snapshot = run_checked("fogsim inspect bend.json --at 4 --full");
    assert_contains(
        snapshot, "\"reachable_cells\":5,\"rooms\":1,\"rows\":[\"..#.\",\"#.##\",\"#..#\"],\"room_rects\":[[0,0,2,1]]");
    assert_contains(snapshot, "\"unseen_cells\":1,\"unseen\":[[1,2]]");
    assert_contains(snapshot, "\"explored\":[[1,1,1,0],[1,1,1,0],[0,0,1,0]]");
}

TEST(door_property_name_ignores_case_and_separators) {
    run_checked("cd scenarios && r='fogsim inspect vault.json' && $r >expected && grep -q '\"open\":true' expected &&"
                " for name in OpensWithin 'opens within' opens-within; do"
                " sed \"s/opens_within/$name/\" vault.tmj >other.tmj && ! cmp -s vault.tmj other.tmj &&"
                " $r --set map.file=other.tmj | cmp - expected || exit; done");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(snapshot_reports_the_state_at_a_time),
        sandboxed_test(an_event_is_listed_in_its_own_frame_only),
        sandboxed_test(disabled_system_has_no_section),
        sandboxed_test(full_lists_every_cell_and_the_reachable_floor_not_yet_explored),
        sandboxed_test(door_property_name_ignores_case_and_separators),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
