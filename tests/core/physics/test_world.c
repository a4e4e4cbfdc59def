/* Sleeping, events and determinism. */
#include "tests/core/physics/physics_fixture.h"
#include "tests/support/assertions.h"

static constexpr int ROCK_COUNT = 60;

static void assert_same_motion(const physics_world *first, const physics_body_id *first_ids,
                               const physics_world *second, const physics_body_id *second_ids) {
    for (int i = 0; i < ROCK_COUNT; i++) {
        const physics_pose expected = physics_body_get_pose(first, first_ids[i]),
                           actual = physics_body_get_pose(second, second_ids[i]);
        assert_memory_equal(&actual, &expected, sizeof expected);
    }
}

/* Returns the hash of 4 s of debris that falls on every kind of obstacle. */
static uint64_t compute_scene_hash(void) {
    static const uint8_t walls[] = {1, 1, 1, 0};
    static const vec3s ramp[] = {{{0, 0, 2}}, {{2, 0, 2}},       {{1, 0.5F, 0.5F}},
                                 {{0, 0, 2}}, {{1, 0.5F, 0.5F}}, {{0, 0, 0}}};
    physics_world *world = create_world();
    physics_world_set_grid(world, &(physics_grid){{-1, -1, 2, 2}, walls, 1});
    add_body(world, define_body(PHYSICS_STATIC, physics_shape_create_mesh(ramp, 2), (vec3d){}));
    set_linear_velocity(world, add_body(world, define_body(PHYSICS_KINEMATIC, create_box(1, 1, 1), (vec3d){4, 0, 0})),
                        (vec3d){-1, 0, 0});
    physics_shape *bars[] = {create_box(1, 0.1, 0.1), create_box(0.1, 0.1, 1)};
    add_body(world, define_body(PHYSICS_DYNAMIC, physics_shape_create_compound(bars, 2), (vec3d){0.5, 4, 0.5}));
    for (int i = 0; i < COUNT_OF(bars); i++) physics_shape_release(bars[i]);
    add_debris(world, 1, (vec3d){0, 0.6, 0}, 4, ROCK_COUNT, nullptr);
    advance_world(world, 4);
    const uint64_t hash = physics_world_hash_state(world, 0);
    physics_world_free(world);
    return hash;
}

TEST(state_hash_is_the_same_for_every_compiler_and_instruction_set) {
    constexpr uint64_t EXPECTED_HASH = 0x9c00ee1aeccd8ce7;
    unsetenv("FOGSIM_SIMD");
    assert_int_equal(compute_scene_hash(), EXPECTED_HASH);
    setenv("FOGSIM_SIMD", "sse2", 1);
    assert_int_equal(compute_scene_hash(), EXPECTED_HASH);
    unsetenv("FOGSIM_SIMD");
}

TEST(clone_continues_identically) {
    physics_world *world = create_world();
    physics_body_id rocks[ROCK_COUNT];
    add_debris(world, 2, (vec3d){}, 3, ROCK_COUNT, rocks);
    advance_world(world, 1);
    physics_body_remove(world, rocks[0]);
    physics_world *clone = physics_world_clone(world);
    const uint64_t initial_hash = physics_world_hash_state(world, 0);
    advance_world(world, 2);
    const uint64_t expected = physics_world_hash_state(world, 0);
    physics_world_free(world);
    assert_int_equal(physics_world_hash_state(clone, 0), initial_hash);
    advance_world(clone, 2);
    assert_int_equal(physics_world_hash_state(clone, 0), expected);
    assert_int_not_equal(expected, initial_hash);
    physics_world_free(clone);
}

TEST(motion_does_not_depend_on_distant_bodies_or_on_ids) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        physics_world *alone = create_world(), *crowded = create_world();
        physics_body_id alone_ids[ROCK_COUNT], crowded_ids[ROCK_COUNT], others[4 * ROCK_COUNT];
        add_debris(crowded, seed + 100, (vec3d){20, 0, 0}, 5, COUNT_OF(others), others);
        advance_world(crowded, 0.5);
        /* The rocks reuse these ids, in reverse order. */
        for (int i = 0; i < ROCK_COUNT; i++) physics_body_remove(crowded, others[i]);
        add_debris(alone, seed, (vec3d){}, 3, ROCK_COUNT, alone_ids);
        add_debris(crowded, seed, (vec3d){}, 3, ROCK_COUNT, crowded_ids);
        for (int step = 0; step < 300; step++) {
            if (step == 100) add_debris(crowded, seed + 200, (vec3d){-20, 0, 0}, 3, ROCK_COUNT, nullptr);
            if (step == 200) {
                set_linear_velocity(alone, alone_ids[4], (vec3d){30, 5, 0});
                set_linear_velocity(crowded, crowded_ids[4], (vec3d){30, 5, 0});
            }
            if (step == 210) physics_body_remove(crowded, others[ROCK_COUNT]);
            physics_world_step(alone, step < 205 ? TIME_STEP : TIME_STEP / 4);
            physics_world_step(crowded, step < 205 ? TIME_STEP : TIME_STEP / 4);
            assert_same_motion(alone, alone_ids, crowded, crowded_ids);
        }
        physics_world_free(alone);
        physics_world_free(crowded);
    }
}

