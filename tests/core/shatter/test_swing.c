/* The sword's poses, sweep and hits, with hit-stop and sparks. */
#include "tests/core/shatter/world_fixture.h"

typedef enum { PILLAR, POT, CRATE, TARGET_COUNT } target_index;

static const swing_attacker default_attacker = {{9.85, 4.55}, 0, 1};

/* The example scenario's scene. Its swing starts in frame 36. */
typedef struct {
    shatter_solid solids[TARGET_COUNT];
    shatter_settings settings;
    shatter_world *world;
    int frame, hit_frames[TARGET_COUNT];
} swing_scene;

static void setup_scene(swing_scene *scene, uint64_t seed) {
    *scene = (swing_scene){.solids = {make_pillar_solid(), make_pot_solid(), make_crate_solid()},
                           .settings = SHATTER_DEFAULT_SETTINGS};
    const double placements[TARGET_COUNT][4] = {
        {10.752, 3.389, 11.5, 0.32}, {11.4, 4.65, 0, 0.42}, {10.752, 5.911, 20, 0.5}};
    shatter_object objects[TARGET_COUNT];
    for (int i = 0; i < TARGET_COUNT; i++) {
        objects[i] = make_object(&scene->solids[i], 0, 0, hash_add(seed, (uint64_t)i));
        objects[i].transform =
            transform_make_from_euler(vec3_make(placements[i][0], 0, placements[i][1]), placements[i][2], 0, 0);
        objects[i].hit_radius = placements[i][3];
    }
    scene->world = create_world(objects, TARGET_COUNT, &scene->settings);
}

static void run_until_frame(swing_scene *scene, const swing_attacker *attacker, int frame) {
    while (scene->frame < frame) {
        scene->frame++;
        if (scene->frame == 36) shatter_start_swing(scene->world, 1);
        shatter_step(scene->world, &scene->settings, attacker, STEP);
        const shatter_hits hits = shatter_get_latest_hits(scene->world);
        for (int i = 0; i < hits.count; i++) scene->hit_frames[hits.objects[i]] = scene->frame;
    }
}

static void teardown_scene(swing_scene *scene) {
    shatter_destroy(scene->world);
    for (int i = 0; i < TARGET_COUNT; i++) solid_free(&scene->solids[i]);
}

TEST(the_hits_land_on_frames_66_70_and_75_and_the_pot_sleeps_by_240) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        swing_scene scene;
        setup_scene(&scene, seed);
        run_until_frame(&scene, &default_attacker, 240);
        assert_memory_equal(scene.hit_frames, ((int[]){66, 70, 75}), sizeof scene.hit_frames);
        assert_int_equal(get_status(scene.world, POT).state, SHATTER_BROKEN);
        assert_int_equal(get_status(scene.world, POT).moving_count, 0);
        assert_near(shatter_get_swing_time(scene.world), 0, 0);
        teardown_scene(&scene);
    }
}

TEST(a_hit_freezes_the_swing_and_debris_for_three_steps_but_not_sparks) {
    swing_scene scene;
    setup_scene(&scene, 1);
    run_until_frame(&scene, &default_attacker, 66);
    const vec3d launch_position = shatter_get_fragment(scene.world, PILLAR, 0).position;
    run_until_frame(&scene, &default_attacker, 69);
    assert_near(shatter_get_swing_time(scene.world), 31 * STEP, 1e-12);
    assert_near(compute_distance(shatter_get_fragment(scene.world, PILLAR, 0).position, launch_position), 0, 0);
    assert_near(get_status(scene.world, PILLAR).sparks.age, 4 * STEP, 1e-12);
    run_until_frame(&scene, &default_attacker, 70);
    assert_near(shatter_get_swing_time(scene.world), 32 * STEP, 1e-12);
    assert_true(compute_distance(shatter_get_fragment(scene.world, PILLAR, 0).position, launch_position) > 0.01);
    teardown_scene(&scene);
}

