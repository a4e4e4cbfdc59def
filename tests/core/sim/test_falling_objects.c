/* Which objects can fall, how they fall, and what follows them. */
#include "core/sim/frame_builder.h"
#include "core/snapshot/snapshot.h"
#include "tests/core/sim/destruction_fixture.h"

#include <cjson/cJSON.h>
#include <stdio.h>

#define BOX(id, size, position, keys) \
    "{'id': '" id "', 'shape': 'box', 'size': " size ", 'position': " position keys "}"
#define CUBE(id, position, keys) BOX(id, "[1, 1, 1]", position, keys)
#define BREAKABLE ", 'breakable': true"
#define BASE CUBE("base", "[0, 0]", BREAKABLE)

typedef struct {
    const char *name, *keys, *objects;
    bool can_fall; /* For the object "a". */
} support_case;

static const support_case SUPPORT_CASES[] = {
    {"on a breakable", "", BASE "," CUBE("a", "[0, 1, 0]", ""), true},
    {"on one that falls", "", CUBE("a", "[0, 2, 0]", "") "," CUBE("b", "[0, 1, 0]", "") "," BASE, true},
    {"on a dynamic one", "", CUBE("b", "[0, 0]", ", 'dynamic': true") "," CUBE("a", "[0, 1, 0]", ""), true},
    {"slightly above", "", BASE "," CUBE("a", "[0, 1.2, 0]", ""), true},
    {"sunk into it", "", BASE "," CUBE("a", "[0, 0.8, 0]", ", 'scale': 0.7"), true},
    {"across it", "", BOX("b", "[4, 1, 0.2]", "[0, 0]", BREAKABLE) "," BOX("a", "[0.2, 0.2, 4]", "[0, 1, 0]", ""),
     true},
    {"mounted on it", "", BASE "," BOX("a", "[0.2, 0.2, 0.2]", "[0.6, 0.5, 0]", ""), true},
    {"hanging from it", "", CUBE("b", "[0, 3, 0]", BREAKABLE) "," BOX("a", "[0.2, 0.5, 0.2]", "[0, 2.5, 0]", ""), true},
    {"beside a fixed one", "", BASE "," CUBE("a", "[0, 1, 0]", "") "," BOX("b", "[1, 5, 1]", "[1, 0]", ""), true},
    {"beside a wall", "'map': {'rows': ['.#'], 'wall_height': 3},", BASE "," CUBE("a", "[0, 1, 0]", ""), true},
    {"far above", "", BASE "," CUBE("a", "[0, 1.3, 0]", ""), false},
    {"on the ground", "", BASE "," CUBE("a", "[1, 0]", ""), false},
    {"also on a fixed one", "", BASE "," CUBE("b", "[1, 0]", "") "," CUBE("a", "[0.5, 1, 0]", ""), false},
    {"also on a wall", "'map': {'rows': ['.#'], 'wall_height': 1},", BASE "," CUBE("a", "[0.5, 1, 0]", ""), false},
    {"pinned", "", BASE "," CUBE("a", "[0, 1, 0]", ", 'dynamic': false"), false},
    {"on a pinned one", "", BASE "," CUBE("b", "[0, 1, 0]", ", 'dynamic': false") "," CUBE("a", "[0, 2, 0]", ""),
     false},
    {"on a part that stays", "", "{'shape': 'pillar', 'scale': 4}," BOX("a", "[0.1, 0.1, 0.1]", "[1.5, 0.72, 1.5]", ""),
     false},
    {"over the hole of a ring", "",
     "{'shape': 'lathe', 'breakable': true, 'profile': [[2, 0], [3, 0], [3, 2], [2, 2], [2, 0]]}," CUBE(
         "a", "[0, 2, 0]", ""),
     false},
};

TEST(an_object_can_fall_if_all_its_supports_can_go) {
    for (int i = 0; i < COUNT_OF(SUPPORT_CASES); i++) {
        char json[1024];
        snprintf(json, sizeof json, "{%s 'objects': [%s]}", SUPPORT_CASES[i].keys, SUPPORT_CASES[i].objects);
        sim_state *sim = run_simulation(json, 0);
        if (scenario_can_object_change(sim->scenario, find_object(sim, "a")) != SUPPORT_CASES[i].can_fall)
            fail_msg("%s: expected can_fall = %d", SUPPORT_CASES[i].name, SUPPORT_CASES[i].can_fall);
        free_simulation(sim);
    }
}

