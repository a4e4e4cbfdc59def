/* Drying, meltwater, footprints, and the ground under objects that break. */
#include "core/base/string_buffer.h"
#include "core/sim/shelter_history.h"
#include "tests/support/testing.h"

/* The blend is over within a step, so that a value follows the closed form of its own rule. */
#define SHOWER "'blend_rate': 1000, 'schedule': [{'preset': 'rain'}, {'at': 1.001, 'preset': 'clear'}]"
#define SNOWFALL "'settle_rate': 1000, 'schedule': [{'preset': 'snow'}]"
#define WALK(end_x) "'hero': {'path': [[0, 0], [" #end_x ", 0]], 'route': 'straight', 'speed': 2}"
#define ROOF \
    "'objects': [{'id': 'roof', 'shape': 'box', 'size': [2, 0.1, 2], 'position': [6, 2, 0], 'breakable': true}]"

TEST(without_a_dry_rate_wetness_and_puddles_end_with_the_rain) {
    sim_state *sim = run_simulation("{'weather': {" SHOWER "}}", 60);
    assert_near(sim->weather.puddle_level, 1, 1e-12);
    advance_simulation(sim, 2);
    assert_near(sim->weather.wetness, 0, 1e-12);
    assert_near(sim->weather.puddle_level, 0, 1e-12);
    free_simulation(sim);
}

TEST(wetness_falls_at_the_dry_rate_and_puddles_at_a_third_of_it) {
    sim_state *sim = run_simulation("{'weather': {" SHOWER ", 'dry_rate': 0.25}}", 60 + 120);
    assert_near(sim->weather.wetness, 0.5, 1e-9);
    assert_near(sim->weather.puddle_level, 1 - 0.5 / 3, 1e-9);
    advance_simulation(sim, 240);
    assert_near(sim->weather.wetness, 0, 0);
    assert_near(sim->weather.puddle_level, 0.5, 1e-9);
    advance_simulation(sim, 361);
    assert_near(sim->weather.puddle_level, 0, 0);
    free_simulation(sim);
}

TEST(a_dry_rate_of_zero_never_dries_until_an_event_changes_it) {
    sim_state *sim = run_simulation(
        "{'weather': {" SHOWER ", 'dry_rate': 0}, 'events': [{'at': 4, 'set': {'weather.dry_rate': null}}]}", 239);
    assert_near(sim->weather.wetness, 1, 0);
    advance_simulation(sim, 2);
    assert_near(sim->weather.wetness, 0, 0);
    free_simulation(sim);
}

TEST(melting_snow_wets_the_ground_only_with_a_dry_rate) {
    const char *const rates[] = {"null", "0"};
    for (int i = 0; i < COUNT_OF(rates); i++) {
        const string_buffer text =
            string_buffer_format("{'weather': {'settle_rate': 1000, 'melt_rate': 0.2, 'dry_rate': %s,"
                                 " 'schedule': [{'preset': 'snow'}, {'at': 1.001, 'preset': 'clear'}]}}",
                                 rates[i]);
        sim_state *sim = run_simulation(text.text, 60 + 120);
        const double melted = 1 - exp(-0.2 * 2);
        assert_near(sim->weather.snow_cover, 1 - melted, 1e-9);
        assert_near(sim->weather.wetness, i * 2 * melted, 1e-9);
        assert_near(sim->weather.puddle_level, i * 0.8 * melted, 1e-9);
        free_simulation(sim);
    }
}

TEST(in_any_weather_values_stay_in_range_and_puddles_dry_last) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        rng_state rng = {seed, 0};
        const double dry_rate = 0.05 + rng_next_unit(&rng), shower_end = 1 + 3 * rng_next_unit(&rng);
        const string_buffer text = string_buffer_format(
            "{'weather': {'dry_rate': %.17g, 'intensity': %g, 'schedule': [{'at': 0.5, 'preset': '%s'},"
            " {'at': %g, 'preset': 'clear'}]}}",
            dry_rate, 0.3 + 2 * rng_next_unit(&rng), seed % 2 ? "rain" : "snow", shower_end);
        sim_state *sim = run_simulation(text.text, 0);
        double max_level = 0;
        while (sim->seconds.total < 20) {
            const weather_state before = sim->weather;
            const double dt = 0.001 + 0.2 * rng_next_unit(&rng);
            sim_advance(sim, dt);
            const weather_state *after = &sim->weather;
            assert_near(after->wetness, 0.5, 0.5);
            assert_near(after->puddle_level, 0.5, 0.5);
            assert_true(after->wetness >= before.wetness - dry_rate * dt - 1e-12);
            if (after->puddle_level < before.puddle_level) assert_true(after->puddle_level >= after->wetness);
            max_level = MAX(max_level, after->puddle_level);
        }
        assert_true(max_level > 0.01);
        free_simulation(sim);
    }
}

