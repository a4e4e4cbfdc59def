/* Preset blending, inheritance, intensity and lightning. */
#include "tests/support/testing.h"

#define SEASONS \
    "'schedule': [{'at': 8, 'preset': 'Snow'}, {'at': 4, 'preset': 'rain'}, {'at': 12, 'preset': 'fog'}], 'repeat': " \
    "16"

TEST(values_follow_the_closed_form_of_the_blend) {
    /* Rain is scheduled from step 240, and snow from step 480. */
    sim_state *sim = run_simulation("{'weather': {" SEASONS "}}", 239);
    assert_near(sim->weather.current.sun, 2.7, 1e-12);
    advance_simulation(sim, 31);
    const double rain = 1 - exp(-2.2 * 31 / 60);
    assert_near(sim->weather.wetness, rain, 1e-12);
    assert_near(sim->weather.current.sun, 2.7 + (0.45 - 2.7) * rain, 1e-12);
    assert_near(sim->weather.current.fog_density, 0.004 + (0.035 - 0.004) * rain, 1e-12);
    assert_near(sim->weather.current.horizon.z, 1 + (pow((0xa6 / 255.0 + 0.055) / 1.055, 2.4) - 1) * rain, 1e-6);
    advance_simulation(sim, 719 - 270);
    assert_near(sim->weather.snow_cover, 1 - exp(-1.8 * 4), 1e-12);
    advance_simulation(sim, 60);
    assert_near(sim->weather.snow_cover, (1 - exp(-1.8 * 4)) * exp(-1.6), 1e-12);
    advance_simulation(sim, 960 + 240 - 779);
    assert_string_equal(sim->scenario->preset_names[sim->scheduled_preset], "rain");
    free_simulation(sim);
}

TEST(weights_sum_to_one_and_nothing_jumps_at_any_dt) {
    rng_state rng = {9, 0};
    sim_state *sim = run_simulation("{'weather': {" SEASONS "}}", 0);
    for (int frame = 0; frame < 3000; frame++) {
        const weather_state before = sim->weather;
        const double dt = 0.001 + 0.249 * pow(rng_next_unit(&rng), 4);
        sim_advance(sim, dt);
        double sum = 0;
        for (int i = 0; i < WEATHER_MAX_PRESETS; i++) {
            sum += sim->weather.weights[i];
            assert_near(sim->weather.weights[i], before.weights[i], 2.2 * dt);
        }
        assert_near(sum, 1, 1e-12);
        assert_near(sim->weather.snow_cover, before.snow_cover, 1.8 * dt);
    }
    free_simulation(sim);
}

TEST(lightning_strikes_only_in_rain_at_bounded_intervals) {
    sim_state *sim =
        run_simulation("{'weather': {'schedule': [{'preset': 'rain'}, {'at': 900, 'preset': 'snow'}]}}", 0);
    int last_strike = 0, min_interval = 1000, max_interval = 0;
    for (int frame = 1; frame <= 60000; frame++) {
        advance_simulation(sim, 1);
        if (sim->frame_events.count > 0) {
            assert_true(last_strike > 0 || frame == 120);
            min_interval = last_strike ? MIN(min_interval, frame - last_strike) : min_interval;
            max_interval = last_strike ? MAX(max_interval, frame - last_strike) : max_interval;
            last_strike = frame;
        }
        /* The intensity decays by 0.1 per step: above 0.5 for five steps, and in (0.15, 0.3) in the ninth. */
        const bool flashing =
            last_strike > 0 && (frame - last_strike < 5 || frame - last_strike == 8) && sim->weather.wetness > 0.7;
        assert_int_equal(sim->weather.is_flashing, flashing);
        if (frame < 54000) assert_near(sim->weather.current.ambient, flashing ? 2.95 : 0.75, 1e-12);
    }
    assert_in_range(min_interval, 150, 160);
    assert_in_range(max_interval, 320, 330);
    assert_in_range(last_strike, 54000 - 330, 54010);
    free_simulation(sim);
}