TEST(the_upper_crate_falls_when_the_lower_one_breaks) {
    sim_state *sim = run_simulation("{'shatter': {'lifetime': null}, 'objects': [{'id': 'lower', 'shape': 'crate'},"
                                    " {'id': 'upper', 'shape': 'crate', 'position': [0, 1, 0]}],"
                                    " 'hits': [{'at': 0.1, 'target': 'lower', 'power': 2}]}",
                                    5);
    assert_near(get_pose(sim, "upper").position.y, 1, 0);
    advance_to_time(sim, 4);
    assert_true(pose_transform_to_world(get_pose(sim, "upper"), (vec3d){0, 0.41, 0}).y < 0.7);
    assert_int_equal(get_status(sim, "upper").state, SHATTER_INTACT);
    free_simulation(sim);
}

#define COLUMN(id, x) \
    "{'id': '" id "', 'shape': 'cylinder', 'size': [0.5, 2, 0.5], 'position': [" x \
    ", 0], 'breakable': true, 'pieces': 30}"
#define LINTEL(events) \
    "{'shatter': {'lifetime': null}, 'objects': [" COLUMN("left", "-1.5") "," COLUMN("right", "1.5") "," BOX( \
        "lintel", "[4, 0.4, 0.7]", "[0, 2, 0]", \
        "") "], 'hits': [{'at': 0.2, 'target': 'left'}, {'at': 2, 'target': 'right'}]," \
            " 'events': [" events "]}"

static double get_end_height(const sim_state *sim, double x) {
    return pose_transform_to_world(get_pose(sim, "lintel"), (vec3d){x, 0, 0}).y;
}

TEST(a_lintel_tips_when_one_column_breaks_and_lies_on_the_rubble_after_the_second) {
    sim_state *sim = run_to_time(LINTEL(""), 0.9);
    assert_true(get_end_height(sim, -2) < 1.2);
    assert_true(get_end_height(sim, 2) > 1.8);
    advance_to_time(sim, 6);
    assert_true(get_end_height(sim, 0) < 0.8);
    assert_true(fmin(get_end_height(sim, -2), get_end_height(sim, 2)) > -0.01);
    assert_false(shatter_get_prop_status(sim->shatter, find_object(sim, "lintel")).is_moving);
    free_simulation(sim);
}

TEST(a_restore_puts_an_object_back_once_all_its_supports_are) {
    const char *const texts[] = {
        LINTEL("{'at': 3, 'do': 'restore', 'target': 'left'}, {'at': 3.5, 'do': 'restore', 'target': 'right'}"),
        LINTEL("{'at': 2.5, 'do': 'restore', 'target': 'lintel'}, {'at': 3.5, 'do': 'restore'}")};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        sim_state *sim = run_to_time(texts[i], 3.4);
        assert_true(get_pose(sim, "lintel").position.y < 1.5);
        advance_to_time(sim, 4);
        assert_near(get_end_height(sim, -2), 2, 0);
        assert_near(get_end_height(sim, 2), 2, 0);
        free_simulation(sim);
    }
}

TEST(a_dynamic_object_falls_from_the_start_and_the_snapshot_lists_it) {
    sim_state *sim = run_to_time(
        "{'objects': [" CUBE("a", "[3, 10, 4]", ", 'dynamic': true, 'yaw': 90") "," CUBE("b", "[9, 0]", "") "]}", 1);
    cJSON *snapshot = snapshot_create(sim, true);
    const cJSON *objects = cJSON_GetObjectItem(snapshot, "objects"), *entry = cJSON_GetObjectItem(objects, "a");
    assert_int_equal(cJSON_GetArraySize(objects), 1);
    const double expected_position[] = {3, 10 - 9.8 / 2, 4}, expected_rotation[] = {0, sqrt(0.5), 0, sqrt(0.5)};
    for (int i = 0; i < COUNT_OF(expected_position); i++)
        assert_near(cJSON_GetArrayItem(cJSON_GetObjectItem(entry, "position"), i)->valuedouble, expected_position[i],
                    0.1);
    for (int i = 0; i < COUNT_OF(expected_rotation); i++)
        assert_near(cJSON_GetArrayItem(cJSON_GetObjectItem(entry, "rotation"), i)->valuedouble, expected_rotation[i],
                    1e-6);
    cJSON_Delete(snapshot);
    free_simulation(sim);
}

