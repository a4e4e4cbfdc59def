/* Hits with a point and a radius: holes, bonds, later hits and sight. */
#include "core/sim/frame_builder.h"
#include "core/snapshot/snapshot.h"
#include "tests/core/sim/destruction_fixture.h"

#include <stdio.h>

/* 8 m wide, 3 m high and 0.4 m thick, with its front at z = 0.2. */
#define WALL(keys) "{'id': 'wall', 'shape': 'box', 'size': [8, 3, 0.4], 'breakable': true" keys "}"
#define HIT(time, point, radius) "{'at': " #time ", 'target': 'wall', 'point': " point ", 'radius': " #radius "}"
#define SCENE(keys, objects, hits) "{" keys " 'objects': [" objects "], 'hits': [" hits "]}"
#define KEEP_DEBRIS "'shatter': {'lifetime': null},"

static constexpr double WALL_VOLUME = 8 * 3 * 0.4;

static double sum_volumes(const sim_state *sim, const char *id, fragment_state state) {
    const piece_list pieces = get_status(sim, id).pieces;
    double volume = 0;
    for (int i = 0; i < pieces.count; i++)
        if (get_fragment(sim, id, i).state == state) volume += pieces.items[i].volume;
    return volume;
}

TEST(only_the_pieces_within_the_radius_come_loose_in_either_mode) {
    const char *const texts[] = {SCENE("", WALL(""), HIT(0.1, "[1, 1.5, 0.2]", 0.9)),
                                 SCENE("'shatter': {'physics': 'simple'},", WALL(""), HIT(0.1, "[1, 1.5, 0.2]", 0.9))};
    for (int mode = 0; mode < COUNT_OF(texts); mode++) {
        sim_state *sim = run_to_time(texts[mode], 2);
        const shatter_status status = get_status(sim, "wall");
        assert_int_equal(status.state, SHATTER_DAMAGED);
        for (int i = 0; i < status.pieces.count; i++) {
            const vec3d centroid = status.pieces.items[i].centroid;
            const shatter_fragment fragment = get_fragment(sim, "wall", i);
            const bool is_within = vec3d_length_squared(vec3d_sub(centroid, (vec3d){1, 1.5, 0.2})) <= 0.9 * 0.9;
            assert_int_equal(fragment.state, is_within ? FRAGMENT_LOOSE : FRAGMENT_ATTACHED);
            if (!is_within) assert_memory_equal(&fragment.position, &centroid, sizeof centroid);
        }
        /* The part of a sphere of radius r up to a depth d has the volume pi (r^2 d - d^3 / 3). */
        const double hole_volume = M_PI * (0.9 * 0.9 * 0.4 - 0.4 * 0.4 * 0.4 / 3);
        assert_near(sum_volumes(sim, "wall", FRAGMENT_LOOSE), hole_volume, 0.25 * hole_volume);
        assert_true(count_fragments(sim, "wall", FRAGMENT_LOOSE) > 15);
        free_simulation(sim);
    }
}

TEST(most_loose_pieces_leave_the_hole) {
    sim_state *sim = run_to_time(SCENE(KEEP_DEBRIS, WALL(""), HIT(0, "[1, 1.5, 0.2]", 0.9)), 3);
    int exit_count = 0;
    for (int i = 0; i < get_status(sim, "wall").pieces.count; i++)
        exit_count += fabs(get_fragment(sim, "wall", i).position.z) > 0.2;
    assert_true(exit_count > 0.75 * count_fragments(sim, "wall", FRAGMENT_LOOSE));
    free_simulation(sim);
}

TEST(the_pieces_of_a_crater_fly_back_toward_the_hit) {
    sim_state *sim = run_to_time(SCENE("", WALL(", 'scale': [1, 1, 10]"), HIT(0, "[0, 1.5, 2]", 0.7)), 2);
    int exit_count = 0;
    for (int i = 0; i < get_status(sim, "wall").pieces.count; i++)
        exit_count += get_fragment(sim, "wall", i).position.z > 2;
    assert_true(exit_count > 0.6 * count_fragments(sim, "wall", FRAGMENT_LOOSE));
    free_simulation(sim);
}

