/* Fading, exploration, counts and hashes of grid fog. */
#include "tests/support/testing.h"

static constexpr int SIDE = 24;

static fog_grid *create_open_fog(void) {
    static const uint8_t no_walls[SIDE * SIDE];
    return fog_create(&(map_grid){{0, 0, SIDE, SIDE}, no_walls}, nullptr);
}

static void step_fog(fog_grid *fog, const fog_viewer *viewers, int viewer_count, int step_count) {
    for (int i = 0; i < step_count; i++) fog_step(fog, &FOG_DEFAULT_RULES, viewers, viewer_count, 1.0 / 60);
}

TEST(visible_eases_toward_a_target_that_falls_with_distance) {
    fog_grid *fog = create_open_fog();
    const fog_viewer viewer = {{10.25, 11}, .radius = 6.5};
    step_fog(fog, &viewer, 1, 7);
    for (int x = 0; x < SIDE; x++) {
        const double target = fmin(1, fmax(0, (7 - hypot(x - 10.25, 2)) / 1.6));
        const fog_cell cell = fog_get_cell(fog, (grid_cell){x, 13});
        assert_near(cell.visible, target * (1 - pow(1 - 9.0 / 60, 7)), 1e-6);
        assert_near(cell.explored, target > 0.2 ? 7 * 3.0 / 60 : 0, 1e-6);
        assert_int_equal(cell.was_seen, target > 0);
    }
    fog_destroy(fog);
}

TEST(a_cell_out_of_sight_snaps_to_zero_and_stays_explored) {
    fog_grid *fog = create_open_fog();
    step_fog(fog, &(fog_viewer){{5, 5}, .radius = 3}, 1, 200);
    step_fog(fog, nullptr, 0, 38); /* 0.85^38 is just over 1/512. */
    assert_near(fog_get_cell(fog, (grid_cell){5, 5}).visible, pow(0.85, 38), 1e-7);
    step_fog(fog, nullptr, 0, 1);
    assert_near(fog_get_cell(fog, (grid_cell){5, 5}).visible, 0, 0);
    assert_near(fog_get_cell(fog, (grid_cell){5, 5}).explored, 1, 0);
    fog_destroy(fog);
}

TEST(the_target_is_the_maximum_over_viewers) {
    fog_grid *fog = create_open_fog();
    step_fog(fog, (fog_viewer[]){{{5, 5}, .radius = 3}, {{11, 5}, .radius = 3.5}}, 2, 300);
    assert_near(fog_get_cell(fog, (grid_cell){8, 5}).visible, 1 / 1.6, 1e-6);
    fog_destroy(fog);
}

TEST(the_hash_depends_on_state_and_not_on_history) {
    fog_grid *first = create_open_fog(), *second = create_open_fog();
    const fog_viewer first_viewer = {{4, 4}, .radius = 3}, second_viewer = {{18, 18}, .radius = 3};
    step_fog(first, &first_viewer, 1, 60);
    step_fog(second, &second_viewer, 1, 60);
    assert_true(fog_compute_hash(first) != fog_compute_hash(second));
    step_fog(first, &second_viewer, 1, 60);
    step_fog(second, &first_viewer, 1, 60);
    step_fog(first, nullptr, 0, 60);
    step_fog(second, nullptr, 0, 60);
    assert_true(fog_compute_hash(first) == fog_compute_hash(second) && fog_compute_hash(first) != 0);
    fog_destroy(first);
    fog_destroy(second);
}

TEST(explored_is_monotonic_until_cleared_and_counts_match_cells) {
    rng_state rng = {5, 0};
    uint8_t walls[SIDE * SIDE], target_mask[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) target_mask[i] = !(walls[i] = rng_next_unit(&rng) < 0.2);
    const map_grid map = {{-7, -30, SIDE, SIDE}, walls};
    fog_grid *fog = fog_create(&map, target_mask);
    float previous_explored[SIDE * SIDE] = {};
    fog_viewer viewer = {{0, -20}, .radius = 5};
    for (int step = 1; step <= 1500; step++) {
        if (step % 20 == 0)
            viewer = (fog_viewer){{-7 + 23 * rng_next_unit(&rng), -30 + 23 * rng_next_unit(&rng)},
                                  .radius = 9 * rng_next_unit(&rng)};
        if (step % 600 == 0) {
            fog_clear(fog);
            memset(previous_explored, 0, sizeof previous_explored);
            assert_true(fog_compute_hash(fog) == 0);
        }
        fog_step(fog, &FOG_DEFAULT_RULES, &viewer, 1, rng_next_unit(&rng) / 60);
        const fog_texture texture = fog_get_texture(fog);
        fog_counts expected = {};
        for (int i = 0; i < SIDE * SIDE; i++) {
            const fog_cell cell = fog_get_cell(fog, rect_get_cell(map.bounds, i));
            assert_true(cell.explored >= previous_explored[i] && cell.explored <= 1 &&
                        cell.explored - previous_explored[i] < 0.051F);
            assert_near(fog_texture_get_texel(&texture, rect_get_cell(map.bounds, i)).visible, 255 * cell.visible,
                        0.501);
            previous_explored[i] = cell.explored;
            expected.visible += cell.visible > 0.5001F;
            expected.explored += cell.explored > 0.5001F;
            expected.explored_targets += cell.explored > 0.5001F && target_mask[i];
        }
        const fog_counts actual = fog_get_counts(fog);
        assert_memory_equal(&actual, &expected, sizeof expected);
    }
    fog_destroy(fog);
}

