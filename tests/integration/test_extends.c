/* `extends`: the merge rule, paths and errors in base files, and base files as inputs of a command. */
#include "cli/platform/path.h"
#include "core/base/string_buffer.h"
#include "core/json/document.h"
#include "tests/support/room_fixture.h"

/* Asserts that a file that extends `base` with `members` resolves to the same scenario as `expected`. */
static void assert_merge_equals(const char *base, const char *members, const char *expected) {
    write_json("base.json", base);
    write_json("child.json", string_buffer_format("{'extends': 'base.json', %s}", members).text);
    write_json("expected.json", expected);
    run_checked("fogsim inspect child.json --resolved >child.out && fogsim inspect expected.json --resolved "
                ">expected.out && test \"$(tr -d , <child.out | sort)\" = \"$(tr -d , <expected.out | sort)\"");
}

TEST(objects_merge_other_values_replace_and_null_removes) {
    static const char *const cases[][3] = {
        {"{'seed': 4, 'fog': {'radius': 3, 'minimap': true}}", "'fog': {'radius': 5}",
         "{'seed': 4, 'fog': {'radius': 5, 'minimap': true}}"},
        {"{'objects': [{'shape': 'box'}, {'shape': 'pot'}]}", "'objects': [{'shape': 'cone'}]",
         "{'objects': [{'shape': 'cone'}]}"},
        {"{'weather': {}, 'fog': {'radius': 3}}", "'weather': null, 'fog': {'radius': null}, 'hero': null",
         "{'fog': {}}"},
        {"{'hud': false, 'golden': {'at': [1]}}", "'hud': {'title': 'a', 'font': null}, 'golden': 'state'",
         "{'hud': {'title': 'a'}, 'golden': 'state'}"},
        {"{'shatter': {'lifetime': 2}}", "'shatter': {'lifetime': null}", "{'shatter': {'lifetime': null}}"},
        {"{'weather': {'presets': {'a': {'sun': 1}, 'b': {}}}}",
         "'weather': {'presets': {'a': {'like': 'fog'}, 'b': null}}",
         "{'weather': {'presets': {'a': {'sun': 1, 'like': 'fog'}}}}"},
        {"{'fog': {'radius': 3}}", "'fog': {'mode': 'rooms'}", "{'fog': {'mode': 'rooms'}}"},
        {"{'description': 'a', '$schema': 'b', 'abstract': true, 'variants': {'seed': [2, 3]}}", "'seed': 7",
         "{'seed': 7}"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) assert_merge_equals(cases[i][0], cases[i][1], cases[i][2]);
}

/* Distributes the leaves of `object` at random between `base` and `child`. A leaf in `child` may override a decoy. */
static void split_object(rng_state *rng, const cJSON *object, cJSON *base, cJSON *child) {
    for (const cJSON *member = object->child; member; member = member->next) {
        if (cJSON_IsObject(member) && rng_next_below(rng, 4) > 0) {
            split_object(rng, member, cJSON_AddObjectToObject(base, member->string),
                         cJSON_AddObjectToObject(child, member->string));
            continue;
        }
        const bool is_in_child = rng_next_below(rng, 2);
        cJSON_AddItemToObject(is_in_child ? child : base, member->string, cJSON_Duplicate(member, true));
        if (is_in_child && rng_next_below(rng, 2)) cJSON_AddStringToObject(base, member->string, "decoy");
    }
}

TEST(every_split_of_a_scenario_into_two_files_has_its_fingerprint) {
    loaded_scenario *expected = scenario_load(&(scenario_source){.path = "scenarios/room.json"}, &(error_info){});
    json_document document;
    assert_true(json_load(&document, "scenarios/room.json", &(error_info){}));
    for (uint64_t seed = 0; seed < 100; seed++) {
        cJSON *base = cJSON_CreateObject(), *child = cJSON_Parse("{\"extends\": \"base.json\"}");
        split_object(&(rng_state){.seed = seed}, document.root, base, child);
        char *base_text = cJSON_Print(base), *child_text = cJSON_Print(child);
        write_json("base.json", base_text);
        loaded_scenario *actual =
            scenario_load(&(scenario_source){.path = "child.json", .text = child_text}, &(error_info){});
        assert_non_null(actual);
        assert_int_equal(actual->fingerprint, expected->fingerprint);
        scenario_free(actual);
        cJSON_free(base_text);
        cJSON_free(child_text);
        cJSON_Delete(base);
        cJSON_Delete(child);
    }
    json_free(&document);
    scenario_free(expected);
}

TEST(a_null_for_a_misspelt_key_or_name_is_an_error) {
    write_json("base.json", "{'weather': {'presets': {'storm': {}}}}");
    write_json("child.json", "{'extends': 'base.json', 'waether': null, 'weather': {'presets': {'strom': null}}}");
    const char *output =
        assert_output_contains("fogsim validate child.json", 2, "child.json:1:26: waether: unknown key");
    assert_contains(output, "child.json:1:67: weather.presets.strom: ");
}

TEST(each_path_is_relative_to_the_file_that_contains_it) {
    write_file("a/b/walk.csv", "t,x,z\n0,1,1\n1,2,1\n", 18);
    write_file("a/walk.csv", "t,x,z\n0,5,5\n1,6,5\n", 18);
    write_file("walk.csv", "t,x,z\n0,8,8\n1,9,8\n", 18);
    write_json("a/b/root.json", "{'hero': {'track': 'walk.csv'}}");
    write_json("a/base.json", "{'extends': 'b/root.json', 'observers': [{'track': 'walk.csv'}], 'fog': {}}");
    write_json("child.json", "{'extends': 'a/base.json'}");
    const char *output = run_checked("fogsim inspect child.json --resolved | grep -o \"$PWD.*csv\" | sed \"s|$PWD||\"");
    assert_string_equal(output, "/a/b/walk.csv\n/a/walk.csv\n");
    assert_string_equal(
        run_checked("fogsim inspect child.json --resolved --set hero.track=walk.csv | grep -c \"$PWD/walk\""), "1\n");
}

TEST(a_backslash_separates_directories_unless_a_file_name_contains_it) {
    write_json("a/base.json", "{'seed': 'separated'}");
    write_json("child.json", "{'extends': 'a\\\\base.json'}");
    assert_output_contains("fogsim validate child.json", 2, "a/base.json:1:2: seed");
    write_json("a\\base.json", "{}");
    run_checked("fogsim validate child.json");
}

TEST(each_error_names_the_file_that_contains_its_value) {
    write_json("a/root.json", "{\n'seed': 1.5,\n 'hero': {'speed': -1},}");
    write_json("a/base.json", "{'extends': 'root.json',\n  'fog': {'raduis': 3}}");
    write_json("child.json", "{'extends': 'a/base.json', 'hero': {'color': 5}}");
    const char *output = assert_output_contains("fogsim validate child.json --set dt=9", 2, "6 errors in 1 of 1 file");
    static const char *const locations[] = {"child.json:1:37: hero.color: ",
                                            "a/base.json:2:11: fog.raduis: ",
                                            "a/root.json:2:1: seed: ",
                                            "a/root.json:3:11: hero.speed: ",
                                            "a/root.json:3:23: ",
                                            "child.json: --set dt=9: "};
    for (int i = 0; i < COUNT_OF(locations); i++) assert_contains(output, locations[i]);
}

TEST(a_base_that_cannot_be_used_is_an_error) {
    static const char *const cases[][3] = {
        {"'missing.json'", "{}", "child.json:1:2: extends: missing.json: cannot read it"},
        {"['base.json']", "{}", "child.json:1:2: extends: expected the path of one scenario file"},
        {"'base.json'", "[]", "base.json:1:1: expected an object"},
        {"'base.json'", "", "base.json:1:1: "},
        {"'base.json', 'version': 1", "{'version': 2}", "base.json:1:2: version: this scenario is in format version 2"},
        {"'base.json'", "{'extends': 'link.json'}",
         "base.json:1:2: extends: these files form a cycle: child.json → base.json → link.json"},
    };
    run_checked("ln -s child.json link.json");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        write_json("child.json", string_buffer_format("{'extends': %s}", cases[i][0]).text);
        write_json("base.json", cases[i][1]);
        assert_output_contains("fogsim inspect child.json", 2, cases[i][2]);
        assert_output_contains("fogsim validate child.json", 2, cases[i][2]);
    }
    assert_output_contains("fogsim inspect scenarios/room.json --set extends=null", 2, "only a scenario file can set");
}