TEST(intensity_scales_precipitation_and_fog) {
    const double intensities[] = {0, 0.5, 3};
    sim_state *sim = run_simulation(
        "{'weather': {'schedule': [{'preset': 'sleet'}], 'presets': {'sleet': {'like': 'rain', 'snow': 1}}}}", 0);
    for (int i = 0; i < COUNT_OF(intensities); i++) {
        const double intensity = sim->settings.weather.intensity = intensities[i];
        advance_simulation(sim, 1200);
        assert_near(sim->weather.current.rain, intensity, 1e-12);
        assert_near(sim->weather.current.snow, intensity, 1e-12);
        assert_near(sim->weather.current.fog_density, 0.035 * (0.5 + 0.5 * intensity), 1e-12);
        assert_near(sim->weather.wetness, fmin(1, intensity), 1e-12);
        assert_near(sim->weather.snow_cover, fmin(1, intensity), 1e-12);
    }
    free_simulation(sim);
}

TEST(a_preset_inherits_omitted_fields) {
    sim_state *sim = run_simulation(
        "{'weather': {'schedule': [{'preset': 'gale'}], 'presets': {'gale': {'like': 'storm', 'wind': [6, -2]},"
        " 'storm': {'like': 'Rain', 'ambient': 0.5}, 'RAIN': {'sun': 0.1}}},"
        " 'events': [{'at': 1.01, 'set': {'weather.presets.gale.wind': [0, 1], 'weather': {'presets': {'gale': "
        "{'sun': 2}}}}}]}",
        60);
    assert_near(sim->weather.current.sun, 0.1, 0);
    assert_near(sim->weather.current.ambient, 0.5, 0);
    assert_near(sim->weather.current.fog_density, 0.035, 0);
    advance_simulation(sim, 30);
    assert_near(sim->weather.current.sun, 2, 0);
    assert_near(sim->weather.drift_x.total, 6, 1e-12);
    assert_near(sim->weather.drift_z.total, -2 + 0.5, 1e-12);
    free_simulation(sim);
}

TEST(an_event_on_a_preset_propagates_to_inherited_fields) {
    sim_state *sim =
        run_simulation("{'weather': {'schedule': [{'preset': 'gale'}], 'presets': {'gale': {'like': 'storm'},"
                       " 'storm': {'like': 'rain', 'ambient': 0.5}}}, 'events': ["
                       "{'at': 1, 'set': {'weather.presets.rain': {'sun': 3, 'ambient': 4, 'fog_density': 0.2}}},"
                       "{'at': 1.2, 'set': {'weather.presets.storm.sun': 5}},"
                       "{'at': 1.4, 'set': {'weather.presets.rain': {'sun': 6, 'fog_density': 0.3}}}]}",
                       60);
    assert_near(sim->weather.current.sun, 3, 0);
    assert_near(sim->weather.current.ambient, 0.5, 0);
    assert_near(sim->weather.current.fog_density, 0.2, 0);
    advance_simulation(sim, 30);
    assert_near(sim->weather.current.sun, 5, 0);
    assert_near(sim->weather.current.fog_density, 0.3, 0);
    free_simulation(sim);
}

TEST(an_event_cannot_repeat_the_schedule_before_its_last_change) {
    const char *json = "{'weather': {" SEASONS "}, 'events': [{'at': 1, 'set': {'weather.repeat': 12}}]}";
    error_info error = {};
    assert_null(try_load_scenario(json, (const char *[]){nullptr}, &error));
    assert_contains(error.message, "weather.repeat: the schedule would start again before its change at 12 s");
    loaded_scenario *scenario =
        try_load_scenario(json, (const char *[]){"events.0.set.weather.repeat=12.5", nullptr}, &(error_info){});
    assert_non_null(scenario);
    scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_follow_the_closed_form_of_the_blend),
        cmocka_unit_test(weights_sum_to_one_and_nothing_jumps_at_any_dt),
        cmocka_unit_test(lightning_strikes_only_in_rain_at_bounded_intervals),
        cmocka_unit_test(intensity_scales_precipitation_and_fog),
        cmocka_unit_test(a_preset_inherits_omitted_fields),
        cmocka_unit_test(an_event_on_a_preset_propagates_to_inherited_fields),
        cmocka_unit_test(an_event_cannot_repeat_the_schedule_before_its_last_change),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