TEST(restored_explored_values_reproduce_the_hash_counts_and_texels) {
    fog_grid *source = create_open_fog(), *restored = create_open_fog();
    step_fog(source, &(fog_viewer){{5, 5}, .radius = 4}, 1, 60);
    step_fog(source, &(fog_viewer){{15, 9}, .radius = 3}, 1, 7);
    step_fog(source, nullptr, 0, 60);
    step_fog(restored, &(fog_viewer){{20, 20}, .radius = 2}, 1, 60);
    step_fog(restored, nullptr, 0, 60);
    const fog_texture expected = fog_get_texture(source);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const grid_cell cell = rect_get_cell(expected.bounds, i);
        fog_set_explored(restored, cell, fog_get_cell(source, cell).explored);
    }
    assert_true(fog_compute_hash(restored) == fog_compute_hash(source));
    assert_int_equal(fog_get_counts(restored).explored, fog_get_counts(source).explored);
    const fog_texture actual = fog_get_texture(restored);
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_int_equal(fog_texture_get_texel(&actual, rect_get_cell(actual.bounds, i)).explored,
                         expected.texels[i].explored);
    fog_destroy(source);
    fog_destroy(restored);
}

TEST(an_object_blocks_sight_except_for_a_viewer_in_its_cell) {
    sim_state *sim = run_simulation("{'map': {'rows': ['......']}, 'fog': {}, 'hero': {'path': [[0, 0], [2, 0]]},"
                                    " 'objects': [{'shape': 'pillar', 'position': [2, 0], 'blocks_sight': true}]}",
                                    30);
    assert_true(fog_get_cell(sim->fog, (grid_cell){2, 0}).was_seen);
    assert_false(fog_get_cell(sim->fog, (grid_cell){3, 0}).was_seen);
    advance_simulation(sim, 30);
    assert_true(fog_get_cell(sim->fog, (grid_cell){5, 0}).was_seen);
    free_simulation(sim);
}

TEST(fog_bounds_without_a_map_cover_a_radius_set_by_an_event) {
    sim_state *sim = run_simulation(
        "{'fog': {'radius': 2}, 'hero': {'path': [[-50, 7]]}, 'events': [{'at': 1, 'set': {'fog.radius': 20}}]}", 59);
    assert_false(fog_get_cell(sim->fog, (grid_cell){-53, 7}).was_seen);
    advance_simulation(sim, 1);
    assert_true(fog_get_cell(sim->fog, (grid_cell){-70, 7}).was_seen);
    assert_false(fog_get_cell(sim->fog, (grid_cell){-71, 7}).was_seen);
    free_simulation(sim);
}

TEST(a_cone_includes_its_sides_and_the_cell_of_the_viewer) {
    const struct {
        double facing, half_angle;
        int forward_x, forward_z;
    } cases[] = {{0, 45, 1, 0}, {90, 45, 0, -1}, {180, 90, -1, 0}, {-90, 135, 0, 1}, {0, 0, 1, 0}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fog_grid *fog = create_open_fog();
        step_fog(fog, &(fog_viewer){{11, 11}, 9, true, cases[i].facing, cases[i].half_angle}, 1, 1);
        for (int index = 0; index < SIDE * SIDE; index++) {
            const int dx = index % SIDE - 11, dz = index / SIDE - 11;
            const int forward = dx * cases[i].forward_x + dz * cases[i].forward_z;
            const int lateral = abs(dx * cases[i].forward_z - dz * cases[i].forward_x);
            const bool is_in_cone = atan2(lateral, forward) * 180 / M_PI <= cases[i].half_angle + 1e-6;
            assert_int_equal(fog_is_in_sight(fog, (grid_cell){11 + dx, 11 + dz}), is_in_cone && hypot(dx, dz) < 9.5);
        }
        fog_destroy(fog);
    }
}

