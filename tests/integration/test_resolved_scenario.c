/* Tests of `fogsim inspect --resolved`. */
#include "core/json/accessors.h"
#include "tests/support/sandbox.h"

static cJSON *resolve_scenario(const char *json, const char *flags) {
    write_json("a.json", json);
    return cJSON_Parse(run_checked("fogsim inspect a.json --resolved %s", flags));
}

TEST(defaults_and_overrides_are_explicit) {
    cJSON *json = resolve_scenario("{'fog': {'mode': 'Grid'}, 'hero': {}, 'weather': {}, 'hud': false}",
                                   "--set fog.radius=9 --set size=[8,4]");
    assert_near(json_get_number(json_get_member(json, "fog"), "radius"), 9, 0);
    assert_near(json_get_number(json_get_member(json, "fog"), "edge_width"), 1.6, 0);
    assert_string_equal(json_get_string(json_get_member(json, "fog"), "mode"), "grid");
    assert_null(json_get_member(json_get_member(json, "fog"), "near_radius"));
    assert_string_equal(json_get_string(json, "stage"), "outdoors");
    assert_string_equal(json_get_string(json_get_member(json, "camera"), "mode"), "follow");
    assert_near(json_get_member(json_get_member(json, "golden"), "size")->child->valuedouble, 8, 0);
    assert_true(cJSON_IsFalse(json_get_member(json_get_member(json, "hero"), "torch")) &&
                cJSON_IsFalse(json_get_member(json, "hud")));
    assert_null(json_get_member(json, "shatter"));
    cJSON_Delete(json);
}

TEST(numbers_round_trip_exactly) {
    cJSON *json = resolve_scenario("{'duration': 0.30000000000000004, 'seed': 9007199254740991}", "");
    assert_near(json_get_number(json, "duration"), 0.1 + 0.2, 0);
    assert_near(json_get_number(json, "seed"), 0x1p53 - 1, 0);
    cJSON_Delete(json);
}

TEST(resolved_scenario_is_relocatable_equivalent_and_idempotent) {
    write_json("scenarios/empty.json", "{}");
    write_json("scenarios/open.json", "{'map': {'ground': false}, 'hero': {'torch': true}, 'golden': false}");
    write_json("scenarios/huge.json", "{'expect': [{'value': 't', 'equals': 1e999}]}");
    run_checked("printf 't,x,z,facing\\n0,0,0,90\\n1,2,0,0\\n' >scenarios/play.csv");
    write_json("scenarios/recorded.json", "{'hero': {'track': 'play.csv'}, 'fog': {}}");
    run_checked("for file in scenarios/*.json; do fogsim inspect $file --resolved >r.json && "
                "fogsim inspect r.json --resolved | cmp - r.json && fogsim inspect r.json --frames 20 >trace && "
                "fogsim inspect $file --frames 20 | cmp - trace || exit; done");
}

TEST(resolved_scenario_renders_identically_with_a_camera_event_and_a_font) {
    write_json("level/a.json",
               "{'hero': {}, 'objects': [{'shape': 'crate', 'position': [1, 0]}], 'hud': {'font': 'own.ttf'},"
               " 'events': [{'at': 0, 'set': {'camera.radius': 3}}]}");
    run_checked("cp '" FOGSIM_FONT "' level/own.ttf && fogsim inspect level/a.json --resolved >r.json && "
                "fogsim run level/a.json --at 0 --size 48x32 --layers ids --out a.png && "
                "fogsim run r.json --at 0 --size 48x32 --layers ids --out r.png && cmp a.png r.png");
}

TEST(resolved_scenario_keeps_the_defaults_that_an_animated_hero_determines) {
    cJSON *json = resolve_scenario("{'hero': {'model': 'scenarios/assets/robot.gltf'}, 'shatter': {}}", "");
    const cJSON *torch = json_get_member(json_get_member(json, "hero"), "torch");
    assert_near(json_get_number(torch, "range"), 11, 0);
    assert_null(json_get_member(torch, "height"));
    assert_null(json_get_member(json_get_member(json, "shatter"), "blade_end"));
    cJSON_Delete(json);
}

TEST(inapplicable_flag_is_rejected) {
    const command_result result = run_shell_command("fogsim inspect scenarios/dungeon.json --resolved --dt 0.1");
    assert_int_equal(result.exit_status, 2);
    assert_string_equal(result.stderr_text, "--resolved and --dt cannot be used together\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(defaults_and_overrides_are_explicit),
        sandboxed_test(numbers_round_trip_exactly),
        sandboxed_test(resolved_scenario_is_relocatable_equivalent_and_idempotent),
        sandboxed_test(resolved_scenario_renders_identically_with_a_camera_event_and_a_font),
        sandboxed_test(resolved_scenario_keeps_the_defaults_that_an_animated_hero_determines),
        sandboxed_test(inapplicable_flag_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
