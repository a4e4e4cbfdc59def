/* Scenario loading: syntax errors, field validation, limits, prefabs and overrides. */
#include "tests/support/testing.h"

#include <stdio.h>

static void assert_rejected(const char *json, const char *override, const char *message) {
    error_info error = {};
    loaded_scenario *scenario = try_load_scenario(json, (const char *[]){override, nullptr}, &error);
    if (scenario) fail_msg("this loaded: %s", json);
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_contains(error.message, message);
}

typedef struct {
    const char *json, *message;
} invalid_case;

static void assert_all_rejected(const invalid_case *invalid_cases, int count) {
    for (int i = 0; i < count; i++) assert_rejected(invalid_cases[i].json, nullptr, invalid_cases[i].message);
}

TEST(an_error_gives_the_file_line_column_path_and_a_suggestion) {
    assert_rejected("{\n  'fog': {\n    'rays': true, 'raduis': 9\n  }\n}", nullptr,
                    "test.json:3:19: fog.raduis: unknown key; did you mean \"radius\"?");
    assert_rejected("\xef\xbb\xbf{'description': '\u00e9\u00e9', 'seed': []}", nullptr,
                    "test.json:1:23: seed: expected an integer");
    assert_rejected("{\r\n'objects': [\r\n{'shape': 'box'},\r\n {'shape': 'barel'}]}", nullptr,
                    "test.json:4:3: objects.1.shape: unknown shape \"barel\"; did you mean \"barrel\"?");
}

TEST(text_that_is_not_json_gets_a_message_that_names_the_cause) {
    const invalid_case invalid_cases[] = {
        {"", "1:1: the file is empty"},
        {"{'seed': 1,}", "1:11: trailing comma"},
        {"{'size': [1, 2,\n]}", "1:15: trailing comma"},
        {"{ // why\n}", "1:3: JSON has no comments"},
        {"{'seed': 1/* why */}", "1:11: JSON has no comments"},
        {"{} {}", "1:4: unexpected text after"},
        {"{'seed': 1 'dt': 1}", "1:12: expected a comma"},
        {"{seed: 1}", "1:2: expected a key in double quotes"},
        {"{'duration': 2,5}", "decimal point"},
        {"{'duration': .5}", "1:14: expected a number such as"},
        {"{'duration': NaN}", "1:14: expected a value"},
        {"{\u201cseed\u201d: 1}", "curly quote"},
        {"{'fog': {", "1:9: the file ends before this bracket is closed"},
        {"{'size': [1, 2}}", "1:15: expected ] to close the list"},
        {"{'description': 'a\n'}", "1:17: this string has no closing quote"},
        {"{'description': 'C:\\maps'}", "backslash"},
        {"{'stage': 'dungeon\\u0000x'}", "\\u0000"},
        {"{'description': 'caf\xe9'}", "1:21: this is not UTF-8"},
        {"{'seed': 1, 'dt': 0.1, 'seed': 2}", "1:24: seed: repeated key"},
        {"[]", "1:1: expected an object"},
    };
    assert_all_rejected(invalid_cases, COUNT_OF(invalid_cases));
}

#define TWO_ROOMS "'map': {'rows': ['..#.', '..#.']}"

