/* Slow motion: the map between frames and scenario time. */
#include "tests/support/testing.h"

#include <stdio.h>

TEST(a_quarter_speed_span_has_four_times_the_frames) {
    sim_state *sim = run_simulation("{'duration': 3, 'slow_motion': [{'from': 1, 'until': 1.5, 'speed': '1/4'}]}", 60);
    sim_state *plain = run_simulation("{}", 60);
    assert_memory_equal(&sim->seconds, &plain->seconds, sizeof sim->seconds);
    assert_int_equal(scenario_compute_frame(sim->scenario, 3), 60 + 120 + 90);
    advance_simulation(sim, 60);
    assert_near(sim->seconds.total, 1.25, 1e-12);
    assert_near(sim_get_playback_time(sim), 2, 1e-12);
    advance_simulation(sim, 150);
    assert_near(sim->seconds.total, 3, 1e-12);
    free_simulation(plain);
    free_simulation(sim);
}

TEST(a_ramp_changes_the_speed_linearly_in_playback_time) {
    /* From 1 to 0.2 the mean speed is 0.6, so 0.3 s take half a second. */
    sim_state *sim = run_simulation("{'slow_motion': [{'until': 1, 'speed': 0.2, 'ramp': 0.3}]}", 0);
    for (int frame = 1; frame <= 30; frame++) {
        advance_simulation(sim, 1);
        assert_near(sim->seconds.total, frame / 60.0 - 0.8 * (frame / 60.0) * (frame / 60.0), 1e-12);
    }
    assert_int_equal(scenario_compute_frame(sim->scenario, 1), 30 + 120 + 30);
    free_simulation(sim);
}

TEST(an_event_occurs_in_the_frame_that_its_time_selects) {
    rng_state rng = {.seed = 5};
    for (int trial = 0; trial < 60; trial++) {
        const double time = round(300 * rng_next_unit(&rng)) / 100;
        char json[512];
        snprintf(
            json, sizeof json,
            "{'slow_motion': [{'from': 1.5, 'until': 2.5, 'speed': %.2f, 'ramp': %.1f}, {'from': %.2f, 'until': 1.5,"
            " 'speed': 0.5}], 'events': [{'at': %g, 'set': {'camera.fov': 10}}]}",
            0.05 + 0.95 * rng_next_unit(&rng), 0.5 * rng_next_unit(&rng), rng_next_unit(&rng), time);
        sim_state *sim = run_simulation(json, 0);
        while (sim->frame_events.count == 0) advance_simulation(sim, 1);
        assert_int_equal(sim->frame, scenario_compute_frame(sim->scenario, time));
        assert_near(sim_get_playback_time(sim), sim->frame / 60.0, 1e-9);
        free_simulation(sim);
    }
}

TEST(a_route_ends_in_the_frame_in_which_the_hero_arrives) {
    sim_state *sim = run_simulation("{'duration': 'route', 'hero': {'path': [[0, 0], [4, 0]], 'speed': 1},"
                                    " 'events': [{'at': 0.505, 'set': {'hero.speed': 9}}],"
                                    " 'slow_motion': [{'from': 0.2, 'until': 2, 'speed': 0.1}]}",
                                    0);
    advance_simulation(sim, scenario_compute_frame(sim->scenario, sim->scenario->spec.duration) - 1);
    assert_true(sim->hero.position.x < 4);
    advance_simulation(sim, 1);
    assert_near(sim->hero.position.x, 4, 1e-9);
    free_simulation(sim);
}

TEST(invalid_spans_are_rejected) {
    static const char *const invalid_cases[][2] = {
        {"{'from': 2, 'until': 2, 'speed': 0.5}", "a time after \"from\""},
        {"{'until': 1, 'speed': 0.5, 'ramp': 0.6}", "at most half of the span"},
        {"{'from': 1, 'until': 3, 'speed': 0.5}, {'until': 2, 'speed': 0.5}", "overlaps one that ends at 2 s"},
        {"{'until': 1}", "\"speed\""},
        {"{'until': 200, 'speed': 0.01}", "with the slow motion, is over the limit"}};
    for (int i = 0; i < COUNT_OF(invalid_cases); i++) {
        char json[256];
        snprintf(json, sizeof json, "{'duration': 200, 'slow_motion': [%s]}", invalid_cases[i][0]);
        error_info error = {};
        assert_null(try_load_scenario(json, nullptr, &error));
        assert_contains(error.message, invalid_cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quarter_speed_span_has_four_times_the_frames),
        cmocka_unit_test(a_ramp_changes_the_speed_linearly_in_playback_time),
        cmocka_unit_test(an_event_occurs_in_the_frame_that_its_time_selects),
        cmocka_unit_test(a_route_ends_in_the_frame_in_which_the_hero_arrives),
        cmocka_unit_test(invalid_spans_are_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
