/* Tests of `fogsim validate`. */
#include "cli/platform/path.h"
#include "tests/support/sandbox.h"

TEST(every_error_of_every_file_is_reported_with_exit_2) {
    write_json("a.json", "{'hud': {'font': 'a.json'},\n'fog': {'raduis': 9}}");
    const command_result result = run_shell_command("fogsim validate a.json scenarios/vault.json none.json");
    assert_int_equal(result.exit_status, 2);
    assert_string_equal(result.stdout_text, "scenarios/vault.json: valid\n");
    assert_string_equal(result.stderr_text,
                        "a.json:1:10: hud.font: a.json: this is not a font; expected a .ttf, .otf or .ttc file\n"
                        "a.json:2:9: fog.raduis: unknown key; did you mean \"radius\"?\n"
                        "none.json: cannot read it: No such file or directory\n"
                        "3 errors in 2 of 3 files\n");
}

TEST(overrides_can_fix_a_file_and_their_errors_are_listed_last) {
    write_json("a.json", "{'seed': 0.5}");
    assert_string_equal(run_checked("fogsim validate a.json --set seed=1"), "a.json: valid\n");
    const command_result result =
        run_shell_command("fogsim validate a.json --set dt=0 --set x 2>&1 | cut -d ' ' -f 1-3");
    assert_string_equal(result.stdout_text,
                        "a.json:1:2: seed: expected\na.json: --set dt=0:\na.json: --set x:\n3 errors in\n");
}

TEST(error_list_is_truncated_at_1000_with_a_notice) {
    const command_result result = run_shell_command(
        "echo \"{\\\"golden\\\": {\\\"at\\\": [$(seq -s, 6 2000)]}}\" >a.json; fogsim validate a.json");
    assert_command_error(result, 2, "a.json: stopped after 1000 errors; there may be more\n");
}

#define ALL_SYSTEMS \
    "'duration': 0.1, 'golden': false, 'hero': {}, 'fog': {}, 'weather': {}, 'observers': [{'id': 'scout', 'path': " \
    "[[0, 0]]}], 'objects': [{'id': 'pot.1', 'shape': 'pot', 'position': [3, 3]}]"

static void write_expectation(const char *members, const char *value_path) {
    write_json("a.json", path_format("{%s,\n'expect': [{'value': '%s', 'min': 0}]}", members, value_path).text);
}

TEST(an_invalid_value_path_gets_the_same_message_as_from_test) {
    const struct {
        const char *path, *message;
    } invalid_cases[] = {{"fog.visble_cells", "did you mean \"visible_cells\"?"},
                         {"fgo.radius", "did you mean \"fog\"?"},
                         {"fog.blend", "unknown snapshot key \"blend\""},
                         {"hash.shater", "did you mean \"shatter\"?"},
                         {"objects.pot.1.movign", "did you mean \"moving\"?"},
                         {"observers.scuot.active", "did you mean \"scout\"?"},
                         {"weather.weights.rian", "did you mean \"rain\"?"},
                         {"events.3.tpye", "did you mean \"type\"?"},
                         {"events.first", "events is a list, which has no \"first\""},
                         {"doors.gate.open", "unknown snapshot key \"doors\""},
                         {"hero.position.2", "hero.position is a list of 2, which has no \"2\""},
                         {"dt.x", "dt is a number, which has no \"x\""},
                         {"weather.preset", "this is a string, and \"min\" and \"max\" need a number"}};
    for (int i = 0; i < COUNT_OF(invalid_cases); i++) {
        write_expectation(ALL_SYSTEMS, invalid_cases[i].path);
        const char *output = assert_output_contains("fogsim validate a.json", 2, invalid_cases[i].message);
        const file_path first_line = path_format("%.*s", (int)strcspn(output, "\n"), output);
        assert_contains(first_line.text, "a.json:2:13: expect.0.value: ");
        assert_output_contains("fogsim test a.json", 2, first_line.text);
    }
}

TEST(an_invalid_value_path_is_reported_with_the_other_errors) {
    write_expectation("'fog': {'radius': -1}, 'seed': 0.5", "fog.raduis");
    assert_contains(assert_output_contains("fogsim validate a.json", 2, "3 errors in"), "did you mean \"radius\"?");
}

