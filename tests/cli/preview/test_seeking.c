/* The preview's timeline: seeks from checkpoints, the --at of each frame, and markers. */
#include "cli/preview/frame_metadata.h"
#include "cli/preview/sim_history.h"
#include "cli/preview/timeline_markers.h"
#include "core/json/accessors.h"
#include "core/snapshot/snapshot.h"
#include "tests/support/testing.h"

TEST(a_seek_gives_the_state_of_an_uninterrupted_run) {
    constexpr int FRAME_COUNT = 700;
    sim_state *sim = run_simulation(
        "{'duration': 12, 'fog': {}, 'hero': {'path': [[0, 0], [9, 4]], 'loop': true}, 'weather': {},"
        " 'objects': [{'id': 'pot', 'shape': 'pot', 'position': [2, 2], 'pieces': 4}],"
        " 'hits': [{'at': 1, 'every': 4, 'target': 'pot'}], 'events': [{'at': 4, 'every': 4, 'do': 'restore'}]}",
        0);
    char *expected[FRAME_COUNT + 1] = {};
    while (sim->frame < FRAME_COUNT) {
        advance_simulation(sim, 1);
        expected[sim->frame] = snapshot_print(sim, false);
    }
    const frame_timeline timeline = {.dt = 1.0 / 60, .frame_count = FRAME_COUNT};
    sim_history history = {};
    /* Forces a checkpoint in every seek, so that they pass their limit. */
    for (int frame = 5; frame <= 5 * (SIM_HISTORY_MAX_CHECKPOINTS + 2); frame += 5) {
        history.time_since_checkpoint = INFINITY;
        sim_history_seek_frame(&history, sim->scenario, &timeline, frame);
    }
    assert_int_equal(history.checkpoint_count, SIM_HISTORY_MAX_CHECKPOINTS / 2 + 2);
    rng_state rng = {.seed = 19};
    for (int i = 0; i < 60; i++) {
        const int previous_frame = history.sim->frame, frame = 1 + rng_next_below(&rng, FRAME_COUNT);
        const bool is_replaced = sim_history_seek_frame(&history, sim->scenario, &timeline, frame);
        assert_true(is_replaced || frame >= previous_frame);
        char *actual = snapshot_print(history.sim, false);
        assert_string_equal(actual, expected[frame]);
        cJSON_free(actual);
    }
    sim_history_clear(&history);
    for (int i = 0; i <= FRAME_COUNT; i++) cJSON_free(expected[i]);
    free_simulation(sim);
}

TEST(the_formatted_time_of_every_frame_selects_that_frame) {
    static const char *const time_steps[] = {"1/60", "0.001", "1/7", "0.25"};
    loaded_scenario *scenario =
        load_scenario("{'slow_motion': [{'from': 1, 'until': 1.2, 'speed': 0.01, 'ramp': 0.05}]}");
    for (int i = 0; i < COUNT_OF(time_steps); i++) {
        parsed_arguments args = {.values[FLAG_DT] = time_steps[i]};
        frame_timeline timeline;
        assert_true(timeline_parse_flags(&timeline, &args, scenario, &(error_info){}));
        sim_state *sim = sim_create(scenario);
        while (timeline_advance_frame(&timeline, sim)) {
            const string_buffer text = frame_metadata_format_time(sim);
            frame_timeline still;
            args.values[FLAG_AT] = text.text;
            assert_true(timeline_parse_flags(&still, &args, scenario, &(error_info){}));
            assert_int_equal(still.frame_count, sim->frame);
        }
        sim_destroy(sim);
    }
    scenario_free(scenario);
}

TEST(markers_repeat_within_the_duration_and_are_bounded_in_number) {
    loaded_scenario *scenario = load_scenario(
        "{'duration': 10, 'hero': {}, 'fog': {}, 'weather': {'repeat': 6, 'schedule': [{'at': 1, 'preset': 'rain'}]},"
        " 'events': [{'at': 10, 'do': 'clear_map'}, {'at': 11, 'do': 'restore'}],"
        " 'hits': [{'at': 0, 'every': 0.001, 'target': 'pot'}], 'objects': [{'id': 'pot', 'shape': 'pot'}]}");
    cJSON *markers = timeline_markers_create(scenario, 0.1);
    static const struct {
        int frame;
        const char *label;
    } expected[] = {
        {10, "1 s: weather rain"}, {70, "7 s: weather rain"}, {100, "10 s: clear_map"}, {1, "0 s: hit pot"}};
    for (int i = 0; i < COUNT_OF(expected); i++) {
        const cJSON *marker = cJSON_GetArrayItem(markers, i);
        assert_int_equal(json_get_member(marker, "frame")->valueint, expected[i].frame);
        assert_string_equal(json_get_member(marker, "label")->valuestring, expected[i].label);
    }
    assert_in_range(cJSON_GetArraySize(markers), TIMELINE_MARKER_BUCKETS / 2,
                    TIMELINE_MARKER_BUCKETS + COUNT_OF(expected));
    cJSON_Delete(markers);
    scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seek_gives_the_state_of_an_uninterrupted_run),
        cmocka_unit_test(the_formatted_time_of_every_frame_selects_that_frame),
        cmocka_unit_test(markers_repeat_within_the_duration_and_are_bounded_in_number),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
