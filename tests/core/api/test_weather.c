/* Tests the public weather API. */
#include "tests/core/api/api_assertions.h"

static fogsim_weather *create_weather(int initial_preset) {
    const fogsim_weather_params params = fogsim_weather_get_default_params();
    fogsim_weather *weather = fogsim_weather_create(&params, initial_preset, nullptr);
    assert_non_null(weather);
    return weather;
}

static void advance_weather(fogsim_weather *weather, int frame_count) {
    for (int frame = 0; frame < frame_count; frame++) assert_ok(fogsim_weather_step(weather, 1.0 / 60, &error));
}

TEST(the_blend_and_the_snow_cover_are_exponential) {
    fogsim_weather *weather = create_weather(FOGSIM_WEATHER_CLEAR);
    fogsim_weather_params params = fogsim_weather_get_default_params();
    params.blend_rate = 1;
    assert_ok(fogsim_weather_set_params(weather, &params, &error));
    assert_ok(fogsim_weather_schedule_preset(weather, FOGSIM_WEATHER_SNOW, &error));
    advance_weather(weather, 60);
    const fogsim_weather_state result = fogsim_weather_get_state(weather);
    assert_near(result.weights[FOGSIM_WEATHER_CLEAR], exp(-1), 1e-9);
    assert_near(result.current.snow, 1 - exp(-1), 1e-9);
    assert_near(result.snow_cover, 1 - exp(-1.8), 1e-9);
    assert_near(result.time.total, 1, 1e-12);
    fogsim_weather_destroy(weather);
}

TEST(an_appended_preset_supplies_the_wind) {
    fogsim_weather *weather = create_weather(FOGSIM_WEATHER_CLEAR);
    fogsim_weather_preset preset;
    assert_ok(fogsim_weather_get_preset(weather, FOGSIM_WEATHER_RAIN, &preset, &error));
    preset.wind = (fogsim_point){3, -1};
    assert_ok(fogsim_weather_set_preset(weather, FOGSIM_WEATHER_BUILTIN_COUNT, &preset, &error));
    assert_ok(fogsim_weather_reset(weather, FOGSIM_WEATHER_BUILTIN_COUNT, &error));
    advance_weather(weather, 120);
    const fogsim_weather_state result = fogsim_weather_get_state(weather);
    assert_near(result.drift_x.total, 6, 1e-9);
    assert_near(result.drift_z.total, -2, 1e-9);
    assert_true(result.has_struck && result.strike_count == 1); /* `lightning_from` is 2 s. */
    fogsim_weather_destroy(weather);
}

TEST(a_restored_state_continues_identically) {
    fogsim_weather *original = create_weather(FOGSIM_WEATHER_SNOW);
    fogsim_weather *restored = create_weather(FOGSIM_WEATHER_FOG);
    assert_ok(fogsim_weather_schedule_preset(original, FOGSIM_WEATHER_RAIN, &error));
    advance_weather(original, 125);
    const fogsim_weather_state saved = fogsim_weather_get_state(original);
    assert_int_not_equal(fogsim_weather_compute_hash(restored), fogsim_weather_compute_hash(original));
    assert_ok(fogsim_weather_set_state(restored, &saved, &error));
    for (int frame = 0; frame < 600; frame++) {
        assert_int_equal(fogsim_weather_compute_hash(restored), fogsim_weather_compute_hash(original));
        advance_weather(original, 1);
        advance_weather(restored, 1);
    }
    fogsim_weather_destroy(original);
    fogsim_weather_destroy(restored);
}

TEST(invalid_arguments_are_rejected) {
    const fogsim_weather_params params = fogsim_weather_get_default_params();
    assert_rejects("initial_preset is 4", fogsim_weather_create(&params, 4, &error));
    fogsim_weather *weather = create_weather(FOGSIM_WEATHER_CLEAR);
    const fogsim_weather_preset preset = {};
    assert_rejects("index is 4", fogsim_weather_schedule_preset(weather, 4, &error));
    assert_rejects("index is 5", fogsim_weather_set_preset(weather, 5, &preset, &error));
    assert_rejects("preset.rain is 2",
                   fogsim_weather_set_preset(weather, 0, &(fogsim_weather_preset){.rain = 2}, &error));
    assert_rejects("state.weights[4] is 1",
                   fogsim_weather_set_state(weather, &(fogsim_weather_state){.weights[4] = 1}, &error));
    assert_rejects("state.scheduled_preset is -1",
                   fogsim_weather_set_state(weather, &(fogsim_weather_state){.scheduled_preset = -1}, &error));
    assert_rejects("dt is inf", fogsim_weather_step(weather, INFINITY, &error));
    assert_rejects("weather is NULL", fogsim_weather_step(nullptr, 1, &error));
    for (int i = 0; i < FOGSIM_WEATHER_MAX_PRESETS; i++)
        assert_ok(fogsim_weather_set_preset(weather, i, &preset, &error));
    assert_rejects("index is 32", fogsim_weather_set_preset(weather, 32, &preset, &error));
    fogsim_weather_destroy(weather);
}

TEST(a_dry_rate_makes_wetness_linger_across_a_restored_state) {
    fogsim_weather *original = create_weather(FOGSIM_WEATHER_RAIN), *restored = create_weather(FOGSIM_WEATHER_FOG);
    fogsim_weather_params params = fogsim_weather_get_default_params();
    params.dry_rate = -1;
    assert_int_equal(fogsim_weather_set_params(original, &params, nullptr), FOGSIM_ERROR_INVALID_ARGUMENT);
    params.dry_rate = 0.3;
    assert_ok(fogsim_weather_set_params(original, &params, &error));
    assert_ok(fogsim_weather_set_params(restored, &params, &error));
    assert_ok(fogsim_weather_schedule_preset(original, FOGSIM_WEATHER_CLEAR, &error));
    advance_weather(original, 60);
    const fogsim_weather_state saved = fogsim_weather_get_state(original);
    assert_ok(fogsim_weather_set_state(restored, &saved, &error));
    advance_weather(restored, 60);
    assert_near(fogsim_weather_get_state(restored).wetness, 0.4, 1e-9);
    assert_near(fogsim_weather_get_state(restored).puddle_level, 0.8, 1e-9);
    fogsim_weather_destroy(original);
    fogsim_weather_destroy(restored);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_blend_and_the_snow_cover_are_exponential),
        cmocka_unit_test(an_appended_preset_supplies_the_wind),
        cmocka_unit_test(a_restored_state_continues_identically),
        cmocka_unit_test(invalid_arguments_are_rejected),
        cmocka_unit_test(a_dry_rate_makes_wetness_linger_across_a_restored_state),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