TEST(a_path_that_only_some_frames_have_is_valid) {
    const char *members = "'fog': {'enabled': false}, 'events': [{'at': 1, 'set': {'fog.enabled': true}},"
                          " {'at': 1, 'set': {'fog.radius': 3}}]";
    const char *const paths[] = {"fog.radius", "map.size.0", "events.1.set.fog.radius"};
    for (int i = 0; i < COUNT_OF(paths); i++) {
        write_expectation(members, paths[i]);
        assert_string_equal(run_checked("fogsim validate a.json"), "a.json: valid\n");
    }
}

TEST(a_path_into_an_invalid_part_is_not_a_second_error) {
    const struct {
        const char *members, *path;
    } invalid_cases[] = {
        {"'fog': {'mode': 'roms'}", "fog.blend"},
        {"'fog': 3", "fog.radius"},
        {"'hero': 3", "hero.facing"},
        {"'map': {'file': 'missing.tmj'}", "map.rooms"},
        {"'map': {'file': 'missing.tmj'}", "objects.crate#3.moving"},
        {"'objects': [{'id': 'pot', 'shape': 'pto'}]", "objects.pot.moving"},
        {"'objects': [{'id': 7, 'shape': 'pot'}]", "objects.7.moving"},
        {"'objects': [{'id': 'a', 'shape': 'box', 'breakable': 'yes'}]", "objects.a.moving"},
        {"'objects': [{'id': 'a', 'shape': 'pot', 'scatter': {'count': -1, 'area': [1, 1]}}]", "objects.a#0.moving"},
        {"'prefabs': {'jar': {'breakable': 1, 'parts': [{'shape': 'box'}]}}, 'objects': [{'id': 'a', 'shape': 'jar'}]",
         "objects.a.moving"},
        {"'observers': [{'id': 7, 'path': [[0, 0]]}]", "observers.7.position.0"},
        {"'weather': {'presets': 3}", "weather.weights.gale"},
        {"'fog': {}, 'events': [{'at': 1, 'set': {'fog.raduis': 3}}]", "events.0.set.fog.radius"}};
    for (int i = 0; i < COUNT_OF(invalid_cases); i++) {
        write_expectation(invalid_cases[i].members, invalid_cases[i].path);
        assert_output_contains("fogsim validate a.json", 2, "1 error in");
    }
}

TEST(lens_values_in_another_unit_and_spans_after_the_end_are_warned_about) {
    const struct {
        const char *keys, *expected_warning;
    } cases[] = {
        {"'camera': {'aperture': 2}", "a 50 mm lens at f/2 has 0.025"},
        {"'events': [{'at': 1, 'set': {'camera.aperture': 1.4}}]", "1.4 looks like an f-number"},
        {"'camera': {'shutter': 0.5}", "0.5 s is 30 frames"},
        {"'dt': 0.02, 'events': [{'at': 1, 'set': {'camera.shutter': 0.1}}]", "use \"1/100\""},
        {"'slow_motion': [{'from': 2, 'until': 3, 'speed': 0.5}]", "it starts at 2 s and \"duration\" is 2 s"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        write_json("shot.json", string_buffer_format("{'duration': 2, %s}", cases[i].keys).text);
        assert_output_contains("fogsim validate shot.json", 0, cases[i].expected_warning);
    }
    write_json("shot.json", "{'duration': 2, 'camera': {'aperture': 0.5, 'shutter': '4/60'},"
                            " 'slow_motion': [{'from': 1.9, 'until': 3, 'speed': 0.5}]}");
    assert_string_equal(run_checked("fogsim validate shot.json 2>&1"), "shot.json: valid\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(every_error_of_every_file_is_reported_with_exit_2),
        sandboxed_test(overrides_can_fix_a_file_and_their_errors_are_listed_last),
        sandboxed_test(error_list_is_truncated_at_1000_with_a_notice),
        sandboxed_test(an_invalid_value_path_gets_the_same_message_as_from_test),
        sandboxed_test(an_invalid_value_path_is_reported_with_the_other_errors),
        sandboxed_test(a_path_that_only_some_frames_have_is_valid),
        sandboxed_test(a_path_into_an_invalid_part_is_not_a_second_error),
        sandboxed_test(lens_values_in_another_unit_and_spans_after_the_end_are_warned_about),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