TEST(an_invalid_value_is_never_ignored_or_clamped) {
    const invalid_case invalid_cases[] = {
        {"{'version': 2, 'novelty': 1}", "version: this scenario is in format version 2"},
        {"{'fog': {'radius': 257}}", "fog.radius: expected a number from 0 to 256, found 257"},
        {"{'fog': {'radius': '9'}}", "without quotes"},
        {"{'fog': {'radius': 1e999}}", "fog.radius: expected a number"},
        {"{'fog': {'rays': 1}}", "expected true or false"},
        {"{'fog': null}", "fog: expected an object, found null"},
        {"{'Fog': {}}", "did you mean \"fog\""},
        {"{'size': [640.5, 360]}", "size.0: expected an integer"},
        {"{'size': [8193, 360]}", "from 1 to 8192"},
        {"{'dt': '1/0'}", "dt: expected a number or a fraction"},
        {"{'hero': {'color': 'red'}}", "expected a color"},
        {"{'hero': {'path': [1, 2]}}", "hero.path.0: expected [x, z]"},
        {"{'hero': {'path': []}}", "at least one waypoint"},
        {"{'camera': {'mode': 'folow'}}", "did you mean \"follow\""},
        {"{'camera': {'mode': 'follow'}}", "needs a \"hero\""},
        {"{'camera': {'position': [1, 2], 'target': [1, 0, 2]}}", "its own target"},
        {"{'map': {'rows': ['...', '..']}}", "map.rows.1: this row has 2 characters and the first has 3"},
        {"{'map': {'rows': ['.\u00e9x']}}", "unknown character \"\u00e9\" at cell [1, 0]"},
        {"{'map': {'rows': ['.'], 'legend': {'ab': {}}}}", "single character"},
        {"{'map': {'rows': ['b'], 'legend': {'b': {'yaw': 9}}}}", "\"shape\" is missing"},
        {"{'map': {'rows': ['.'], 'rooms': [[0, 0, 2, 1]]}}", "map.rooms.0: expected"},
        {"{'map': {'wall_height': 2}}", "\"rows\" is missing"},
        {"{" TWO_ROOMS ", 'hero': {'path': [[0, 0], [2, 1]]}}", "hero.path.1: the waypoint [2, 1] is in a wall"},
        {"{" TWO_ROOMS ", 'hero': {'path': [[0, 0], [3, 1]]}}", "hero.path.1: the waypoint [3, 1] is unreachable"},
        {"{" TWO_ROOMS ", 'hero': {'path': [[0, 2]]}}", "outside the map"},
        {"{'map': {'rows': ['.#', '#.']}, 'hero': {'path': [[0, 0], [1, 1]], 'route': 'straight'}}",
         "blocks the straight line"},
        {"{'objects': [{'id': 'a', 'shape': 'box'}, {'id': 'a', 'shape': 'box'}]}", "objects.1.id: repeated id \"a\""},
        {"{'objects': [{'id': 'box#1', 'shape': 'box'}, {'shape': 'box'}]}", "objects.0.id: repeated id"},
        {"{'objects': [{'shape': 'lathe'}]}", "needs a \"profile\""},
        {"{'objects': [{'shape': 'box', 'sides': 5}]}", "objects.0.sides: only"},
        {"{'objects': [{'shape': 'box', 'ground': 'grass'}]}", "objects.0.ground: unknown key"},
        {"{'prefabs': {'a': {'parts': [{'shape': 'b'}]}, 'b': {'parts': [{'shape': 'a'}]}}}", "cycle"},
        {"{'events': [{'do': 'clear_map'}]}", "events.0: \"at\" is missing"},
        {"{'events': [{'at': 1}]}", "needs \"set\" or \"do\""},
        {"{'events': [{'at': 1, 'set': {'seed': 2}}]}", "events.0.set.seed: an event cannot change this"},
        {"{'fog': {}, 'events': [{'at': 1, 'set': {'fog.mode': 'grid'}}]}", "an event cannot change this"},
        {"{'fog': {}, 'events': [{'at': 1, 'set': {'fog.radius': -1}}]}", "from 0 to 256"},
        {"{'fog': {}, 'events': [{'at': 1, 'set': {'fog.raduis': 1}}]}", "did you mean \"radius\""},
        {"{'events': [{'at': 1, 'set': {'fog.radius': 1}}]}", "no \"fog\" section"},
    };
    assert_all_rejected(invalid_cases, COUNT_OF(invalid_cases));
}

