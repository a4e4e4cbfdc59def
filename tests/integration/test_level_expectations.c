/* A level designer's checks. In scenarios/vault.json the gate opens at 12.75 s. */
#include "cli/output/atomic_file.h"
#include "core/json/accessors.h"
#include "tests/support/room_fixture.h"

#define VAULT WITHOUT_GL "fogsim test scenarios/vault.json "

TEST(a_room_seen_before_its_gate_opens_reports_the_time_cell_and_hero_position) {
    assert_output_contains(VAULT, 0, "ok   vault (1 expectation, 1 digest)");
    assert_output_contains(VAULT "--set expect.0.until=12.75", 1, "at 12.75 s (frame 765)");
    /* A hole beside the gate. */
    cJSON *map = cJSON_Parse(run_checked("cat scenarios/vault.tmj"));
    const cJSON *walls = json_get_member(json_get_member(map, "layers")->child->next, "data");
    cJSON_SetNumberValue(cJSON_GetArrayItem(walls, 7 * 22 + 20), 0);
    run_checked("rm scenarios/vault.tmj");
    assert_true(atomic_file_write_json("scenarios/vault.tmj", map, &(error_info){}));
    cJSON_Delete(map);
    assert_output_contains(VAULT, 1,
                           "region \"treasure\" is unknown until \"gate\" opens: cell [20, 8] is partly seen");
    assert_output_contains(VAULT, 1, "with the hero at [");
}

#define HALL(events, condition) \
    "{'duration': 2, 'dt': 0.25, 'golden': false, 'map': {'rows': ['.......'], 'doors': [{'id': 'gate', 'cell': [3, " \
    "0]}]}," \
    " 'hero': {}, 'fog': {'radius': 0}, 'events': [" events "], 'expect': [{" condition \
    ", 'until': {'opened': 'gate'}}]}"
#define OPENS(at) "{'at': " #at ", 'do': 'open'}"
#define WIDENS(at) "{'at': " #at ", 'set': {'fog.radius': 9}}"
#define UNSEEN(x) "'cell': [" #x ", 0], 'is': 'unknown'"

static void assert_test_result(const char *json, int expected_status, const char *expected_text) {
    write_json("hall.json", json);
    assert_output_contains("fogsim test hall.json", expected_status, expected_text);
}

TEST(a_check_ends_with_the_step_in_which_its_door_opens_however_long_a_frame_is) {
    assert_test_result(HALL(WIDENS(1.1) "," OPENS(1.1), UNSEEN(2)), 0, "ok");
    assert_test_result(HALL(WIDENS(1.05) "," OPENS(1.1), UNSEEN(2)), 1, "at 1.05 s (frame 5), with the hero at [0, 0]");
    assert_test_result(HALL(WIDENS(0) "," OPENS(1.05) ", {'at': 1.1, 'do': 'close'}", UNSEEN(5)), 0, "ok");
    assert_test_result(HALL(WIDENS(2), UNSEEN(2)), 1, "at 2 s");
    assert_test_result(HALL(WIDENS(1) "," OPENS(1), "'value': 'fog.radius', 'max': 0"), 0, "ok");
    assert_test_result(HALL(WIDENS(1) "," OPENS(1), "'value': 'fog.radius', 'sequence': [0, 9]"), 1,
                       "still not become 9 at 1 s");
    assert_test_result(HALL(OPENS(1), "'value': 'fog.raduis', 'max': 0"), 2, "unknown snapshot key");
}

TEST(a_check_that_cannot_be_evaluated_fails) {
    assert_test_result(HALL(OPENS(0), UNSEEN(5)), 1, "nothing was checked");
    assert_test_result(HALL(OPENS(0.5), UNSEEN(5) ", 'from': 1"), 1, "nothing was checked");
    assert_test_result(HALL("{'at': 1, 'set': {'fog.enabled': false}}", UNSEEN(5)), 1,
                       "the fog is off, so cells have no state at 1 s");
    write_json("room.json", ROOM_SCENARIO(", 'expect': [{'at': 1, 'cell': [8, 1], 'is': 'unknown'}]"));
    assert_output_contains("fogsim test room.json --set golden=false --set fog.enabled=false", 1, "the fog is off");
}