TEST(debris_flies_away_from_the_sword_and_along_its_sweep) {
    swing_scene scene;
    setup_scene(&scene, 1);
    scene.settings.rules.burst_out = 0;
    run_until_frame(&scene, &default_attacker, 69);
    const vec3d initial_position = shatter_get_fragment(scene.world, POT, 0).position;
    run_until_frame(&scene, &default_attacker, 70);
    const vec3d velocity =
        vec3d_scale(vec3d_sub(shatter_get_fragment(scene.world, POT, 0).position, initial_position), 60);
    assert_near(velocity.x, 1.35, 0.45);
    assert_near(velocity.z, 1.2, 0.5); /* The attacker faces +x, and swings from left to right. */
    teardown_scene(&scene);
}

TEST(a_wall_occludes_the_swing) {
    uint8_t walls[22 * 14] = {};
    const map_grid map = {{0, 0, 22, 14}, walls};
    walls[rect_get_cell_index(map.bounds, (grid_cell){10, 4})] = 1;
    swing_scene scene;
    setup_scene(&scene, 1);
    scene.settings.environment.map = &map;
    run_until_frame(&scene, &default_attacker, 120);
    assert_int_equal(get_status(scene.world, PILLAR).state, SHATTER_INTACT);
    assert_int_equal(get_status(scene.world, POT).state, SHATTER_BROKEN);
    teardown_scene(&scene);
}

TEST(the_sweep_follows_the_scale_and_facing_of_the_attacker) {
    const swing_attacker attackers[] = {
        {default_attacker.position, 0, 0.6}, {default_attacker.position, 180, 1}, {default_attacker.position, 270, 1}};
    const bool broken[][TARGET_COUNT] = {{false, false, false}, {true, false, true}, {false, true, true}};
    for (int i = 0; i < COUNT_OF(attackers); i++) {
        swing_scene scene;
        setup_scene(&scene, 1);
        run_until_frame(&scene, &attackers[i], 120);
        for (int target = 0; target < TARGET_COUNT; target++)
            assert_int_equal(scene.hit_frames[target] > 0, broken[i][target]);
        teardown_scene(&scene);
    }
}

TEST(the_sweep_overlap_test_matches_brute_force_sampling) {
    rng_state rng = {.seed = 8};
    for (int trial = 0; trial < 400; trial++) {
        sword_sweep sweep = {
            .pivot = {1, 2}, .inner_radius = 0.58, .outer_radius = 1.6, .start_angle = 20 * rng_next_unit(&rng) - 10};
        sweep.end_angle = sweep.start_angle + 6 * rng_next_unit(&rng) - 3;
        ground_point center = {4 * rng_next_unit(&rng) - 1, 0};
        center.z = 4 * rng_next_unit(&rng);
        double nearest = INFINITY;
        for (int i = 0; i <= 100; i++) {
            const double angle = sweep.start_angle + (sweep.end_angle - sweep.start_angle) * i / 100, x = cos(angle),
                         z = -sin(angle);
            for (int centimeters = 58; centimeters <= 160; centimeters += 2)
                nearest = fmin(nearest, point_compute_distance(center, (ground_point){1 + x * centimeters / 100,
                                                                                      2 + z * centimeters / 100}));
        }
        assert_true(swing_sweep_overlaps_circle(&sweep, center, nearest + 1e-9));
        if (nearest > 0.03) assert_false(swing_sweep_overlaps_circle(&sweep, center, nearest - 0.03));
    }
}

TEST(the_sword_passes_through_its_poses_with_smoothstep) {
    const double rows[][3] = {{0, -0.5, -0.7},  {0.45, 2.05, 0.3},    {0.495, 1.409375, 0.253125},
                              {0.63, -2.05, 0}, {1.25, -1.93, -0.35}, {2.1, -0.5, -0.7},
                              {9, -0.5, -0.7}};
    for (int i = 0; i < COUNT_OF(rows); i++) {
        const sword_pose sword = swing_compute_pose(&SHATTER_DEFAULT_RULES, rows[i][0]);
        assert_near(sword.yaw, rows[i][1], 1e-12);
        assert_near(sword.pitch, rows[i][2], 1e-12);
    }
}