TEST(an_error_in_a_system_section_has_a_source_location) {
    const invalid_case invalid_cases[] = {
        {"{'weather': {'schedule': [{'preset': 'rian'}]}}", "unknown preset \"rian\"; did you mean \"rain\"?"},
        {"{'weather': {'schedule': [{'at': 9, 'preset': 'fog'}], 'repeat': 9}}", "9 s is never reached"},
        {"{'weather': {'presets': {'a': {'like': 'b'}, 'b': {'like': 'a'}}}}", "cycle"},
        {"{'weather': {'presets': {'a': {'like': 'a'}}}}", "cycle"},
        {"{'weather': {'presets': {'rain': {}, 'Rain': {}}}}", "repeated preset"},
        {"{'weather': {}, 'events': [{'at': 1, 'set': {'weather.schedule': []}}]}", "an event cannot change this"},
        {"{'weather': {}, 'events': [{'at': 1, 'set': {'weather.presets.hail.sun': 1}}]}", "unknown name \"hail\""},
        {"{'objects': [{'shape': 'box', 'scatter': {'count': 3}}]}", "a scatter needs one of"},
        {"{'objects': [{'shape': 'box'}, {'shape': 'box', 'scatter': {'count': 1e5, 'area': [9, 9]}}]}",
         "over the limit"},
        {"{'objects': [{'id': 'vase', 'shape': 'lathe', 'profile': [[1, 0], [0.2, 0]], 'breakable': true}]}",
         "\"vase\" is too flat"},
        {"{'objects': [{'light': {}, 'breakable': true}]}", "\"light#0\" has no part that can break"},
        {"{'objects': [{'shape': 'house', 'breakable': true, 'hollow': true}]}", "cannot be hollow, because 26 of its"},
        {"{'objects': [{'shape': 'box', 'pieces': 5}]}", "objects.0.pieces: \"box#0\" does not break"},
        {"{'objects': [{'shape': 'pot', 'pieces': 1}]}", "from 2 to 5000"},
        {"{'objects': [{'shape': 'crate', 'sites': [[0, 0.1, 0], [0, 0.9, 0]]}]}",
         "objects.0.sites.1: this site is outside"},
        {"{'objects': [{'shape': 'crate', 'sites': [[0, 0.1, 0], [0, 0.1, 0]]}]}", "coincides with site 0"},
        {"{'objects': [{'shape': 'pot', 'scatter': {'count': 41, 'area': [9, 9]}}], 'events': [{'at': 1, 'set': "
         "{'shatter.pieces': 5000}}]}",
         "200,000 in all"},
        {"{'objects': [{'id': 'pot', 'shape': 'pot'}], 'hits': [{'at': 1, 'target': 'pto'}]}",
         "hits.0.target: unknown target \"pto\"; did you mean \"pot\"?"},
        {"{'objects': [{'shape': 'box'}], 'events': [{'at': 1, 'do': 'restore', 'target': 'box#0'}]}", "cannot break"},
        {"{'hits': [{'at': 1, 'swing': true}]}", "a swing needs a \"hero\""},
        {"{'hits': [{'at': 1}]}", "either a \"target\" or"},
        {"{'map': {'generate': {'rooms': 500, 'size': [40, 40]}}}", "500 rooms do not fit in 40 x 40 cells"},
        {"{'map': {'generate': {}, 'rows': ['.']}}", "either this or \"generate\""},
        {"{" TWO_ROOMS ", 'hero': {'path': 'tour'}}", "a tour needs"},
        {"{'map': {'rows': ['.#.'], 'rooms': [[0, 0, 1, 1], [2, 0, 1, 1]]}, 'hero': {'path': 'tour'}}", "unreachable"},
        {"{'map': {'rows': ['.#'], 'doors': [{'cell': [1, 0]}]}}", "a door needs a floor cell"},
        {"{'map': {'rows': ['.'], 'doors': [{'cell': [0, 0]}, {'cell': [0, 0]}]}}", "has a door already"},
        {"{'map': {'rows': ['.'], 'doors': [{'id': 'gate', 'cell': [0, 0]}]}, 'events': [{'at': 1, 'do': 'open', "
         "'target': 'gaet'}]}",
         "did you mean \"gate\""},
        {"{'map': {'rows': ['.'], 'markers': {'exit': [4, 0]}}}", "map.markers.exit: this is outside"},
        {"{'observers': [{'id': 'a', 'path': [[0, 0]]}], 'objects': [{'id': 'a', 'shape': 'box'}]}", "repeated id"},
        {"{'observers': [{'path': [[0, 0]], 'shape': 'flair'}]}", "observers.0.shape: unknown shape"},
        {"{'observers': [{'path': [[0, 0]]}], 'fog': {'mode': 'rooms'}}", "observers need the mode"},
        {"{'golden': {'at': [1, 6]}}", "golden.at.1: 6 s is past the scenario's duration"},
        {"{'expect': [{'at': 9, 'value': 't', 'min': 1}]}", "expect.0.at: 9 s is past"},
    };
    assert_all_rejected(invalid_cases, COUNT_OF(invalid_cases));
}

/* Returns a scenario of `depth` prefabs, each with `part_count` instances of the next. The last has boxes. */
static char *make_nested_prefabs(int depth, int part_count) {
    char *json = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&json, &size);
    fputs("{'objects': [{'shape': 'p0'}], 'prefabs': {", out);
    for (int level = 0; level < depth; level++) {
        fprintf(out, "%s'p%d': {'parts': [", level ? ", " : "", level);
        for (int i = 0; i < part_count; i++) {
            fputs(i ? ", " : "", out);
            if (level + 1 < depth) {
                fprintf(out, "{'shape': 'p%d'}", level + 1);
            } else {
                fputs("{'shape': 'box'}", out);
            }
        }
        fputs("]}", out);
    }
    fputs("}}", out);
    fclose(out);
    return json;
}