TEST(a_cell_that_room_fog_has_shown_and_cleared_is_not_unknown) {
    assert_test_result(
        "{'duration': 3, 'golden': false, 'hero': {'path': [[0, 0], [30, 0]], 'speed': 20}, 'fog': {'mode': 'rooms'},"
        " 'expect': [{'at': 3, 'cell': [0, 0], 'is': 'unknown'}]}",
        1, "cell [0, 0] was seen earlier, and is no longer shown");
}

#define SHIFTED \
    "{'infinite': true, 'tilewidth': 8, 'tileheight': 8, 'version': '1.8', 'layers': [{'type': 'tilelayer', 'chunks':" \
    " [{'x': -9, 'y': -4, 'width': 6, 'height': 1, 'data': [1, 0, 0, 0, 0, 1]}]}, {'type': 'objectgroup', 'objects': " \
    "[" \
    "{'name': 'far', 'x': -44, 'y': -28, 'template': 'spot.tx'}," \
    "{'name': 'ring', 'x': -64, 'y': -32, 'width': 32, 'height': 8, 'ellipse': true}," \
    "{'name': 'ends', 'x': -64, 'y': -32, 'polygon': [{'x': 0, 'y': 0}, {'x': 32, 'y': 0}, {'x': 32, 'y': 8}, {'x': " \
    "24, 'y': 8}, {'x': 24, 'y': 1}, {'x': 0, 'y': 1}]}]}]}"
#define ON_SHIFTED(region) \
    "{'golden': false, 'map': {'file': 'maps/cave.json'}, 'hero': {}, 'fog': {'radius': 1}, 'expect': [{'region': " \
    "'" region "', 'is': 'unknown'}]}"

TEST(cells_keep_their_own_coordinates_in_checks_and_snapshots) {
    write_json("maps/cave.json", SHIFTED);
    assert_test_result(ON_SHIFTED("ends"), 0, "ok");
    assert_test_result(ON_SHIFTED("ring"), 1, "cell [-8, -4] is partly seen");
    assert_test_result(ON_SHIFTED("far"), 2, "needs its template: maps/spot.tx");
    write_json("hall.json", ON_SHIFTED("ends"));
    const char *snapshot = run_checked("fogsim inspect hall.json --at 2 --full");
    assert_contains(snapshot, "\"origin\":[-9,-4]");
    assert_contains(snapshot, "\"unseen_cells\":2,\"unseen\":[[-6,-4],[-5,-4]]");
    assert_contains(snapshot, "\"explored\":[[1,1,1,0,0,0]]");
}

TEST(the_search_skips_level_files_but_not_invalid_scenarios) {
    write_json("game/maps/cave.json", SHIFTED);
    write_json("game/maps/tiles.json", "{'type': 'tileset', 'tilewidth': 8, 'tilecount': 2}");
    write_json("game/maps/world.json", "{'jsonVersion': '1.5.3', 'defs': {}, 'levels': []}");
    write_json("game/cave.json", ON_SHIFTED("ends"));
    assert_output_contains("fogsim test game --golden none", 0, "1 scenario passed");
    const char *const invalid_files[] = {"{'type': 'map'}", "{'tilewidth': 8, 'layers': [], 'expect': []}",
                                         "{'tilewidth': 8, 'layers': ["};
    for (int i = 0; i < COUNT_OF(invalid_files); i++) {
        write_json("game/invalid.json", invalid_files[i]);
        assert_output_contains("fogsim test game --golden none", 2, "game/invalid.json:1:");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(a_room_seen_before_its_gate_opens_reports_the_time_cell_and_hero_position),
        sandboxed_test(a_check_ends_with_the_step_in_which_its_door_opens_however_long_a_frame_is),
        sandboxed_test(a_check_that_cannot_be_evaluated_fails),
        sandboxed_test(a_cell_that_room_fog_has_shown_and_cleared_is_not_unknown),
        sandboxed_test(cells_keep_their_own_coordinates_in_checks_and_snapshots),
        sandboxed_test(the_search_skips_level_files_but_not_invalid_scenarios),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
