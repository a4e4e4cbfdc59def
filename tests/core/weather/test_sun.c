/* The sun of the presets: its blend, the built-in times of day, and the lighting that follows from it. */
#include "core/sim/lighting.h"
#include "tests/support/testing.h"

#include <stdio.h>

static sim_state *run_weather(const char *members, int frame_count) {
    char json[2048];
    snprintf(json, sizeof json, "{'weather': {%s}}", members);
    return run_simulation(json, frame_count);
}

static sim_state *run_blend(double first_azimuth, double second_azimuth) {
    char members[512];
    snprintf(members, sizeof members,
             "'presets': {'a': {'sun_azimuth': %.17g, 'sun_elevation': 60, 'sun_color': '#ff0000'},"
             " 'b': {'sun_azimuth': %.17g, 'sun_elevation': 10, 'sun_color': '#0000ff'}},"
             " 'schedule': [{'preset': 'a'}, {'at': 0.01, 'preset': 'b'}]",
             first_azimuth, second_azimuth);
    return run_weather(members, 0);
}

TEST(the_sun_blends_exponentially_along_the_shorter_arc) {
    rng_state rng = {.seed = 17};
    for (int trial = 0; trial < 40; trial++) {
        const double first = 2000 * rng_next_unit(&rng) - 1000, second = 2000 * rng_next_unit(&rng) - 1000;
        sim_state *sim = run_blend(first, second);
        for (int frame = 1; frame <= 90; frame++) {
            advance_simulation(sim, 1);
            const double weight = exp(-2.2 * frame / 60), azimuth = second + weight * remainder(first - second, 360);
            assert_near(remainder(sim->sun.current.sun_azimuth - azimuth, 360), 0, 1e-3);
            assert_near(sim->sun.current.sun_elevation, 10 + 50 * weight, 1e-3);
            assert_near(sim->sun.current.sun_color.x, weight, 1e-6);
        }
        free_simulation(sim);
    }
}

TEST(an_interrupted_blend_never_jumps_and_comes_to_rest) {
    sim_state *sim = run_weather(
        "'presets': {'a': {'sun_azimuth': 170}, 'b': {'sun_azimuth': -10}, 'c': {'sun_azimuth': -130}}, 'schedule':"
        " [{'preset': 'a'}, {'at': 0.1, 'preset': 'b'}, {'at': 0.5, 'preset': 'c'}, {'at': 1, 'preset': 'a'}]",
        0);
    for (int frame = 0; frame < 480; frame++) {
        const double previous = sim->sun.current.sun_azimuth;
        advance_simulation(sim, 1);
        assert_near(remainder(sim->sun.current.sun_azimuth - previous, 360), 0, 180 * (1 - exp(-2.2 / 60)) + 1e-3);
    }
    assert_near(sim->sun.current.sun_azimuth, 170, 0);
    free_simulation(sim);
}

TEST(the_default_sun_keeps_its_bits_through_a_blend) {
    sim_state *sim = run_weather("'schedule': [{'at': 0.1, 'preset': 'rain'}, {'at': 0.4, 'preset': 'fog'}]", 0);
    for (int frame = 0; frame < 60; frame++) {
        advance_simulation(sim, 1);
        const vec3s expected = glms_vec3_normalize(vec3_make(7, 12, 5));
        assert_true(glms_vec3_eqv(lighting_compute_for_frame(sim).sun_direction, expected));
        assert_int_equal(sun_add_to_hash(1, &sim->sun), 1);
    }
    assert_int_equal(sim->scenario->preset_count, 4);
    free_simulation(sim);
}

TEST(azimuth_90_is_toward_negative_z) {
    sim_state *sim = run_weather("'presets': {'clear': {'sun_azimuth': 90, 'sun_elevation': 30}}", 1);
    const vec3s direction = lighting_compute_for_frame(sim).sun_direction;
    assert_near(glms_vec3_distance(direction, vec3_make(0, 0.5, -sqrt(0.75))), 0, 1e-6);
    free_simulation(sim);
}

TEST(a_sun_below_the_horizon_lights_only_the_sky) {
    sim_state *sim = run_weather("'presets': {'dusk': {'sun_elevation': -2}}, 'schedule': [{'preset': 'dusk'}]", 1);
    const frame_lighting lighting = lighting_compute_for_frame(sim);
    assert_near(glms_vec3_max(lighting.sun_color), 0, 0);
    assert_false(lighting.sun_casts_shadows);
    assert_true(lighting.twilight_color.x > 0.5F);
    free_simulation(sim);
}

TEST(a_custom_preset_named_night_inherits_from_clear_unless_it_refers_to_the_builtin) {
    static const struct {
        const char *preset;
        double sun, elevation;
    } cases[] = {{"'ambient': 0.5", 2.7, 54.36},
                 {"'like': 'rain'", 0.45, 54.36},
                 {"'like': 'night', 'ambient': 0.5", 0.75, 35},
                 {"'sun_azimuth': 0", 0.75, 35},
                 {"'like': 'dusk'", 3.6, 11}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char members[256];
        snprintf(members, sizeof members, "'presets': {'Night': {%s}}, 'schedule': [{'preset': 'night'}]",
                 cases[i].preset);
        sim_state *sim = run_weather(members, 1);
        assert_near(sim->weather.current.sun, cases[i].sun, 1e-12);
        assert_near(sim->sun.current.sun_elevation, cases[i].elevation, 0.01);
        free_simulation(sim);
    }
}

TEST(a_scenario_may_still_have_28_custom_presets) {
    char json[1024] = "{'weather': {'schedule': [{'preset': 'p0'}], 'presets': {'p0': {}";
    for (int i = 1; i < 28; i++) snprintf(json + strlen(json), 32, ", 'p%d': {}", i);
    snprintf(json + strlen(json), 4, "}}}");
    scenario_free(load_scenario(json));
    error_info error = {};
    assert_null(try_load_scenario(json, (const char *[]){"weather.schedule.0.preset=dusk", nullptr}, &error));
    assert_contains(error.message, "over the limit of 32");
}

TEST(an_event_moves_the_sun_of_a_builtin_time_of_day) {
    sim_state *sim =
        run_simulation("{'weather': {'presets': {'wet': {'like': 'dusk'}}, 'schedule': [{'preset': 'wet'}]},"
                       " 'events': [{'at': 0.1, 'set': {'weather.presets.dusk.sun_azimuth': -100}}]}",
                       10);
    assert_near(sim->sun.current.sun_azimuth, -100, 0);
    free_simulation(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sun_blends_exponentially_along_the_shorter_arc),
        cmocka_unit_test(an_interrupted_blend_never_jumps_and_comes_to_rest),
        cmocka_unit_test(the_default_sun_keeps_its_bits_through_a_blend),
        cmocka_unit_test(azimuth_90_is_toward_negative_z),
        cmocka_unit_test(a_sun_below_the_horizon_lights_only_the_sky),
        cmocka_unit_test(a_custom_preset_named_night_inherits_from_clear_unless_it_refers_to_the_builtin),
        cmocka_unit_test(a_scenario_may_still_have_28_custom_presets),
        cmocka_unit_test(an_event_moves_the_sun_of_a_builtin_time_of_day),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