TEST(the_trail_follows_the_slash_and_fades_after_it) {
    const double rows[][2] = {{0, 0}, {0.44, 0}, {0.46, 1}, {0.63, 1}, {0.67, 0.75}, {0.8, 0}};
    for (int i = 0; i < COUNT_OF(rows); i++)
        assert_near(swing_compute_trail(&SHATTER_DEFAULT_RULES, rows[i][0]).strength, rows[i][1], 1e-12);
    assert_near(swing_compute_trail(&SHATTER_DEFAULT_RULES, 0.46).start_time, 0.45, 1e-12);
    assert_near(swing_compute_trail(&SHATTER_DEFAULT_RULES, 0.66).end_time, 0.63, 1e-12);
}

TEST(a_hit_emits_22_sparks_that_spread_and_expire) {
    swing_scene scene;
    setup_scene(&scene, 1);
    run_until_frame(&scene, &default_attacker, 70);
    const spark_burst early = get_status(scene.world, POT).sparks;
    run_until_frame(&scene, &default_attacker, 85);
    const spark_burst late = get_status(scene.world, POT).sparks;
    assert_int_equal(early.count, 22);
    assert_true(early.origin.x < 11.1); /* On the attacker's side of the pot. */
    for (int i = 0; i < early.count; i++) {
        const shatter_spark early_spark = sparks_get_particle(&early, &scene.settings.rules, i),
                            late_spark = sparks_get_particle(&late, &scene.settings.rules, i);
        assert_near(compute_distance(vec3d_from_vec3s(early_spark.position), early.origin), 0, 0.15);
        assert_true(glms_vec3_distance(early_spark.position, late_spark.position) > 0.05F);
        assert_true(early_spark.brightness > 0.8F && late_spark.brightness < early_spark.brightness);
    }
    run_until_frame(&scene, &default_attacker, 96);
    assert_int_equal(get_status(scene.world, POT).sparks.count, 0);
    teardown_scene(&scene);
}

TEST(the_blade_misses_objects_outside_its_height_range) {
    shatter_solid crate = make_crate_solid();
    const shatter_settings settings = SHATTER_DEFAULT_SETTINGS;
    /* A raised sword reaches 0.95 + 1.6 m, and the crate is 0.82 m tall. */
    const struct {
        double base, roll;
        bool breaks;
    } rows[] = {{0, 0, true}, {2.5, 0, true}, {2.6, 0, false}, {2.6, 180, true}, {-0.8, 0, true}, {-0.9, 0, false}};
    for (int i = 0; i < COUNT_OF(rows); i++) {
        shatter_object object = make_object(&crate, 0, 0, 1);
        object.transform = transform_make_from_euler(vec3_make(1.2, rows[i].base, 0), 0, 0, rows[i].roll);
        shatter_world *world = create_world(&object, 1, &settings);
        shatter_start_swing(world, 1);
        for (int step = 0; step < 60; step++) shatter_step(world, &settings, &(swing_attacker){{0, 0}, 0, 1}, STEP);
        assert_int_equal(get_status(world, 0).state == SHATTER_BROKEN, rows[i].breaks);
        shatter_destroy(world);
    }
    solid_free(&crate);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hits_land_on_frames_66_70_and_75_and_the_pot_sleeps_by_240),
        cmocka_unit_test(a_hit_freezes_the_swing_and_debris_for_three_steps_but_not_sparks),
        cmocka_unit_test(debris_flies_away_from_the_sword_and_along_its_sweep),
        cmocka_unit_test(a_wall_occludes_the_swing),
        cmocka_unit_test(the_sweep_follows_the_scale_and_facing_of_the_attacker),
        cmocka_unit_test(the_sweep_overlap_test_matches_brute_force_sampling),
        cmocka_unit_test(the_sword_passes_through_its_poses_with_smoothstep),
        cmocka_unit_test(the_trail_follows_the_slash_and_fades_after_it),
        cmocka_unit_test(a_hit_emits_22_sparks_that_spread_and_expire),
        cmocka_unit_test(the_blade_misses_objects_outside_its_height_range),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
