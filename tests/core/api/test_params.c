/* Tests that the public parameter structs have the defaults and the ranges of the internal rule tables. */
#include "core/fog/room_fog.h"
#include "core/shatter/shatter_rules.h"
#include "core/weather/weather.h"
#include "tests/core/api/api_assertions.h"
#include "tests/support/simulation_fixture.h"

typedef struct {
    const char *name;
    size_t offset;
    double default_value, min, max;
} rule_description;

#define DESCRIBE_RULE(type, name, default_value, min, max, help) {#name, offsetof(type, name), default_value, min, max},

typedef union {
    fogsim_fog_params fog;
    fogsim_room_fog_params room_fog;
    fogsim_weather_params weather;
    fogsim_shatter_params shatter;
    double values[sizeof(fogsim_shatter_params) / sizeof(double)];
} any_params;

/* Creates and destroys a handle with `params`. */
typedef void (*params_consumer)(const any_params *params, fogsim_error *error);

static const fogsim_map MAP = {{0, 0, 1, 1}, (const uint8_t[1]){}};

static void create_fog(const any_params *params, fogsim_error *error) {
    fogsim_fog_destroy(fogsim_fog_create(&MAP, nullptr, &params->fog, error));
}

static void create_room_fog(const any_params *params, fogsim_error *error) {
    const fogsim_fog_params fog_params = fogsim_fog_get_default_params();
    fogsim_fog_destroy(
        fogsim_room_fog_create(&MAP, nullptr, &(fogsim_room_layout){}, &fog_params, &params->room_fog, error));
}

static void create_weather(const any_params *params, fogsim_error *error) {
    fogsim_weather_destroy(fogsim_weather_create(&params->weather, FOGSIM_WEATHER_CLEAR, error));
}

static void create_shatter(const any_params *params, fogsim_error *error) {
    fogsim_shatter_destroy(fogsim_shatter_create(nullptr, 0, nullptr, &params->shatter, error));
}

static void assert_rules(any_params defaults, params_consumer consume, const rule_description *rules, int rule_count) {
    for (const rule_description *rule = rules; rule < rules + rule_count; rule++) {
        const size_t index = rule->offset / sizeof(double);
        assert_near(defaults.values[index], rule->default_value, 0);
        const double values[] = {rule->min, rule->max, nextafter(rule->min, -INFINITY), nextafter(rule->max, INFINITY),
                                 NAN};
        for (int i = 0; i < COUNT_OF(values); i++) {
            any_params params = defaults;
            params.values[index] = values[i];
            fogsim_error error = {};
            consume(&params, &error);
            /* A limit of the range may still violate the order between two rules, which has another message. */
            const bool is_range_error = strstr(error.message, "expected a value from");
            assert_int_equal(is_range_error, !(values[i] >= rule->min && values[i] <= rule->max));
            if (is_range_error) assert_contains(error.message, rule->name);
        }
    }
}

TEST(fog_params_match_their_table) {
    const rule_description rules[] = {FOG_RULES(DESCRIBE_RULE, fogsim_fog_params)};
    assert_rules((any_params){.fog = fogsim_fog_get_default_params()}, create_fog, rules, COUNT_OF(rules));
}

TEST(room_fog_params_match_their_table) {
    const rule_description rules[] = {ROOM_FOG_RULES(DESCRIBE_RULE, fogsim_room_fog_params)};
    assert_rules((any_params){.room_fog = fogsim_room_fog_get_default_params()}, create_room_fog, rules,
                 COUNT_OF(rules));
}

TEST(weather_params_match_their_table) {
    const rule_description rules[] = {WEATHER_RULES(DESCRIBE_RULE, fogsim_weather_params)};
    assert_rules((any_params){.weather = fogsim_weather_get_default_params()}, create_weather, rules, COUNT_OF(rules));
}

TEST(shatter_params_match_their_table) {
    const rule_description rules[] = {SHATTER_RULES(DESCRIBE_RULE, fogsim_shatter_params)};
    assert_rules((any_params){.shatter = fogsim_shatter_get_default_params()}, create_shatter, rules, COUNT_OF(rules));
}

TEST(the_other_defaults_match_those_of_a_scenario) {
    loaded_scenario *scenario = load_scenario("{'shatter': {}}");
    assert_int_equal(fogsim_shatter_get_default_params().pieces, scenario->spec.shatter.pieces);
    assert_int_equal(fogsim_shatter_get_default_params().physics, scenario->spec.shatter.physics);
    assert_near(fogsim_shatter_get_default_params().lifetime, scenario->spec.shatter.lifetime, 0);
    assert_int_equal(fogsim_room_fog_get_default_params().occlusion, scenario->spec.fog.occlusion);
    assert_int_equal(fogsim_room_fog_get_default_params().memory, scenario->spec.fog.memory);
    scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fog_params_match_their_table),
        cmocka_unit_test(room_fog_params_match_their_table),
        cmocka_unit_test(weather_params_match_their_table),
        cmocka_unit_test(shatter_params_match_their_table),
        cmocka_unit_test(the_other_defaults_match_those_of_a_scenario),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