TEST(a_printed_snapshot_has_the_values_of_the_tree) {
    sim_state *sim = run_to_time(
        "{'objects': [" CUBE("a", "[-0.000012, 10, -12345.05]", ", 'dynamic': true, 'roll': 33") "," BASE "]}", 0.5);
    cJSON *expected = snapshot_create(sim, false);
    char *text = snapshot_print(sim, false);
    cJSON *actual = cJSON_Parse(text);
    assert_true(cJSON_Compare(cJSON_GetObjectItem(actual, "objects"), cJSON_GetObjectItem(expected, "objects"), true));
    assert_contains(text, "\"moving\":0,\"position\":[0,0,0],\"rotation\":[0,0,0,1]");
    cJSON_Delete(actual);
    cJSON_Delete(expected);
    cJSON_free(text);
    free_simulation(sim);
}

TEST(nothing_falls_under_simple_physics) {
    sim_state *sim =
        run_to_time("{'shatter': {'physics': 'simple'}, 'objects': [" BASE "," CUBE("a", "[0, 1, 0]", "") "," CUBE(
                        "b", "[5, 1, 0]", ", 'dynamic': true") "], 'hits': [{'at': 0, 'target': 'base'}]}",
                    1);
    assert_near(get_pose(sim, "a").position.y, 1, 0);
    assert_near(get_pose(sim, "b").position.y, 1, 0);
    free_simulation(sim);
}

TEST(a_concave_dynamic_object_keeps_its_opening) {
    sim_state *sim =
        run_to_time("{'objects': [{'id': 'ring', 'shape': 'lathe', 'dynamic': true, 'position': [0, 2, 0],"
                    " 'profile': [[1.5, 0], [2, 0], [2, 0.3], [1.5, 0.3], [1.5, 0]]}, " CUBE("post", "[0, 0]", "") "]}",
                    3);
    assert_near(get_pose(sim, "ring").position.y, 0, 0.01);
    free_simulation(sim);
}

TEST(a_light_follows_its_object_and_a_moved_object_breaks_where_it_is) {
    sim_state *sim = run_to_time(
        "{'objects': [" CUBE("a", "[0, 5, 0]",
                             BREAKABLE
                             ", 'dynamic': true, 'light': {'height': 1.5}") "],"
                                                                            " 'shatter': {'bounce': 0}, 'hits': "
                                                                            "[{'at': 2.1, 'target': 'a', 'power': 0}]}",
        2);
    frame_builder builder = {};
    assert_near(frame_builder_build(sim, &builder).point_lights[0].light.position.y, 1.5, 0.01);
    advance_to_time(sim, 2.15);
    assert_int_equal(get_status(sim, "a").state, SHATTER_BROKEN);
    assert_near(compute_debris_bounds(sim, "a").max.y, 1, 0.05);
    frame_builder_free(&builder);
    free_simulation(sim);
}

static shatter_state drop_with_strength(double height, double strength) {
    char json[256];
    snprintf(json, sizeof json,
             "{'objects': [" CUBE("a", "[0, %g, 0]", BREAKABLE ", 'dynamic': true, 'strength': %g") "]}", height,
             strength);
    sim_state *sim = run_to_time(json, 2);
    const shatter_state state = get_status(sim, "a").state;
    free_simulation(sim);
    return state;
}

TEST(a_fall_breaks_an_object_if_its_speed_reaches_the_strength) {
    const double speed = sqrt(2 * 9.8 * 3);
    assert_int_equal(drop_with_strength(3, 0.93 * speed), SHATTER_BROKEN);
    assert_int_equal(drop_with_strength(3, 1.07 * speed), SHATTER_INTACT);
    assert_int_equal(drop_with_strength(0, 0.5), SHATTER_INTACT);
}

#define STRUCK_BY(size) \
    "{'objects': [" CUBE("a", "[0, 0]", BREAKABLE ", 'strength': 3") "," BOX("b", size, "[0, 4, 0]", \
                                                                             ", 'dynamic': true") "]}"

TEST(a_heavy_body_breaks_what_a_light_one_at_the_same_speed_does_not) {
    sim_state *heavy = run_to_time(STRUCK_BY("[1, 1, 1]"), 1), *light = run_to_time(STRUCK_BY("[1, 0.5, 1]"), 1);
    assert_int_equal(get_status(heavy, "a").state, SHATTER_BROKEN); /* 7.7 m/s times 1/2. */
    assert_int_equal(get_status(light, "a").state, SHATTER_INTACT); /* 7.7 m/s times 1/3. */
    free_simulation(heavy);
    free_simulation(light);
}