TEST(debris_sleeps_and_then_nothing_moves) {
    physics_world *world = create_world();
    add_debris(world, 3, (vec3d){}, 5, 200, nullptr);
    physics_world_step(world, TIME_STEP);
    assert_int_equal(physics_world_get_moved_bodies(world).count, 200);
    advance_world(world, 6);
    assert_int_equal(count_awake_bodies(world), 0);
    const uint64_t hash = physics_world_hash_state(world, 0);
    advance_world(world, 1);
    assert_int_equal(physics_world_get_moved_bodies(world).count, 0);
    assert_int_equal(physics_world_hash_state(world, 0), hash);
    physics_world_free(world);
}

TEST(thin_pieces_sleep_under_heavy_ones) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        physics_world *world = create_world();
        rng_state rng = {.seed = seed};
        for (int i = 0; i < 96; i++) {
            const bool is_thin = i % 4 == 1 || i % 4 == 2, is_narrow = i % 4 == 2;
            const double length = 0.12 + 0.12 * rng_next_unit(&rng), thinness = 5 + 25 * rng_next_unit(&rng);
            const vec3d radii = {length, is_thin ? length / thinness : 0.7 * length,
                                 is_narrow ? length / 8 : 0.8 * length};
            const int column = i % 4, row = i / 4 % 4, layer = i / 16;
            physics_body_definition piece = define_body(PHYSICS_DYNAMIC, create_rock(&rng, radii),
                                                        vec3d_scale((vec3d){column, layer + 1, row}, 0.4));
            piece.velocity.linear = make_random_vector(&rng, 1);
            piece.velocity.angular = make_random_vector(&rng, 8);
            add_body(world, piece);
        }
        advance_world(world, 6);
        assert_int_equal(count_awake_bodies(world), 0);
        physics_world_free(world);
    }
}

TEST(removing_a_support_drops_the_whole_stack_at_once) {
    for (int starts_asleep = 0; starts_asleep < 2; starts_asleep++) {
        physics_world *world = create_world();
        physics_body_id crates[6];
        for (int i = 0; i < COUNT_OF(crates); i++) {
            physics_body_definition crate =
                define_body(i == 0 ? PHYSICS_STATIC : PHYSICS_DYNAMIC, create_box(1, 1, 1), (vec3d){0, 0.5 + i, 0});
            crates[i] = starts_asleep ? add_sleeping_body(world, crate) : add_body(world, crate);
        }
        const physics_body_id separate_cube = add_cube(world, 1, (vec3d){1.1, 0.5, 0});
        advance_world(world, 2);
        assert_int_equal(count_awake_bodies(world), 0);
        physics_body_remove(world, crates[0]);
        advance_world(world, 0.25);
        for (int i = 1; i < COUNT_OF(crates); i++)
            assert_near(get_position(world, crates[i]).y, 0.5 + i - GRAVITY * 0.25 * 0.25 / 2, 0.025);
        assert_false(physics_body_is_awake(world, separate_cube));
        physics_world_free(world);
    }
}

TEST(body_falls_when_its_sleeping_support_is_knocked_away) {
    physics_world *world = create_world();
    const physics_body_id lower = add_cube(world, 0.5, (vec3d){0, 0.25, 0}),
                          upper = add_cube(world, 0.2, (vec3d){0, 0.6, 0});
    advance_world(world, 1);
    physics_body_definition projectile = define_body(PHYSICS_DYNAMIC, create_box(0.3, 0.3, 0.3), (vec3d){-1, 0.25, 0});
    projectile.mass = 500;
    projectile.velocity.linear.x = 15;
    add_body(world, projectile);
    advance_world(world, 4);
    assert_true(get_position(world, lower).x > 1);
    assert_near(physics_body_compute_bounds(world, upper).min.y, 0, 0.001);
    physics_world_free(world);
}

