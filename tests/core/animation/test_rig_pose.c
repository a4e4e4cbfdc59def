/* Keyframe interpolation, against closed forms. */
#include "tests/core/animation/rig_fixture.h"

typedef struct {
    affine_transform parent, child;
    float weights[2];
} sampled_pose;

/* Samples `track` on a rig whose node 0 has two morph weights, and a child at x = 1. */
static sampled_pose sample_track(rig_track track, double seconds) {
    rig_node nodes[] = {make_node(RIG_NONE, 0, 0, 0), make_node(0, 1, 0, 0)};
    nodes[0].weight_count = 2;
    const scene_rig rig = {.nodes = nodes,
                           .weights = (float[]){0.25F, 0.5F},
                           .clips = &(rig_clip){"", &track, 1, track.times[track.key_count - 1]},
                           .node_count = 2,
                           .weight_count = 2,
                           .clip_count = 1};
    rig_pose pose = rig_pose_sample_clip(&rig, 0, seconds);
    rig_pose_update_transforms(&pose, glms_vec3_zero());
    const sampled_pose result = {pose.transforms[0], pose.transforms[1], {pose.weights[0], pose.weights[1]}};
    rig_pose_free(&pose);
    return result;
}

TEST(step_and_linear_tracks_are_constant_outside_their_keys) {
    rig_track track = {0, RIG_TRANSLATION,       RIG_STEP,
                       4, (float[]){1, 2, 2, 4}, (float[]){1, 0, 0, 3, 0, 0, 10, 0, 0, 20, 0, 0}};
    const struct {
        double seconds, step, linear;
    } cases[] = {{0, 1, 1}, {1, 1, 1}, {1.75, 1, 2.5}, {2, 10, 10}, {3, 10, 15}, {4, 20, 20}, {9, 20, 20}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        track.interpolation = RIG_STEP;
        assert_vector_near(sample_track(track, cases[i].seconds).child.origin, cases[i].step + 1, 0, 0);
        track.interpolation = RIG_LINEAR;
        assert_vector_near(sample_track(track, cases[i].seconds).child.origin, cases[i].linear + 1, 0, 0);
    }
}

/* The weights are t^3 and 1 - t^2. The tangents that are outside the interval must have no effect. */
TEST(a_cubic_spline_reproduces_a_cubic_polynomial) {
    const float values[] = {99, 99, 1, 0, 3, -2, 27, -6, 27, -8, 99, 99};
    const rig_track track = {0, RIG_WEIGHTS, RIG_CUBIC_SPLINE, 2, (float[]){1, 3}, values};
    for (int i = 0; i <= 16; i++) {
        const double seconds = i / 4.0, t = fmin(3, fmax(1, seconds));
        assert_near(sample_track(track, seconds).weights[0], t * t * t, 1e-5);
        assert_near(sample_track(track, seconds).weights[1], 1 - t * t, 1e-5);
    }
}

TEST(a_linear_rotation_has_a_constant_angular_speed_along_the_shorter_arc) {
    rng_state rng = {.seed = 1};
    for (int i = 0; i < 500; i++) {
        const double start = 6 * rng_next_unit(&rng), fraction = rng_next_unit(&rng);
        const double arc = (i % 5 == 0 ? 0.02 : 6) * (rng_next_unit(&rng) - 0.5), sign = i % 2 ? -1 : 1;
        const float values[] = {0,
                                0,
                                (float)sin(start / 2),
                                (float)cos(start / 2),
                                0,
                                0,
                                (float)(sign * sin((start + arc) / 2)),
                                (float)(sign * cos((start + arc) / 2))};
        const rig_track track = {0, RIG_ROTATION, RIG_LINEAR, 2, (float[]){0, 2}, values};
        const double angle = start + fraction * arc;
        assert_vector_near(sample_track(track, 2 * fraction).child.origin, cos(angle), sin(angle), 0);
    }
}

TEST(a_cubic_spline_rotation_is_normalized) {
    const rig_track track = {0, RIG_ROTATION, RIG_CUBIC_SPLINE, 2, (float[]){0, 1}, (float[24]){[7] = 1, [18] = 1}};
    const double blend = smoothstep(0, 1, 0.3), angle = 2 * atan2(blend, 1 - blend);
    assert_vector_near(sample_track(track, 0.3).child.origin, cos(angle), sin(angle), 0);
}

TEST(a_track_leaves_the_other_properties_at_rest) {
    const rig_track track = {0, RIG_SCALE, RIG_LINEAR, 1, (float[]){0}, (float[]){2, 3, 4}};
    const sampled_pose pose = sample_track(track, 5);
    assert_vector_near(pose.child.origin, 2, 0, 0);
    assert_vector_near(pose.child.y, 0, 3, 0);
    assert_near(pose.weights[1], 0.5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(step_and_linear_tracks_are_constant_outside_their_keys),
        cmocka_unit_test(a_cubic_spline_reproduces_a_cubic_polynomial),
        cmocka_unit_test(a_linear_rotation_has_a_constant_angular_speed_along_the_shorter_arc),
        cmocka_unit_test(a_cubic_spline_rotation_is_normalized),
        cmocka_unit_test(a_track_leaves_the_other_properties_at_rest),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
