/* Shattering as a scenario drives it. The system itself is tested in shatter/. */
#include "tests/core/sim/destruction_fixture.h"

#include <stdio.h>

TEST(the_swing_lands_on_frames_66_70_and_75) {
    sim_state *sim = sim_create(scenario_load(&(scenario_source){.path = "scenarios/shatter.json"}, &(error_info){}));
    for (int frame = 1; frame < 330; frame++) {
        advance_simulation(sim, 1);
        const int expected = frame == 66 ? 0 : frame == 70 ? 1 : frame == 75 ? 2 : -1;
        assert_int_equal(sim->frame_events.count, expected >= 0);
        if (expected >= 0) assert_int_equal(sim->frame_events.items[0].index, expected);
    }
    free_simulation(sim);
}

TEST(each_shape_breaks_as_the_solid_that_it_looks_like) {
    sim_state *sim = run_simulation(
        "{'objects': [{'shape': 'crate', 'scale': 2, 'yaw': 31, 'position': [40, 9]}, {'shape': 'pillar'},"
        " {'shape': 'wedge', 'size': [2, 3, 4], 'pitch': 20, 'breakable': true}, {'shape': 'pot', 'breakable': "
        "false}]}",
        1);
    const double volumes[] = {pow(1.64, 3) - pow(0.9 * 1.64, 3), 5 * 0.29 * 0.29 * sin(TAU / 10) * 1.67, 12};
    assert_int_equal(sim->scenario->breakables.count, COUNT_OF(volumes));
    for (int i = 0; i < COUNT_OF(volumes); i++) assert_near(get_breakable_status(sim, i).volume, volumes[i], 1e-5);
    assert_near(sim->scenario->breakables.items[0].shatter_params.hit_radius, 1, 0);
    assert_int_equal(sim->scenario->breakables.items[1].static_model.part_count, 1);
    free_simulation(sim);
}

/* Returns the mean volume of the pieces on the +z side of a rotated crate, divided by that of the others. */
static double compute_volume_ratio(const char *json) {
    sim_state *sim = run_simulation(json, 0);
    const piece_list pieces = get_breakable_status(sim, 0).pieces;
    double volumes[2] = {}, counts[2] = {};
    for (int i = 0; i < pieces.count; i++) {
        const int side = shatter_get_fragment(sim->shatter, 0, i).position.z > 0;
        volumes[side] += pieces.items[i].volume;
        counts[side]++;
    }
    free_simulation(sim);
    return volumes[1] / counts[1] / (volumes[0] / counts[0]);
}

#define ROTATED_CRATE "'objects': [{'id': 'a', 'shape': 'crate', 'hollow': false, 'yaw': 70, 'pieces': 200}]"

TEST(pieces_are_smaller_toward_the_first_hit_or_the_route) {
    assert_true(
        compute_volume_ratio(
            "{" ROTATED_CRATE
            ", 'hits': [{'at': 2, 'target': 'a', 'from': [0, -5]}, {'at': 1, 'target': 'a', 'from': [0, 5]}]}") < 0.6);
    assert_true(compute_volume_ratio("{" ROTATED_CRATE ", 'hero': {'path': [[-9, -2], [9, -2]]}}") > 1 / 0.6);
}

TEST(periodic_hits_and_restores_break_an_object_repeatedly) {
    sim_state *sim =
        run_simulation("{'objects': [{'id': 'a', 'shape': 'pot'}, {'id': 'b', 'shape': 'pot', 'position': [3, 0]}], "
                       "'shatter': {'lifetime': null},"
                       " 'hits': [{'at': 1, 'every': 0.5, 'target': 'a'}, {'at': 0, 'target': 'b'}],"
                       " 'events': [{'at': 1.75, 'every': 2, 'do': 'restore', 'target': 'a'}]}",
                       1);
    for (int frame = 2; frame <= 600; frame++) {
        advance_simulation(sim, 1);
        const bool is_struck = sim->frame_events.count == 1 && sim->frame_events.items[0].kind == SIM_EVENT_HIT;
        assert_int_equal(is_struck, frame == 60 || frame % 120 == 0);
    }
    assert_int_equal(get_breakable_status(sim, 1).state, SHATTER_BROKEN);
    free_simulation(sim);
}