static void change_viewer(fog_viewer *viewer, rng_state *rng) {
    switch (rng_next_below(rng, 4)) {
    case 0: viewer->position = (ground_point){40 * rng_next_unit(rng) - 2, 20 * rng_next_unit(rng)}; break;
    case 1: viewer->radius = rng_next_below(rng, 9); break;
    case 2: viewer->facing = 360 * rng_next_unit(rng); break;
    default: viewer->has_cone = !viewer->has_cone;
    }
}

/* In the reference, each viewer alternates between two indices, so nothing is reused. */
TEST(stationary_viewers_give_the_same_fog_as_recomputed_ones) {
    constexpr int WIDTH = 37;
    constexpr int HEIGHT = 21;
    constexpr int VIEWER_COUNT = 5;
    rng_state rng = {8, 0};
    uint8_t walls[WIDTH * HEIGHT];
    for (int i = 0; i < COUNT_OF(walls); i++) walls[i] = rng_next_unit(&rng) < 0.12;
    const map_grid map = {{-1, 0, WIDTH, HEIGHT}, walls};
    fog_grid *fogs[] = {fog_create(&map, nullptr), fog_create(&map, nullptr)};
    fog_viewer viewers[VIEWER_COUNT];
    for (int i = 0; i < VIEWER_COUNT; i++) viewers[i] = (fog_viewer){{3 + 7 * i, 4 * i}, 7, .half_angle = 50};
    fog_rules rules = FOG_DEFAULT_RULES;
    int count = VIEWER_COUNT;
    for (int step = 0; step < 8000; step++) {
        const int change = rng_next_below(&rng, step % 400 < 200 ? 400 : 20);
        const grid_cell cell = rect_get_cell(map.bounds, rng_next_below(&rng, WIDTH * HEIGHT));
        if (change < 3) change_viewer(&viewers[rng_next_below(&rng, VIEWER_COUNT)], &rng);
        if (change == 3) rules.edge_width = 0.5 + rng_next_below(&rng, 3);
        if (change == 4) rules.explore_threshold = rng_next_unit(&rng);
        if (change == 5) count = VIEWER_COUNT - rng_next_below(&rng, 2);
        for (int i = 0; i < COUNT_OF(fogs); i++) {
            if (change == 6 || change == 7) fog_set_wall(fogs[i], cell, change == 6);
            if (change == 8) fog_set_explored(fogs[i], cell, 0);
            if (step % 1190 == 0) fog_clear(fogs[i]);
        }
        if (step % 590 == 0) {
            fog_grid *original = fogs[0];
            fogs[0] = fog_clone(original);
            fog_destroy(original);
        }
        fog_viewer alternating[2 * VIEWER_COUNT] = {};
        for (int i = 0; i < count; i++) alternating[2 * i + step % 2] = viewers[i];
        const double dt = step % 1000 < 990 ? 0.06 : 0.01;
        fog_step(fogs[0], &rules, viewers, count, dt);
        fog_step(fogs[1], &rules, alternating, 2 * count, dt);
        assert_true(fog_compute_hash(fogs[0]) == fog_compute_hash(fogs[1]));
        assert_int_equal(fog_get_counts(fogs[0]).visible, fog_get_counts(fogs[1]).visible);
        assert_int_equal(fog_is_in_sight(fogs[0], cell), fog_is_in_sight(fogs[1], cell));
    }
    for (int i = 0; i < COUNT_OF(fogs); i++) fog_destroy(fogs[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(visible_eases_toward_a_target_that_falls_with_distance),
        cmocka_unit_test(a_cell_out_of_sight_snaps_to_zero_and_stays_explored),
        cmocka_unit_test(the_target_is_the_maximum_over_viewers),
        cmocka_unit_test(the_hash_depends_on_state_and_not_on_history),
        cmocka_unit_test(explored_is_monotonic_until_cleared_and_counts_match_cells),
        cmocka_unit_test(restored_explored_values_reproduce_the_hash_counts_and_texels),
        cmocka_unit_test(an_object_blocks_sight_except_for_a_viewer_in_its_cell),
        cmocka_unit_test(fog_bounds_without_a_map_cover_a_radius_set_by_an_event),
        cmocka_unit_test(a_cone_includes_its_sides_and_the_cell_of_the_viewer),
        cmocka_unit_test(stationary_viewers_give_the_same_fog_as_recomputed_ones),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