TEST(input_at_a_limit_loads_and_input_above_it_is_rejected) {
    char *deepest = make_nested_prefabs(8, 2), *too_deep = make_nested_prefabs(9, 1),
         *too_many = make_nested_prefabs(8, 30);
    loaded_scenario *scenario = load_scenario(deepest);
    assert_int_equal(scenario->objects.items[0].model.part_count, 256);
    assert_rejected(too_deep, nullptr, "nested past the limit of 8");
    assert_rejected(too_many, nullptr, "over the limit of 100,000");
    char brackets[80] = "";
    assert_rejected(memset(brackets, '[', 65), nullptr, "1:65: lists and objects are nested past the limit of 64");
    char wide[4200];
    snprintf(wide, sizeof wide, "{'map': {'rows': ['%4097s']}}", "");
    assert_rejected(wide, nullptr, "a map of 4097 x 1 is over the limit");
    scenario_free(scenario);
    free(deepest);
    free(too_deep);
    free(too_many);
}

TEST(bom_crlf_letter_case_and_number_format_do_not_affect_values) {
    loaded_scenario *scenario = load_scenario(
        "\xef\xbb\xbf{'$schema': 'x', 'version': 1.0,\r\n\t'size': [6.4e2, 360.0], 'stage': 'OutDoors', 'dt': ' 1 / "
        "30',\r\n"
        "'objects': [{'description': 'x', 'shape': 'Box', 'color': '#FF0000'}], 'prefabs': {'description': 'x'}}\r\n");
    assert_int_equal(scenario->spec.size.width, 640);
    assert_int_equal(scenario->spec.stage, STAGE_OUTDOORS);
    assert_near(scenario->spec.dt, 1.0 / 30, 0);
    assert_near(scenario->objects.items[0].model.parts[0].material.color.x, 1, 1e-7);
    scenario_free(scenario);
}

TEST(a_legend_places_objects_and_ground_by_characters_not_bytes) {
    loaded_scenario *scenario =
        load_scenario("{'map': {'rows': ['\u00e9.\u6728', '#,.'], 'legend': {'\u00e9': {'shape': 'chest'},"
                      " '\u6728': {'shape': 'tree', 'position': [0.25, 0]}, ',': {'ground': 'grass'}}}}");
    assert_int_equal(scenario->terrain.map.bounds.width, 3);
    assert_int_equal(scenario->wall_cell_count, 1);
    assert_int_equal(scenario->terrain.cell_grounds[4], GROUND_GRASS);
    assert_string_equal(scenario->objects.items[1].id, "tree#1");
    assert_near(scenario->objects.items[1].model.parts[0].transform.origin.x, 2.25, 1e-6);
    scenario_free(scenario);
}

TEST(parts_inherit_the_transform_and_default_color_of_their_prefab) {
    loaded_scenario *scenario =
        load_scenario("{'prefabs': {'sign': {'color': '#00ff00', 'parts': [{'shape': 'box', 'position': [1, 0.5, 0]},"
                      " {'shape': 'cone', 'color': '#0000ff'}]}}, 'objects': [{'shape': 'sign'},"
                      " {'shape': 'sign', 'position': [10, 20], 'yaw': 90, 'scale': 2, 'color': '#ff0000'}]}");
    const scene_part *plain = scenario->objects.items[0].model.parts, *moved = scenario->objects.items[1].model.parts;
    assert_true(glms_vec3_eqv(moved[0].transform.origin, vec3_make(10, 1, 18)));
    assert_true(glms_vec3_eqv_eps(plain[0].material.color, vec3_make(0, 1, 0)));
    assert_true(glms_vec3_eqv_eps(moved[0].material.color, vec3_make(1, 0, 0)));
    assert_true(glms_vec3_eqv_eps(moved[1].material.color, vec3_make(0, 0, 1)));
    scenario_free(scenario);
}

#define POTS "{'hero': {}, 'hud': false, 'objects': [{'shape': 'box'}, {'id': 'pot', 'shape': 'pot'}]}"

