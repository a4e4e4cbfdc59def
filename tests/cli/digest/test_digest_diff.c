/* The encoding of a digest, and the divergences that a comparison of two locates. */
#include "cli/digest/digest_diff.h"
#include "core/scenario/spec.h"
#include "core/snapshot/json_builder.h"
#include "tests/support/assertions.h"

static constexpr double FRAME_DT = 1.0 / 60;

/* One system's hash differs in one frame. */
typedef struct {
    int frame;
    system_id system;
} perturbation;

/* Returns a digest with blocks for `frame_count` frames, of which the first `added_count` have been added. */
static run_digest *make_digest(int frame_count, int added_count, const perturbation *changes, int change_count) {
    run_digest *digest = digest_create(frame_count, FRAME_DT);
    for (int frame = 1; frame <= added_count; frame++) {
        system_hashes hashes = {};
        for (system_id system = 0; system < SYSTEM_COUNT; system++) hashes.values[system] = (uint64_t)frame;
        for (int i = 0; i < change_count; i++)
            if (changes[i].frame == frame) hashes.values[changes[i].system]++;
        digest_add_frame(digest, frame, &hashes);
    }
    return digest;
}

/* Compares against a digest that has been through its stored form. */
static digest_diff compare_runs(int expected_count, int actual_count, const perturbation *changes, int change_count) {
    run_digest *original = make_digest(expected_count, expected_count, nullptr, 0);
    cJSON *json = digest_to_json(original);
    cJSON *printed = json_builder_copy_round_trip(json);
    run_digest *expected = digest_from_json(printed);
    assert_non_null(expected);
    run_digest *actual = make_digest(expected_count, actual_count, changes, change_count);
    const digest_diff diff = digest_diff_compute(expected, actual, actual_count, &(time_warp){});
    free(actual);
    free(expected);
    free(original);
    cJSON_Delete(printed);
    cJSON_Delete(json);
    return diff;
}

TEST(equal_runs_have_no_difference_at_any_length) {
    const int frame_counts[] = {1, 63, 64, 65, 2048, 2049, 4096, 4097, MAX_FRAMES};
    for (int i = 0; i < COUNT_OF(frame_counts); i++)
        assert_int_equal(compare_runs(frame_counts[i], frame_counts[i], nullptr, 0).reason, FAILURE_NONE);
}

TEST(a_change_in_one_frame_is_located_exactly) {
    const int frames[] = {1, 128, 129, 4095, 4096};
    for (int i = 0; i < COUNT_OF(frames); i++) {
        const digest_diff diff = compare_runs(4096, 4096, &(perturbation){frames[i], SYSTEM_STATE_DOORS}, 1);
        assert_int_equal(diff.reason, FAILURE_SIMULATION);
        assert_int_equal(diff.frames.first, frames[i]);
        assert_int_equal(diff.frames.last, frames[i]);
        assert_contains(diff.message.text, "in the state of doors");
    }
}

TEST(the_longest_run_has_a_bounded_digest_and_reports_a_range) {
    constexpr size_t MAX_DIGEST_SIZE = 14 << 10;
    run_digest *digest = make_digest(MAX_FRAMES, MAX_FRAMES, nullptr, 0);
    cJSON *json = digest_to_json(digest);
    char *text = cJSON_Print(json);
    assert_true(strlen(text) < MAX_DIGEST_SIZE);
    const digest_diff diff = compare_runs(MAX_FRAMES, MAX_FRAMES, &(perturbation){600000, SYSTEM_VIEW_HUD}, 1);
    assert_int_equal(diff.reason, FAILURE_DRAWING);
    assert_contains(diff.message.text, "in frames 599809 to 600064 ");
    free(text);
    cJSON_Delete(json);
    free(digest);
}

TEST(an_earlier_drawing_change_does_not_hide_a_simulation_change) {
    const perturbation changes[] = {{3, SYSTEM_VIEW_CAMERA}, {200, SYSTEM_STATE_FOG}};
    const digest_diff diff = compare_runs(300, 300, changes, COUNT_OF(changes));
    assert_int_equal(diff.reason, FAILURE_SIMULATION);
    assert_contains(diff.message.text, "at frame 3 (0.05 s), in the frame data of camera; ");
    assert_contains(diff.message.text, "the state of fog diverges in frames 193 to 256");
}

TEST(runs_of_different_lengths_are_compared_over_their_common_frames) {
    assert_string_equal(compare_runs(300, 200, nullptr, 0).message.text,
                        "the simulation changed: frame count 300 → 200");
    assert_int_equal(compare_runs(300, 400, nullptr, 0).frames.first, 301);
    assert_int_equal(compare_runs(300, 200, &(perturbation){195, SYSTEM_STATE_FOG}, 1).frames.first, 195);
    assert_int_equal(compare_runs(300, 9000, &(perturbation){299, SYSTEM_STATE_FOG}, 1).frames.first, 299);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_runs_have_no_difference_at_any_length),
        cmocka_unit_test(a_change_in_one_frame_is_located_exactly),
        cmocka_unit_test(the_longest_run_has_a_bounded_digest_and_reports_a_range),
        cmocka_unit_test(an_earlier_drawing_change_does_not_hide_a_simulation_change),
        cmocka_unit_test(runs_of_different_lengths_are_compared_over_their_common_frames),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