TEST(breaking_a_pillar_opens_the_view_in_that_step_and_restoring_it_closes_it) {
    sim_state *sim =
        run_simulation("{'map': {'rows': ['.....']}, 'fog': {}, 'hero': {}, 'hits': [{'at': 1, 'target': 'p'}], "
                       "'events': [{'at': 2, 'do': 'restore'}],"
                       " 'objects': [{'id': 'p', 'shape': 'pillar', 'position': [2, 0], 'blocks_sight': true}]}",
                       59);
    assert_false(fog_get_cell(sim->fog, (grid_cell){4, 0}).was_seen);
    advance_simulation(sim, 1);
    assert_near(fog_get_cell(sim->fog, (grid_cell){4, 0}).visible, 0.15, 1e-6);
    advance_simulation(sim, 60);
    assert_near(fog_get_cell(sim->fog, (grid_cell){4, 0}).visible, 0.85, 1e-3);
    free_simulation(sim);
}

TEST(nothing_breaks_while_disabled) {
    sim_state *sim = run_simulation(
        "{'objects': [{'id': 'a', 'shape': 'pot'}], 'shatter': {'enabled': false}, 'hits': [{'at': 0, 'target': 'a'}]}",
        5);
    assert_int_equal(get_breakable_status(sim, 0).state, SHATTER_INTACT);
    free_simulation(sim);
}

TEST(a_lathe_may_be_hollow_or_a_ring) {
    sim_state *sim =
        run_simulation("{'objects': [{'shape': 'lathe', 'breakable': true, 'sides': 4, 'scale': [1, 2, 1],"
                       " 'profile': [[2, 0], [2, 3], [1, 3], [1, 1]]}, {'shape': 'lathe', 'breakable': true,"
                       " 'sides': 4, 'profile': [[1, 0], [3, 0], [3, 1], [1, 1], [1, 0]],"
                       " 'sites': [[2, 0.5, 0], [-2, 0.5, 0]]}]}",
                       0);
    const double volumes[] = {2 * (8 * 3 - 2 * 2), 18 - 2};
    for (int i = 0; i < COUNT_OF(volumes); i++) {
        const piece_list pieces = get_breakable_status(sim, i).pieces;
        double total = 0;
        for (int piece = 0; piece < pieces.count; piece++) total += pieces.items[piece].volume;
        assert_near(total, volumes[i], 1e-5);
    }
    assert_near(get_breakable_status(sim, 1).pieces.items[0].volume, 8, 1e-5);
    free_simulation(sim);
}

TEST(the_struck_side_faces_the_nearest_point_of_a_long_route) {
    constexpr int WAYPOINT_COUNT = 200;
    constexpr int SAMPLE_COUNT = 100;
    char json[8192] =
        "{'objects': [{'shape': 'pot', 'scatter': {'count': 40, 'area': [300, 300]}}], 'hero': {'path': [[0, 0]";
    ground_point waypoints[WAYPOINT_COUNT] = {{0, 0}};
    rng_state rng = {.seed = 1};
    for (int i = 1; i < WAYPOINT_COUNT; i++) {
        waypoints[i] = (ground_point){i + rng_next_below(&rng, 40), waypoints[i - 1].z + rng_next_below(&rng, 42) - 20};
        snprintf(json + strlen(json), 32, ",[%g,%g]%s", waypoints[i].x, waypoints[i].z,
                 i + 1 < WAYPOINT_COUNT ? "" : "]}}");
    }
    loaded_scenario *scenario = load_scenario(json);
    assert_int_equal(scenario->breakables.count, 40);
    for (int i = 0; i < scenario->breakables.count; i++) {
        const shatter_object *object = &scenario->breakables.items[i].shatter_params;
        double min_distance = INFINITY;
        for (int k = 0; k < (WAYPOINT_COUNT - 1) * SAMPLE_COUNT; k++) {
            const ground_point point = point_lerp(waypoints[k / SAMPLE_COUNT], waypoints[k / SAMPLE_COUNT + 1],
                                                  (double)(k % SAMPLE_COUNT) / SAMPLE_COUNT);
            min_distance =
                fmin(min_distance, point_compute_distance(point, vec3_to_ground_point(object->transform.origin)));
        }
        assert_near(sqrt(vec3d_length_squared(object->impact_direction)), min_distance, 0.25);
    }
    scenario_free(scenario);
}