TEST(sleeping_body_hangs_until_something_wakes_it) {
    for (int cause = 0; cause < 3; cause++) {
        physics_world *world = create_world();
        physics_body_definition definition = define_body(PHYSICS_DYNAMIC, create_box(1, 1, 1), (vec3d){0, 3, 0});
        const physics_body_id cube = add_sleeping_body(world, definition);
        physics_world_wake_bounds(world, (aabb3d){{0.6, 0, 0}, {1, 5, 1}});
        advance_world(world, 1);
        assert_near(get_position(world, cube).y, 3, 1e-12);
        physics_settings settings = make_settings();
        settings.gravity.y = -5;
        if (cause == 0) physics_world_wake_bounds(world, (aabb3d){{0.4, 0, 0}, {1, 5, 1}});
        if (cause == 1) physics_world_set_settings(world, &settings);
        if (cause == 2) physics_body_set_pose(world, cube, (physics_pose){{7, 2, 0}, NO_ROTATION});
        advance_world(world, 4);
        assert_near(get_position(world, cube).y, 0.5, 0.001);
        physics_world_free(world);
    }
}

TEST(impact_reports_the_bodies_and_the_speed) {
    physics_world *world = create_world();
    const physics_body_id cube = add_cube(world, 1, (vec3d){3, 2.5, 4});
    while (physics_world_get_impacts(world).count == 0) physics_world_step(world, TIME_STEP);
    assert_int_equal(physics_world_get_impacts(world).count, 1);
    const physics_impact impact = physics_world_get_impacts(world).impacts[0];
    const double speed = sqrt(2 * GRAVITY * 2);
    assert_int_equal(impact.first, PHYSICS_TERRAIN);
    assert_int_equal(impact.second, cube);
    assert_near(impact.approach_speed, speed, GRAVITY * TIME_STEP);
    advance_world(world, 2);
    assert_int_equal(physics_world_get_impacts(world).count, 0);
    physics_world_free(world);
}

TEST(ignored_categories_pass_through_each_other) {
    physics_world *world = create_world();
    physics_body_definition shelf = define_body(PHYSICS_STATIC, create_box(4, 0.2, 4), (vec3d){0, 1, 0}),
                            filtered_cube = define_body(PHYSICS_DYNAMIC, create_box(0.2, 0.2, 0.2), (vec3d){1, 2, 0});
    shelf.categories = 2;
    filtered_cube.ignored_categories = 2;
    add_body(world, shelf);
    const physics_body_id lower = add_body(world, filtered_cube), upper = add_cube(world, 0.2, (vec3d){0, 2, 0});
    advance_world(world, 3);
    assert_near(get_position(world, lower).y, 0.1, 0.001);
    assert_near(get_position(world, upper).y, 1.2, 0.001);
    physics_world_free(world);
}

TEST(platform_with_more_contacts_than_colors_carries_them_all) {
    physics_world *world = create_world();
    add_body(world, define_body(PHYSICS_DYNAMIC, create_box(4, 0.2, 4), (vec3d){0, 0.1, 0}));
    physics_body_id cubes[144];
    for (int i = 0; i < COUNT_OF(cubes); i++) {
        const int column = i % 12, row = i / 12;
        cubes[i] = add_cube(world, 0.2, (vec3d){0.3 * column - 1.65, 0.32, 0.3 * row - 1.65});
    }
    advance_world(world, 1);
    for (int i = 0; i < COUNT_OF(cubes); i++) assert_near(get_position(world, cubes[i]).y, 0.3, 0.001);
    physics_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(state_hash_is_the_same_for_every_compiler_and_instruction_set),
        cmocka_unit_test(clone_continues_identically),
        cmocka_unit_test(motion_does_not_depend_on_distant_bodies_or_on_ids),
        cmocka_unit_test(debris_sleeps_and_then_nothing_moves),
        cmocka_unit_test(thin_pieces_sleep_under_heavy_ones),
        cmocka_unit_test(removing_a_support_drops_the_whole_stack_at_once),
        cmocka_unit_test(body_falls_when_its_sleeping_support_is_knocked_away),
        cmocka_unit_test(sleeping_body_hangs_until_something_wakes_it),
        cmocka_unit_test(impact_reports_the_bodies_and_the_speed),
        cmocka_unit_test(ignored_categories_pass_through_each_other),
        cmocka_unit_test(platform_with_more_contacts_than_colors_carries_them_all),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
