/* Checks that python3-jsonschema, given `fogsim schema`, accepts and rejects the same scenarios as the loader. */
#include "cli/platform/path.h"
#include "tests/support/sandbox.h"

#define EVENT(overrides) "{'weather': {}, 'fog': {}, 'events': [{'at': 1, 'set': {" overrides "}}]}"

static const char *const valid_cases[] = {
    "{}",
    "{'extends': 'base.json', 'fog': null, 'hud': {'title': null}, 'variants': {'seed': [1, 2]}}",
    "{'$schema': 'x', 'description': 'a', 'seed': -9007199254740991, 'dt': '1 / 30', 'size': [2.0, 2], 'hud': false}",
    "{'stage': 'OutDoors', 'ground': false, 'fog': {'minimap': 'Large'}, 'shatter': {'lifetime': null}}",
    "{'objects': [{'shape': 'box', 'position': [1, 2], 'scale': 2, 'light': true}, {'shape': 'box', 'position': [1, 2, "
    "3]}]}",
    "{'map': {'generate': {'rooms': 3}}, 'hero': {'path': 'Tour'}, 'prefabs': {'description': 'none yet'}}",
    EVENT("'fog.radius': 9, 'hud': true, 'weather.presets.Rain.wind': [1, 2], 'description': 'all at once'"),
    EVENT("'weather': {'presets.fog': {'sun': 1}, 'presets': {'description': 'a', 'rain': {'sun': 1}, 'snow.sun': 2}}"),
};

static const char *const invalid_cases[] = {
    "{'fog': {'raduis': 3}}",
    "{'Fog': {}}",
    "{'fog': null}",
    "{'hero': {'torch': {'range': null}}}",
    "{'weather': {'presets': {'rain': {'sun': null}}}}",
    "{'extends': null}",
    "{'extends': 'base.json', 'variants': {'seed': null}}",
    "{'variants': {'seed': 1}}",
    "{'objects': [{'shape': 'box', 'yaw': null}]}",
    "{'fog': {'radius': 257}}",
    "{'fog': {'mode': 'gridded'}}",
    "{'seed': 1.5}",
    "{'size': [1, 2, 3]}",
    "{'hero': {'color': 'red'}}",
    "{'hits': [{'swing': true}]}",
    "{'objects': [{'shape': 'box', 'on_break': 'stays'}]}",
    "{'prefabs': {'a': {'parts': [{'shape': 'box', 'colour': '#000000'}]}}}",
    "{'duration': 'rout'}",
    "{'fog': {}, 'expect': [{'cell': [0, 0], 'is': 'unknown', 'until': {'opend': 'gate'}}]}",
    EVENT("'fog.raduis': 9"),
    EVENT("'prefabs.a.color': '#000000'"),
    EVENT("'fog.mode': 'rooms'"),
    EVENT("'weather.presets.rain.son': 1"),
    EVENT("'weather': {'presets': {'rain': {'sun': -1}}}"),
};

static void write_cases(const char *directory, const char *const *cases, int count, bool is_valid) {
    for (int i = 0; i < count; i++) {
        error_info error = {};
        scenario_free(try_load_scenario(cases[i], (const char *[]){nullptr}, &error));
        if (error_is_none(&error) != is_valid) fail_msg("%s: %s", cases[i], error.message);
        write_json(path_format("%s/%d.json", directory, i).text, cases[i]);
    }
}

TEST(schema_accepts_valid_scenarios_and_rejects_invalid_ones) {
    write_json("base.json", "{'fog': {}}");
    write_cases("good", valid_cases, COUNT_OF(valid_cases), true);
    write_cases("bad", invalid_cases, COUNT_OF(invalid_cases), false);
    const command_result result =
        run_shell_command("fogsim schema >schema.json && /usr/bin/jsonschema --output pretty "
                          "$(printf -- '-i %%s ' scenarios/*.json good/* bad/*) schema.json >passed");
    assert_contains(result.stderr_text, "'raduis' was unexpected");
    assert_string_equal(
        run_checked("printf '===[SUCCESS]===(%%s)===\\n' scenarios/*.json good/* | diff - passed; true"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(schema_accepts_valid_scenarios_and_rejects_invalid_ones),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
