/* The camera's keyframes: inheritance, the shape of the path, and validation. */
#include "core/sim/camera_path.h"
#include "core/sim/frame_builder.h"
#include "tests/support/testing.h"

#include <stdio.h>

static loaded_scenario *try_load_keyframes(const char *keyframes, error_info *error) {
    char json[2048];
    snprintf(json, sizeof json, "{'camera': {'target': [0, -1, 0], 'keyframes': [%s]}}", keyframes);
    return try_load_scenario(json, nullptr, error);
}

static void assert_x_values(const char *keyframes, const double expected[5]) {
    loaded_scenario *scenario = try_load_keyframes(keyframes, &(error_info){});
    assert_non_null(scenario);
    for (int i = 0; i < 5; i++)
        assert_near(camera_path_sample(scenario->spec.camera.keyframes, i).position.x, expected[i], 1e-9);
    scenario_free(scenario);
}

TEST(each_ease_follows_its_formula) {
    assert_x_values("{'at': 0, 'position': [0, 0]}, {'at': 4, 'position': [32, 0]}", (double[]){0, 5, 16, 27, 32});
    assert_x_values("{'at': 0, 'position': [0, 0], 'ease': 'linear'}, {'at': 4, 'position': [32, 0], 'ease': 'linear'}",
                    (double[]){0, 8, 16, 24, 32});
    assert_x_values("{'at': 0, 'position': [0, 0]}, {'at': 2, 'position': [4, 0], 'ease': 'in_out'},"
                    " {'at': 4, 'position': [8, 0]}",
                    (double[]){0, 2, 4, 6, 8});
    assert_x_values("{'at': 1, 'position': [1, 0]}, {'at': 3, 'position': [9, 0], 'ease': 'cut'}",
                    (double[]){1, 1, 1, 9, 9});
}

TEST(unevenly_spaced_keyframes_on_a_line_give_a_constant_speed) {
    assert_x_values("{'at': 0, 'position': [0, 0], 'ease': 'linear'}, {'at': 0.1, 'position': [0.3, 1]},"
                    " {'at': 3.5, 'position': [10.5, 35]}, {'at': 4, 'position': [12, 40], 'ease': 'linear'}",
                    (double[]){0, 3, 6, 9, 12});
}

static constexpr int KEYFRAME_COUNT = 8;

/* A third of the keyframes are holds. */
static void make_random_keyframes(rng_state *rng, keyframe_spec keyframes[KEYFRAME_COUNT]) {
    for (int i = 0; i < KEYFRAME_COUNT; i++) {
        keyframes[i] =
            (keyframe_spec){.position = {20 * rng_next_unit(rng), 5 * rng_next_unit(rng), 20 * rng_next_unit(rng)},
                            .fov = 20 + 60 * rng_next_unit(rng)};
        if (i == 0) continue;
        if (rng_next_unit(rng) < 1.0 / 3) keyframes[i] = keyframes[i - 1];
        keyframes[i].at = keyframes[i - 1].at + 0.1 + 4 * rng_next_unit(rng) * rng_next_unit(rng);
    }
}

static double compute_distance(vec3d a, vec3d b) {
    return sqrt(vec3d_length_squared(vec3d_sub(a, b)));
}

TEST(random_paths_meet_their_keyframes_without_kinks_or_overshoot) {
    constexpr double STEP = 1e-7;
    rng_state rng = {.seed = 3};
    for (int trial = 0; trial < 200; trial++) {
        keyframe_spec keyframes[KEYFRAME_COUNT];
        make_random_keyframes(&rng, keyframes);
        const keyframe_list list = {keyframes, KEYFRAME_COUNT};
        for (int i = 0; i + 1 < KEYFRAME_COUNT; i++) {
            const keyframe_spec *start = &keyframes[i], *end = start + 1;
            const vec3d before = camera_path_sample(list, start->at - STEP).position,
                        after = camera_path_sample(list, start->at + STEP).position;
            assert_near(compute_distance(camera_path_sample(list, start->at).position, start->position), 0, 1e-12);
            assert_near(compute_distance(vec3d_lerp(before, after, 0.5), start->position) / STEP, 0, 0.01);
            const camera_pose pose = camera_path_sample(list, start->at + rng_next_unit(&rng) * (end->at - start->at));
            assert_true((pose.position.y - start->position.y) * (pose.position.y - end->position.y) <= 0);
            assert_true((pose.fov - start->fov) * (pose.fov - end->fov) <= 0);
            if (start->fov == end->fov) assert_near(compute_distance(pose.position, start->position), 0, 0);
        }
    }
}

TEST(omitted_values_are_inherited_and_reach_the_frame) {
    sim_state *sim =
        run_simulation("{'hero': {}, 'camera': {'fov': 50, 'keyframes': [{'at': 0.5, 'position': [1, 2, 3]},"
                       " {'at': 1, 'target': [4, 5, 6], 'fov': 20}, {'at': 2, 'position': [7, 8, 9]}]}}",
                       1);
    frame_builder builder = {};
    frame_camera camera = frame_builder_build(sim, &builder).camera;
    assert_true(glms_vec3_eqv(camera.position, vec3_make(1, 2, 3)) && glms_vec3_eqv(camera.target, vec3_make(4, 5, 6)));
    assert_near(camera.fov, 50, 0);
    advance_simulation(sim, 89);
    camera = frame_builder_build(sim, &builder).camera;
    assert_near(glms_vec3_distance(camera.position, vec3_make(4, 5, 6)), 0, 1e-5);
    assert_near(camera.fov, 20, 0);
    frame_builder_free(&builder);
    free_simulation(sim);
}

TEST(invalid_keyframes_are_rejected) {
    static const char *const invalid_cases[][2] = {{"{'at': 2}, {'at': 2}", "after the previous keyframe's 2 s"},
                                                   {"{'at': 2}, {'at': 1}", "after the previous keyframe's 2 s"},
                                                   {"{'position': [1, 1]}", "\"at\""},
                                                   {"{'at': 0, 'position': [0, -1, 0]}", "at its own target"},
                                                   {"{'at': 0, 'ease': 'bounce'}", "in_out"}};
    for (int i = 0; i < COUNT_OF(invalid_cases); i++) {
        error_info error = {};
        assert_null(try_load_keyframes(invalid_cases[i][0], &error));
        assert_contains(error.message, invalid_cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_ease_follows_its_formula),
        cmocka_unit_test(unevenly_spaced_keyframes_on_a_line_give_a_constant_speed),
        cmocka_unit_test(random_paths_meet_their_keyframes_without_kinks_or_overshoot),
        cmocka_unit_test(omitted_values_are_inherited_and_reach_the_frame),
        cmocka_unit_test(invalid_keyframes_are_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