TEST(attached_pieces_are_drawn_without_gaps) {
    sim_state *sim = run_to_time(SCENE("", WALL(""), HIT(0, "[1, 1.5, 0.2]", 0.9)), 5);
    frame_builder builder = {};
    const frame_data frame = frame_builder_build(sim, &builder);
    assert_int_equal(get_status(sim, "wall").state, SHATTER_DAMAGED);
    assert_int_equal(frame.shatter.debris[0].count, count_fragments(sim, "wall", FRAGMENT_ATTACHED));
    for (int i = 0; i < frame.shatter.debris[0].count; i++)
        assert_near(glms_vec3_norm(frame.shatter.fragments[i].transform.x), 1, 1e-6);
    frame_builder_free(&builder);
    free_simulation(sim);
}

TEST(a_vanishing_part_remains_until_a_piece_within_its_bounds_comes_loose) {
    sim_state *sim =
        run_to_time(SCENE("'prefabs': {'gate': {'parts': [{'shape': 'box', 'size': [8, 3, 0.4], 'on_break': 'breaks'},"
                          " {'shape': 'box', 'size': [0.4, 0.4, 0.1], 'position': [-3, 1.3, 0.25]},"
                          " {'shape': 'box', 'size': [0.4, 0.4, 0.1], 'position': [3, 1.3, 0.25]}]}},",
                          "{'id': 'wall', 'shape': 'gate', 'breakable': true}", HIT(0, "[-3, 1.5, 0.2]", 0.7)),
                    0.1);
    frame_builder builder = {};
    const frame_data frame = frame_builder_build(sim, &builder);
    assert_int_equal(frame.instance_count, 1);
    assert_near(frame.instances[0].model->bounds.min.x, 2.8, 1e-6);
    frame_builder_free(&builder);
    free_simulation(sim);
}

TEST(an_object_keeps_its_own_piece_count) {
    sim_state *sim = run_to_time(SCENE("", WALL(", 'pieces': 40"), HIT(0, "[1, 1.5, 0.2]", 0.7)), 0.1);
    assert_int_equal(get_status(sim, "wall").pieces.count, 40);
    assert_in_range(count_fragments(sim, "wall", FRAGMENT_LOOSE), 5, 20);
    free_simulation(sim);
}

TEST(later_hits_take_more_and_each_has_its_own_lifetime) {
    sim_state *sim = run_to_time(
        SCENE("", WALL(""),
              HIT(0, "[-2, 1.5, 0.2]", 0.8) "," HIT(2, "[2, 1.5, 0.2]", 0.8) ", {'at': 7, 'target': 'wall'}"),
        1.9);
    const int first_count = count_fragments(sim, "wall", FRAGMENT_LOOSE);
    advance_to_time(sim, 4.5);
    assert_int_equal(count_fragments(sim, "wall", FRAGMENT_REMOVED), first_count);
    assert_true(count_fragments(sim, "wall", FRAGMENT_LOOSE) > 15);
    assert_int_equal(get_status(sim, "wall").state, SHATTER_DAMAGED);
    advance_to_time(sim, 7);
    assert_int_equal(get_status(sim, "wall").state, SHATTER_BROKEN);
    assert_int_equal(count_fragments(sim, "wall", FRAGMENT_ATTACHED), 0);
    free_simulation(sim);
}

#define POST(keys) "{'id': 'wall', 'shape': 'box', 'size': [0.4, 5, 0.4], 'breakable': true, 'pieces': 80" keys "}"

static number_range find_attached_heights(const char *json) {
    sim_state *sim = run_to_time(json, 0.1);
    number_range range = {INFINITY, -INFINITY};
    for (int i = 0; i < get_status(sim, "wall").pieces.count; i++) {
        const shatter_fragment fragment = get_fragment(sim, "wall", i);
        if (fragment.state == FRAGMENT_ATTACHED)
            range = (number_range){fmin(range.min, fragment.position.y), fmax(range.max, fragment.position.y)};
    }
    free_simulation(sim);
    return range;
}

static int count_snapshot_fragments(const sim_state *sim) {
    cJSON *snapshot = snapshot_create(sim, true);
    const cJSON *wall = cJSON_GetObjectItem(cJSON_GetObjectItem(snapshot, "objects"), "wall");
    const int count = cJSON_GetArraySize(cJSON_GetObjectItem(wall, "fragments"));
    cJSON_Delete(snapshot);
    return count;
}

