/* Tests the public scenario and simulation API. */
#include "tests/core/api/api_assertions.h"

#include <pthread.h>
#include <stdlib.h>

#define CORRIDOR_JSON \
    "{\"duration\": 2, \"dt\": 0.25, \"map\": {\"rows\": [\".........\"]}, \"fog\": {\"radius\": 2}," \
    "\"hero\": {\"path\": [[0, 0], [8, 0]], \"speed\": 1}}"

/* Releases the caller's reference to the scenario, so every test relies on the simulation's own. */
static fogsim_sim *create_sim(fogsim_scenario_source source) {
    fogsim_error error;
    fogsim_scenario *scenario = fogsim_scenario_load(&source, &error);
    if (!scenario) fail_msg("%s", error.message);
    fogsim_sim *sim = fogsim_sim_create(scenario, nullptr);
    fogsim_scenario_destroy(scenario);
    return sim;
}

TEST(a_simulation_steps_with_overrides_and_reports_its_values) {
    char text[] = CORRIDOR_JSON;
    char override[] = "hero.speed=3";
    fogsim_sim *sim = create_sim((fogsim_scenario_source){"corridor.json", text, (const char *[]){override}, 1});
    memset(text, 0, sizeof text);
    memset(override, 0, sizeof override);
    for (int frame = 0; frame < 2; frame++) assert_ok(fogsim_sim_step(sim, 0.25, &error));
    assert_int_equal(fogsim_sim_get_frame(sim), 2);
    assert_near(fogsim_sim_get_time(sim), 0.5, 1e-12);
    double x;
    assert_ok(fogsim_sim_read_number(sim, "hero.position.0", &x, &error));
    assert_near(x, 1.5, 1e-9);
    assert_string_equal(fogsim_sim_read_value(sim, "hero.position", nullptr), "[1.5,0]");
    assert_contains(fogsim_sim_read_snapshot(sim, false, nullptr), "\"frame\":2,\"t\":0.5,\"dt\":0.25,");
    const fogsim_fog *fog = fogsim_sim_get_fog(sim);
    assert_true(fogsim_fog_get_cell(fog, (fogsim_cell){3, 0}).is_in_sight);
    assert_false(fogsim_fog_get_cell(fog, (fogsim_cell){5, 0}).was_seen);
    fogsim_sim_destroy(sim);
}

TEST(the_info_has_the_frame_count) {
    fogsim_scenario *scenario =
        fogsim_scenario_load(&(fogsim_scenario_source){.path = "corridor.json", .text = CORRIDOR_JSON}, nullptr);
    const fogsim_scenario_info info = fogsim_scenario_get_info(scenario);
    assert_true(info.duration == 2 && info.dt == 0.25 && info.frame_count == 8);
    fogsim_scenario_destroy(scenario);
}

/* Takes ownership of `sim`, and returns a copy of its snapshot 5 s later. */
static void *run_to_snapshot(void *sim) {
    for (int frame = 0; frame < 20; frame++) fogsim_sim_step(sim, 0.25, nullptr);
    char *snapshot = strdup(fogsim_sim_read_snapshot(sim, true, nullptr));
    fogsim_sim_destroy(sim);
    return snapshot;
}

TEST(clones_continue_identically_on_other_threads) {
    fogsim_sim *sim = create_sim((fogsim_scenario_source){.path = "scenarios/ruins.json"});
    for (int frame = 0; frame < 10; frame++) assert_ok(fogsim_sim_step(sim, 0.25, &error));
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], nullptr, run_to_snapshot, fogsim_sim_clone(sim, nullptr)), 0);
    char *expected = run_to_snapshot(sim);
    assert_contains(expected, "\"frame\":30,");
    for (int i = 0; i < 3; i++) {
        void *snapshot;
        assert_int_equal(pthread_join(threads[i], &snapshot), 0);
        assert_string_equal(snapshot, expected);
        free(snapshot);
    }
    free(expected);
}

TEST(a_load_error_has_its_source_location) {
    fogsim_scenario_source source = {.path = "invalid.json", .text = "{\n\"duration\": -1}"};
    assert_fails(FOGSIM_ERROR_INVALID_DATA, "invalid.json:2:1: duration", fogsim_scenario_load(&source, &error));
    source.text = nullptr;
    assert_fails(FOGSIM_ERROR_INVALID_DATA, "invalid.json", fogsim_scenario_load(&source, &error));
    source.overrides = (const char *[]){nullptr};
    source.override_count = 1;
    assert_rejects("source.overrides[0] is NULL", fogsim_scenario_load(&source, &error));
    assert_rejects("source.path is NULL", fogsim_scenario_load(&(fogsim_scenario_source){}, &error));
}

TEST(invalid_calls_on_a_simulation_are_rejected) {
    fogsim_sim *sim = create_sim((fogsim_scenario_source){.path = "empty.json", .text = "{}"});
    double number;
    assert_null(fogsim_sim_get_fog(sim));
    assert_rejects("dt is 0.3", fogsim_sim_step(sim, 0.3, &error));
    assert_rejects("scenario is NULL", fogsim_sim_create(nullptr, &error));
    assert_rejects("sim is NULL", fogsim_sim_clone(nullptr, &error));
    assert_rejects("path is NULL", fogsim_sim_read_value(sim, nullptr, &error));
    assert_fails(FOGSIM_ERROR_NOT_FOUND, "\"hero.position\"", fogsim_sim_read_value(sim, "hero.position", &error));
    assert_fails(FOGSIM_ERROR_NOT_FOUND, "not a number", fogsim_sim_read_number(sim, "events", &number, &error));
    assert_int_equal(fogsim_sim_get_frame(sim), 0);
    fogsim_sim_destroy(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_simulation_steps_with_overrides_and_reports_its_values),
        cmocka_unit_test(the_info_has_the_frame_count),
        cmocka_unit_test(clones_continue_identically_on_other_threads),
        cmocka_unit_test(a_load_error_has_its_source_location),
        cmocka_unit_test(invalid_calls_on_a_simulation_are_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