TEST(a_load_from_memory_reads_its_base_from_the_directory_of_its_path) {
    const scenario_source source = {.path = "scenarios/absent.json",
                                    .text = "{\"extends\": \"room.json\", \"seed\": 9}"};
    loaded_scenario *scenario = scenario_load(&source, &(error_info){});
    assert_non_null(scenario);
    assert_near(scenario->spec.fog.radius, 3, 0);
    assert_int_equal(scenario->spec.seed, 9);
    scenario_free(scenario);
}

TEST(a_chain_has_at_most_eight_bases) {
    write_json("0.json", "{}");
    for (int i = 1; i <= 9; i++)
        write_json(path_format("%d.json", i).text, string_buffer_format("{'extends': '%d.json'}", i - 1).text);
    run_checked("fogsim validate 8.json");
    assert_output_contains("fogsim validate 9.json", 2, "1.json:1:2: extends: the chain is over the limit of 8 bases");
}

TEST(a_base_is_an_input_of_a_run) {
    write_json("child.json", "{'extends': 'scenarios/room.json'}");
    run_checked("fogsim run child.json --frames 2 --shard 1/2 --out run && sed -i 's/\"radius\": 3/\"radius\": 4/' "
                "scenarios/room.json");
    assert_int_equal(run_shell_command("fogsim run child.json --frames 2 --shard 2/2 --out run").exit_status, 2);
    run_checked("cp scenarios/room.json expected && ln -s scenarios/room.json link.png");
    assert_output_contains("fogsim run child.json --at 0 --out link.png", 2, "this command reads that file");
    run_checked("cmp expected scenarios/room.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        room_test(objects_merge_other_values_replace_and_null_removes),
        room_test(every_split_of_a_scenario_into_two_files_has_its_fingerprint),
        room_test(a_null_for_a_misspelt_key_or_name_is_an_error),
        room_test(each_path_is_relative_to_the_file_that_contains_it),
        room_test(a_backslash_separates_directories_unless_a_file_name_contains_it),
        room_test(each_error_names_the_file_that_contains_its_value),
        room_test(a_base_that_cannot_be_used_is_an_error),
        room_test(a_load_from_memory_reads_its_base_from_the_directory_of_its_path),
        room_test(a_chain_has_at_most_eight_bases),
        room_test(a_base_is_an_input_of_a_run),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