TEST(the_snapshot_omits_sunk_pieces_until_the_object_is_gone) {
    sim_state *sim = run_to_time(SCENE("'shatter': {'lifetime': 0.2, 'sink_seconds': 0.1},", WALL(", 'pieces': 30"),
                                       HIT(0, "[0, 1.5, 0.2]", 0.8) ", {'at': 1, 'target': 'wall'}"),
                                 0.9);
    const int attached_count = count_fragments(sim, "wall", FRAGMENT_ATTACHED);
    assert_in_range(attached_count, 1, 29);
    assert_int_equal(count_snapshot_fragments(sim), attached_count);
    advance_to_time(sim, 1.1);
    assert_int_equal(get_status(sim, "wall").state, SHATTER_BROKEN);
    assert_int_equal(count_snapshot_fragments(sim), attached_count);
    advance_to_time(sim, 2);
    assert_int_equal(count_snapshot_fragments(sim), 30);
    free_simulation(sim);
}

TEST(pieces_that_lose_their_connection_to_a_support_fall) {
    const number_range on_ground = find_attached_heights(SCENE("", POST(""), HIT(0, "[0, 1.5, 0]", 0.6)));
    assert_true(on_ground.min < 0.6 && on_ground.max < 1.5);
    const number_range on_platform = find_attached_heights(
        SCENE("", POST(", 'position': [0, 2, 0]") ", {'shape': 'box', 'size': [3, 2, 3]}", HIT(0, "[0, 3.5, 0]", 0.6)));
    assert_true(on_platform.min < 2.6 && on_platform.max < 3.5);
}

TEST(the_largest_part_of_an_object_without_supports_stays) {
    const number_range heights =
        find_attached_heights(SCENE("", POST(", 'position': [0, 2, 0]"), HIT(0, "[0, 3.5, 0]", 0.6)));
    assert_true(heights.min > 3.5 && heights.max > 6);
}

TEST(an_object_on_a_wall_falls_only_if_the_hit_reaches_its_support) {
    sim_state *sim =
        run_to_time(SCENE("", WALL("") ", {'id': 'pot', 'shape': 'pot', 'scale': 0.4, 'position': [3, 3, 0]}",
                          HIT(0, "[-2, 2.8, 0.2]", 0.8) "," HIT(1, "[3, 2.8, 0.2]", 1)),
                    0.9);
    assert_false(shatter_get_prop_status(sim->shatter, find_object(sim, "pot")).is_released);
    advance_to_time(sim, 3);
    assert_true(get_pose(sim, "pot").position.y < 2.6);
    free_simulation(sim);
}

TEST(a_hit_on_loose_pieces_breaks_them_again_and_a_restore_undoes_that) {
    sim_state *sim = run_to_time(SCENE(KEEP_DEBRIS "'events': [{'at': 2, 'do': 'restore'}],", WALL(""),
                                       "{'at': 0, 'target': 'wall', 'power': 0}," HIT(1, "[0, 0.5, 0]", 2)),
                                 1.5);
    const int replaced_count = count_fragments(sim, "wall", FRAGMENT_REPLACED);
    assert_in_range(replaced_count, 1, shatter_get_original_pieces(sim->shatter, 0).count - 1);
    assert_int_equal(get_status(sim, "wall").pieces.count,
                     shatter_get_original_pieces(sim->shatter, 0).count + 4 * replaced_count);
    assert_near(sum_volumes(sim, "wall", FRAGMENT_LOOSE), WALL_VOLUME, 1e-4);
    advance_to_time(sim, 2);
    assert_int_equal(get_status(sim, "wall").pieces.count, shatter_get_original_pieces(sim->shatter, 0).count);
    free_simulation(sim);
}

TEST(repeated_hits_add_a_limited_number_of_pieces) {
    sim_state *sim = run_to_time(SCENE("'fog': {'radius': 9}, 'hero': {'path': [[0, 3]]},", WALL(""),
                                       "{'at': 0, 'every': 0.05, 'target': 'wall', 'point': [0, 1, 0], 'radius': 30}"),
                                 0.4);
    assert_in_range(get_status(sim, "wall").pieces.count, SHATTER_MAX_ADDED_PIECES, 12 + SHATTER_MAX_ADDED_PIECES);
    assert_near(sum_volumes(sim, "wall", FRAGMENT_LOOSE), WALL_VOLUME, 1e-4);
    free_simulation(sim);
}