TEST(puddles_takes_a_boolean_or_a_fraction) {
    sim_state *sim =
        run_simulation("{'weather': {'puddles': true}, 'events': [{'at': 0.5, 'set': {'weather.puddles': 0.6}},"
                       " {'at': 1, 'set': {'weather.puddles': false}}]}",
                       0);
    const double expected[] = {0.25, 0.6, 0};
    for (int i = 0; i < COUNT_OF(expected); i++) {
        assert_near(sim->settings.weather.puddles, expected[i], 0);
        advance_simulation(sim, 31);
    }
    free_simulation(sim);
    error_info error = {};
    assert_null(try_load_scenario("{'weather': {'puddles': 2}}", nullptr, &error));
    assert_contains(error.message, "expected true, false or a number from 0 to 1");
}

TEST(footprints_alternate_at_half_strides_whatever_the_dt) {
    const double dts[] = {1.0 / 60, 0.25, 0.003};
    for (int i = 0; i < COUNT_OF(dts); i++) {
        sim_state *sim = run_simulation("{'weather': {" SNOWFALL "}, " WALK(10) "}", 0);
        while (!sim->hero.has_arrived) sim_advance(sim, dts[i]);
        assert_int_equal(sim->snow_trail.count, 14); /* A stride of the knight is 1.43 m. */
        for (int step = 0; step < sim->snow_trail.count; step++) {
            const snow_footprint *footprint = &sim->snow_trail.items[step];
            assert_int_equal(footprint->is_left, step % 2 == 0);
            assert_near(footprint->position.x, 1.43 * (0.25 + 0.5 * step) + 0.3, 0.01);
            assert_near(footprint->position.z, footprint->is_left ? -0.13 : 0.13, 1e-6);
        }
        free_simulation(sim);
    }
}

TEST(snowfall_fills_footprints_and_they_last_without_it) {
    sim_state *sim = run_simulation("{'weather': {" SNOWFALL ", 'footprint_fill_rate': 0.2}, " WALK(1) "}", 60);
    const double depth = sim->snow_trail.items[0].depth;
    advance_simulation(sim, 120);
    assert_near(sim->snow_trail.items[0].depth, depth - 0.4, 1e-9);
    advance_simulation(sim, 180);
    assert_int_equal(sim->snow_trail.count, 0);
    free_simulation(sim);

    sim = run_simulation("{'weather': {'settle_rate': 1000, 'blend_rate': 1000, 'melt_rate': 0,"
                         " 'schedule': [{'preset': 'snow'}, {'at': 0.1, 'preset': 'clear'}]}, " WALK(1) "}",
                         3000);
    assert_near(sim->snow_trail.items[0].depth, 1, 1e-6);
    sim->settings.weather.melt_rate = 5;
    advance_simulation(sim, 60);
    assert_int_equal(sim->snow_trail.count, 0);
    free_simulation(sim);
}

TEST(there_are_no_footprints_without_snow_when_disabled_or_out_of_sight) {
    /* The giant's feet land 3 m ahead of it, beyond its sight. */
    const char *const texts[] = {"{'weather': {'schedule': [{'preset': 'rain'}]}, " WALK(10) "}",
                                 "{'weather': {" SNOWFALL ", 'footprints': false}, " WALK(10) "}",
                                 "{'weather': {" SNOWFALL "}, 'fog': {'radius': 1},"
                                 " 'hero': {'path': [[0, 0], [30, 0]], 'speed': 10, 'scale': 10}}"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        sim_state *sim = run_simulation(texts[i], 120);
        assert_int_equal(sim->snow_trail.count, 0);
        free_simulation(sim);
    }
}

TEST(a_full_trail_fades_out_its_oldest_footprints) {
    sim_state *sim = run_simulation("{'weather': {" SNOWFALL ", 'footprint_fill_rate': 0},"
                                    " 'hero': {'path': [[0, 0], [500, 0]], 'route': 'straight', 'speed': 100}}",
                                    300);
    frame_builder builder = {};
    const frame_weather weather = frame_builder_build(sim, &builder).weather;
    assert_int_equal(weather.footprint_count, 512);
    assert_near(weather.footprints[511].position.x, 500, 0.75);
    assert_true(weather.footprints[0].depth < 0.05F);
    assert_near(weather.footprints[40].depth, 1, 1e-6);
    frame_builder_free(&builder);
    free_simulation(sim);
}

static ground_state get_ground_under_roof(const sim_state *sim) {
    return shelter_history_get_ground(sim->shelters, sim, 0);
}

static int count_shelters(const sim_state *sim) {
    frame_builder builder = {};
    const int count = frame_builder_build(sim, &builder).weather.shelter_count;
    frame_builder_free(&builder);
    return count;
}