/* A tilted post in cell (4, 2) topples toward +x, and then lies in the cells from (5, 2) to (8, 2). */
#define TOPPLING_POST(hero) \
    "{'fog': {'radius': 12}, 'hero': " hero ", 'shatter': {'lifetime': 0, 'bounce': 0}, 'objects': [" BOX( \
        "base", "[0.3, 0.1, 0.3]", "[4, 2]", \
        BREAKABLE) "," BOX("post", "[0.3, 4, 0.3]", "[4, 0.14, 2]", \
                           ", 'pitch': -8, 'blocks_sight': true, 'light': true") "]," \
                                                                                 " 'hits': [{'at': 2, 'target': " \
                                                                                 "'base', 'power': 0}]}"

TEST(sight_is_blocked_where_an_object_has_fallen) {
    sim_state *sim = run_to_time(TOPPLING_POST("{'path': [[7, -1]]}"), 1);
    assert_true(sim_is_in_sight(sim, (grid_cell){7, 5}));
    advance_to_time(sim, 6);
    assert_false(sim_is_in_sight(sim, (grid_cell){7, 5}));
    assert_false(map_is_wall(&sim->sight_walls.map, (grid_cell){3, 2}));
    free_simulation(sim);
}

TEST(an_object_that_falls_out_of_sight_is_drawn_as_last_seen) {
    sim_state *sim = run_to_time(TOPPLING_POST("{'path': [[2, -1], [-58, -1]], 'speed': 15, 'loop': true}"), 6);
    frame_builder builder = {};
    assert_true(fabs(get_pose(sim, "post").rotation.xyz.z) > 0.6);
    assert_true(frame_builder_build(sim, &builder).point_lights[0].light.position.y > 1);
    advance_to_time(sim, 8);
    assert_true(frame_builder_build(sim, &builder).point_lights[0].light.position.y < 0.5);
    frame_builder_free(&builder);
    free_simulation(sim);
}

TEST(a_kit_floor_carries_what_falls_on_it) {
    sim_state *sim = run_to_time(
        "{'map': {'rows': ['...'], 'legend': {'.': {'shape': 'box', 'size': [1, 0.01, 1], 'terrain': 'floor'}}},"
        " 'objects': [{'id': 'a', 'shape': 'box', 'scale': 0.3, 'position': [1, 1, 0], 'dynamic': true}]}",
        2);
    assert_near(get_pose(sim, "a").position.y, 0, 0.005);
    free_simulation(sim);
}

TEST(keys_that_cannot_apply_are_rejected) {
    assert_load_error("{'objects': [{'id': 'a', 'shape': 'box', 'breakable': true, 'position': [10, 0]}],"
                      " 'hits': [{'at': 1, 'target': 'a', 'point': [0, 0.5, 0], 'radius': 1}]}",
                      "is 9.5 m from");
    assert_load_error("{'objects': [{'light': true, 'dynamic': true}]}", "has no shape, so it cannot be dynamic");
    assert_load_error("{'objects': [{'shape': 'box', 'strength': 2}]}", "does not break");
    assert_load_error(
        "{'objects': [" CUBE("a", "[0, 0]", "") "], 'events': [{'at': 1, 'do': 'restore', 'target': 'a'}]}",
        "cannot break");
    assert_load_error("{'events': [{'at': 1, 'set': {'shatter.physics': 'simple'}}]}", "physics");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_object_can_fall_if_all_its_supports_can_go),
        cmocka_unit_test(the_upper_crate_falls_when_the_lower_one_breaks),
        cmocka_unit_test(a_lintel_tips_when_one_column_breaks_and_lies_on_the_rubble_after_the_second),
        cmocka_unit_test(a_restore_puts_an_object_back_once_all_its_supports_are),
        cmocka_unit_test(a_dynamic_object_falls_from_the_start_and_the_snapshot_lists_it),
        cmocka_unit_test(a_printed_snapshot_has_the_values_of_the_tree),
        cmocka_unit_test(nothing_falls_under_simple_physics),
        cmocka_unit_test(a_concave_dynamic_object_keeps_its_opening),
        cmocka_unit_test(a_light_follows_its_object_and_a_moved_object_breaks_where_it_is),
        cmocka_unit_test(a_fall_breaks_an_object_if_its_speed_reaches_the_strength),
        cmocka_unit_test(a_heavy_body_breaks_what_a_light_one_at_the_same_speed_does_not),
        cmocka_unit_test(sight_is_blocked_where_an_object_has_fallen),
        cmocka_unit_test(an_object_that_falls_out_of_sight_is_drawn_as_last_seen),
        cmocka_unit_test(a_kit_floor_carries_what_falls_on_it),
        cmocka_unit_test(keys_that_cannot_apply_are_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