TEST(a_hit_without_a_target_reaches_every_object_within_its_radius) {
    sim_state *sim = run_to_time(SCENE("",
                                       WALL("") ", {'id': 'near', 'shape': 'pot', 'scale': 0.5, 'position': [0, 0.8]},"
                                                " {'id': 'far', 'shape': 'pot', 'position': [3, 2]}",
                                       "{'at': 0, 'point': [0, 0.5, 0.6], 'radius': 1.2}"),
                                 0.1);
    assert_int_equal(get_status(sim, "wall").state, SHATTER_DAMAGED);
    assert_int_equal(get_status(sim, "near").state, SHATTER_BROKEN);
    assert_int_equal(get_status(sim, "far").state, SHATTER_INTACT);
    free_simulation(sim);
}

#define WATCHED_WALL(hits) \
    SCENE("'fog': {'radius': 8}, 'hero': {'path': [[1, 3]]}, 'events': [{'at': 2, 'do': 'restore'}],", \
          WALL(", 'blocks_sight': true"), hits)

TEST(a_breach_lets_sight_through_and_the_rest_of_the_wall_does_not) {
    sim_state *sim = run_to_time(WATCHED_WALL(HIT(1, "[1, 1.2, 0.2]", 0.8)), 0.9);
    assert_false(sim_is_in_sight(sim, (grid_cell){1, -3}));
    advance_to_time(sim, 1);
    assert_true(sim_is_in_sight(sim, (grid_cell){1, -3}));
    assert_false(sim_is_in_sight(sim, (grid_cell){-3, -2}));
    frame_builder builder = {};
    assert_true(frame_builder_build(sim, &builder).shatter.debris[0].count >=
                count_fragments(sim, "wall", FRAGMENT_ATTACHED));
    advance_to_time(sim, 2);
    assert_false(sim_is_in_sight(sim, (grid_cell){1, -3}));
    frame_builder_free(&builder);
    free_simulation(sim);
}

TEST(a_hole_above_eye_level_lets_no_sight_through) {
    sim_state *sim = run_to_time(WATCHED_WALL(HIT(1, "[1, 2.6, 0.2]", 0.6)), 1.5);
    assert_int_equal(get_status(sim, "wall").state, SHATTER_DAMAGED);
    assert_false(sim_is_in_sight(sim, (grid_cell){1, -3}));
    free_simulation(sim);
}

TEST(incomplete_hits_are_rejected) {
    assert_load_error(SCENE("", WALL(""), "{'at': 0, 'target': 'wall', 'radius': 1}"),
                      "a \"radius\" needs a \"point\"");
    assert_load_error(SCENE("", WALL(""), "{'at': 0, 'point': [0, 1, 0]}"), "needs a \"target\" or a \"radius\"");
    assert_load_error(SCENE("'hero': {},", WALL(""), "{'at': 0, 'swing': true, 'point': [0, 1, 0]}"),
                      "takes no \"point\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_pieces_within_the_radius_come_loose_in_either_mode),
        cmocka_unit_test(most_loose_pieces_leave_the_hole),
        cmocka_unit_test(the_pieces_of_a_crater_fly_back_toward_the_hit),
        cmocka_unit_test(attached_pieces_are_drawn_without_gaps),
        cmocka_unit_test(a_vanishing_part_remains_until_a_piece_within_its_bounds_comes_loose),
        cmocka_unit_test(an_object_keeps_its_own_piece_count),
        cmocka_unit_test(later_hits_take_more_and_each_has_its_own_lifetime),
        cmocka_unit_test(the_snapshot_omits_sunk_pieces_until_the_object_is_gone),
        cmocka_unit_test(pieces_that_lose_their_connection_to_a_support_fall),
        cmocka_unit_test(the_largest_part_of_an_object_without_supports_stays),
        cmocka_unit_test(an_object_on_a_wall_falls_only_if_the_hit_reaches_its_support),
        cmocka_unit_test(a_hit_on_loose_pieces_breaks_them_again_and_a_restore_undoes_that),
        cmocka_unit_test(repeated_hits_add_a_limited_number_of_pieces),
        cmocka_unit_test(a_hit_without_a_target_reaches_every_object_within_its_radius),
        cmocka_unit_test(a_breach_lets_sight_through_and_the_rest_of_the_wall_does_not),
        cmocka_unit_test(a_hole_above_eye_level_lets_no_sight_through),
        cmocka_unit_test(incomplete_hits_are_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