#define SET(when, changes) "{'at': " when ", 'set': {" changes "}}"
#define SWINGS(when) "'hero': {}, 'hits': [{'swing': true, 'at': " when "}]"

TEST(contradictory_rules_are_rejected_at_any_time) {
    const char *const cases[][2] = {
        {"{'shatter': {'away_min': 2}}", "away_min: expected at most \"away_max\", which is 1.8"},
        {"{'shatter': {'spin_max': 4}}", "spin_max: expected at least \"spin_min\", which is 5"},
        {"{'shatter': {'windup_time': 0.7}}", "at most \"slash_time\""},
        {"{'shatter': {'swing_seconds': 1}}", "at least \"follow_time\""},
        {"{'shatter': {'up_min': 3.2}}", nullptr},
        {"{'shatter': {'up_max': 9}, 'events': [" SET("1", "'shatter.up_min': 10") "]}",
         "at most \"up_max\", which is 9"},
        {"{'events': [" SET("2", "'shatter.up_min': 3") "," SET("1", "'shatter.up_max': 2") "]}", "events.0.set"},
        {"{'events': [" SET("2", "'shatter.up_min': 5") "," SET("1", "'shatter.up_max': 6") "]}", nullptr},
        {"{'events': [" SET("1", "'shatter.up_min': 5") "," SET("1", "'shatter.up_max': 6") "]}", nullptr},
        {"{'events': [" SET("1, 'every': 2",
                            "'shatter.up_max': 4") "," SET("2", "'shatter.up_min': 5, 'shatter.up_max': 6") "]}",
         "events.0.set"},
        {"{" SWINGS("0, 'every': 0.45") "}", "every: this swing would start again before it lands"},
        {"{" SWINGS("0, 'every': 0.5") "}", nullptr},
        {"{" SWINGS("0, 'every': 0.5") ", 'events': [" SET("3", "'shatter.sharp_from': 0.6") "]}", "which is 0.6"},
        {"{" SWINGS("2, 'every': 0.3") ", 'events': [" SET("1", "'shatter.sharp_from': 0.1") "]}", nullptr},
        {"{'objects': [{'shape': 'lathe', 'breakable': true, 'profile': [[1, 0], [2, 0], [2, 1], [1, 0]],"
         " 'sites': [[1.9, 0.5, 0], [0, 0.5, 0]]}]}",
         "sites.1: this site is outside"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        error_info error = {};
        loaded_scenario *scenario = try_load_scenario(cases[i][0], (const char *const[]){nullptr}, &error);
        if (cases[i][1]) assert_contains(error.message, cases[i][1]);
        if (!cases[i][1]) assert_string_equal(error.message, "");
        scenario_free(scenario);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_swing_lands_on_frames_66_70_and_75),
        cmocka_unit_test(each_shape_breaks_as_the_solid_that_it_looks_like),
        cmocka_unit_test(pieces_are_smaller_toward_the_first_hit_or_the_route),
        cmocka_unit_test(periodic_hits_and_restores_break_an_object_repeatedly),
        cmocka_unit_test(breaking_a_pillar_opens_the_view_in_that_step_and_restoring_it_closes_it),
        cmocka_unit_test(nothing_breaks_while_disabled),
        cmocka_unit_test(a_lathe_may_be_hollow_or_a_ring),
        cmocka_unit_test(the_struck_side_faces_the_nearest_point_of_a_long_route),
        cmocka_unit_test(contradictory_rules_are_rejected_at_any_time),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