TEST(ground_under_a_broken_roof_approaches_the_open_ground_and_returns_after_a_restore) {
    sim_state *sim =
        run_simulation("{'weather': {'schedule': [{'preset': 'rain'}], 'presets': {'rain': {'snow': 1}}}, " ROOF
                       ", 'hits': [{'at': 1, 'target': 'roof'}], 'events': [{'at': 20, 'do': 'restore'}]}",
                       60);
    assert_near(get_ground_under_roof(sim).wetness, 0, 0);
    advance_simulation(sim, 60);
    assert_near(get_ground_under_roof(sim).wetness, 1 - exp(-1), 1e-9);
    const double snow_deficit = (1 - exp(-1.8)) * exp(-1.8 / 4);
    assert_near(get_ground_under_roof(sim).snow_cover, 1 - exp(-2 * 1.8) - snow_deficit, 1e-9);
    advance_simulation(sim, 1079);
    assert_int_equal(count_shelters(sim), 0);
    advance_simulation(sim, 61);
    assert_near(get_ground_under_roof(sim).wetness, exp(-1), 1e-6);
    assert_near(get_ground_under_roof(sim).snow_cover, exp(-1.6), 1e-6);
    advance_simulation(sim, 600);
    assert_int_equal(count_shelters(sim), 0);
    assert_near(get_ground_under_roof(sim).wetness, 0, 0);
    free_simulation(sim);
}

TEST(ground_that_is_uncovered_after_the_rain_stays_dry) {
    sim_state *sim = run_simulation(
        "{'weather': {" SHOWER ", 'dry_rate': 0.01}, " ROOF ", 'hits': [{'at': 2, 'target': 'roof'}]}", 600);
    assert_true(sim->weather.wetness > 0.9);
    assert_near(get_ground_under_roof(sim).wetness, 0, 1e-12);
    free_simulation(sim);
}

TEST(a_roof_that_breaks_out_of_sight_starts_no_transition) {
    sim_state *sim = run_simulation("{'weather': {'schedule': [{'preset': 'rain'}]}, 'fog': {'radius': 2}, " WALK(
                                        6) ", " ROOF ", 'hits': [{'at': 0.5, 'target': 'roof'}]}",
                                    0);
    while (!sim->hero.has_arrived) {
        advance_simulation(sim, 1);
        assert_int_equal(count_shelters(sim), 0);
    }
    assert_near(get_ground_under_roof(sim).wetness, 1, 1e-12);
    free_simulation(sim);
}

TEST(the_number_of_transitions_is_bounded) {
    sim_state *sim =
        run_simulation("{'weather': {'schedule': [{'preset': 'rain'}]}, 'shatter': {'physics': 'simple', 'pieces': 2},"
                       " 'objects': [{'shape': 'box', 'breakable': true, 'scatter': {'count': 70, 'area': [40, 40]}}],"
                       " 'hits': [{'at': 0.1, 'point': [0, 0, 0], 'radius': 100}]}",
                       10);
    assert_int_equal(count_shelters(sim), 64);
    free_simulation(sim);
}

TEST(snow_that_starts_after_a_break_settles_as_on_the_open_ground) {
    sim_state *sim =
        run_simulation("{'weather': {'dry_rate': 0, 'schedule': [{'preset': 'rain'},"
                       " {'at': 1.2, 'preset': 'snow'}]}, " ROOF ", 'hits': [{'at': 1, 'target': 'roof'}]}",
                       120);
    assert_int_equal(count_shelters(sim), 1);
    assert_true(sim->weather.snow_cover > 0.7);
    assert_near(get_ground_under_roof(sim).snow_cover, sim->weather.snow_cover, 1e-12);
    free_simulation(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_dry_rate_wetness_and_puddles_end_with_the_rain),
        cmocka_unit_test(wetness_falls_at_the_dry_rate_and_puddles_at_a_third_of_it),
        cmocka_unit_test(a_dry_rate_of_zero_never_dries_until_an_event_changes_it),
        cmocka_unit_test(melting_snow_wets_the_ground_only_with_a_dry_rate),
        cmocka_unit_test(in_any_weather_values_stay_in_range_and_puddles_dry_last),
        cmocka_unit_test(puddles_takes_a_boolean_or_a_fraction),
        cmocka_unit_test(footprints_alternate_at_half_strides_whatever_the_dt),
        cmocka_unit_test(snowfall_fills_footprints_and_they_last_without_it),
        cmocka_unit_test(there_are_no_footprints_without_snow_when_disabled_or_out_of_sight),
        cmocka_unit_test(a_full_trail_fades_out_its_oldest_footprints),
        cmocka_unit_test(snow_that_starts_after_a_break_settles_as_on_the_open_ground),
        cmocka_unit_test(ground_under_a_broken_roof_approaches_the_open_ground_and_returns_after_a_restore),
        cmocka_unit_test(ground_that_is_uncovered_after_the_rain_stays_dry),
        cmocka_unit_test(a_roof_that_breaks_out_of_sight_starts_no_transition),
        cmocka_unit_test(the_number_of_transitions_is_bounded),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