TEST(an_override_addresses_fields_by_key_id_and_index) {
    const char *const overrides[] = {"fog.radius=9",
                                     "objects.pot.yaw=30",
                                     "objects.box#0.scale=2",
                                     "objects.2={\"shape\":\"cone\"}",
                                     "camera.offset.1=20",
                                     "hud.title=a=b",
                                     "hero.color=#ffffff",
                                     "dt=1/30",
                                     nullptr};
    loaded_scenario *scenario = try_load_scenario(POTS, overrides, &(error_info){});
    assert_true(scenario_has_fog(scenario));
    assert_near(scenario->spec.fog.radius, 9, 0);
    assert_near(scenario->spec.objects.items[1].yaw, 30, 0);
    assert_near(scenario->spec.objects.items[0].scale.z, 2, 0);
    assert_string_equal(scenario->objects.items[2].id, "cone#2");
    assert_near(scenario->spec.camera.offset.y + scenario->spec.camera.offset.z, 25.7, 1e-12);
    assert_string_equal(scenario->spec.hud.title, "a=b");
    assert_near(scenario->spec.dt, 1.0 / 30, 0);
    scenario_free(scenario);
}

TEST(an_override_is_validated_and_named_in_its_errors) {
    assert_rejected(POTS, "fog.raduis=9", "--set fog.raduis=9: fog.raduis: unknown key; did you mean \"radius\"?");
    assert_rejected(POTS, "fog.radius=9,5", "--set fog.radius=9,5: fog.radius: expected a number");
    assert_rejected(POTS, "objects.pott.yaw=1", "the nearest is pot");
    assert_rejected(POTS, "objects.5.yaw=1", "the list has 2 entries");
    assert_rejected(POTS, "objects.pot.shape.x=1", "shape is not an object or a list");
    assert_rejected(POTS, "fog={\"rays\":true,\"rays\":false}", "repeated key");
    assert_rejected(POTS, "fog.radius", "expected PATH=VALUE");
}

TEST(corrupted_text_loads_or_is_rejected_with_a_source_location) {
    file_contents original;
    assert_true(file_read("scenarios/dungeon.json", &original, &(error_info){}));
    rng_state rng = {8, 0};
    for (int trial = 0; trial < 1500; trial++) {
        char *text = strdup(original.bytes);
        const char replacement_bytes[] = "{}[],:\"\\ #.-0129e\n\xff";
        for (int i = 0; i <= trial % 2; i++)
            text[rng_next_below(&rng, (int)original.size)] =
                replacement_bytes[rng_next_below(&rng, sizeof replacement_bytes - 1)];
        error_info error = {};
        loaded_scenario *scenario = try_load_scenario(text, nullptr, &error);
        assert_true(scenario ? error_is_none(&error)
                             : strncmp(error.message, "test.json:", 10) == 0 &&
                                   strtol(error.message + 10, nullptr, 10) >= 1);
        scenario_free(scenario);
        free(text);
    }
    free(original.bytes);
}

TEST(raw_values_and_source_locations_outlive_the_document) {
    const char *const overrides[] = {"expect.2={\"value\": \"dt\", \"min\": 0}", nullptr};
    loaded_scenario *scenario =
        try_load_scenario("{'fog': {}, 'events': [{'at': 1, 'set': {'fog.radius': 0.30000000000000004}}],\r\n"
                          "'expect': [{'value': '\u00e9', 'equals': [1e999, 'a']}, {'value': 't', 'min': 0}]}",
                          overrides, &(error_info){});
    assert_string_equal(scenario->spec.events.items[0].set, "{\"fog.radius\":0.30000000000000004}");
    assert_string_equal(scenario->spec.expect.items[0].equals, "[1e999,\"a\"]");
    assert_string_equal(scenario->expectations[0].value_location, "test.json:2:13: expect.0.value");
    assert_string_equal(scenario->expectations[1].value_location, "test.json:2:53: expect.1.value");
    assert_contains(scenario->expectations[2].value_location, "test.json: --set expect.2=");
    scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_gives_the_file_line_column_path_and_a_suggestion),
        cmocka_unit_test(text_that_is_not_json_gets_a_message_that_names_the_cause),
        cmocka_unit_test(an_invalid_value_is_never_ignored_or_clamped),
        cmocka_unit_test(an_error_in_a_system_section_has_a_source_location),
        cmocka_unit_test(input_at_a_limit_loads_and_input_above_it_is_rejected),
        cmocka_unit_test(bom_crlf_letter_case_and_number_format_do_not_affect_values),
        cmocka_unit_test(a_legend_places_objects_and_ground_by_characters_not_bytes),
        cmocka_unit_test(parts_inherit_the_transform_and_default_color_of_their_prefab),
        cmocka_unit_test(an_override_addresses_fields_by_key_id_and_index),
        cmocka_unit_test(an_override_is_validated_and_named_in_its_errors),
        cmocka_unit_test(corrupted_text_loads_or_is_rejected_with_a_source_location),
        cmocka_unit_test(raw_values_and_source_locations_outlive_the_document),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
