/* Tests that no output of any command overwrites an input or a foreign file. */
#include "tests/support/room_fixture.h"

#define BENCH "fogsim bench scenarios/room.json --no-render --frames 2 --repeat 1 "
#define DIFF "fogsim diff " FIRST_GOLDEN " " SECOND_GOLDEN " "
#define LIST_FILES "find . ! -type d -printf '%%p %%i %%s %%T@\\n' -o -print | sort"
#define IS_INPUT "this command reads that file"
#define IS_FOREIGN "this is a text file that fogsim did not write"

/* Asserts that `script` exits with 2, prints `message` and no result, and changes nothing in the sandbox. */
static void assert_rejected(const char *script, const char *message) {
    char *files_before = strdup(run_checked(LIST_FILES));
    const command_result result = run_shell_command("%s", script);
    if (result.exit_status != 2)
        fail_msg("exit %d, expected 2, from: %s\n%s", result.exit_status, script, result.stderr_text);
    assert_contains(result.stderr_text, message);
    assert_string_equal(result.stdout_text, "");
    assert_string_equal(run_checked(LIST_FILES), files_before);
    free(files_before);
}

typedef struct {
    const char *command;
    const char *flag_name, *path;
} output_case;

/* Each command writes `path`. */
static const output_case output_cases[] = {
    {RUN_SMALL_ROOM "--at 1 --out o/a.png", "out", "o/a.png"},
    {RUN_SMALL_ROOM "--at 1 --layers color,fog --out o/a.png", "out", "o/a.fog.png"},
    {RUN_SMALL_ROOM "--frames 2 --out o", "out", "o/run.json"},
    {RUN_SMALL_ROOM "--frames 2 --out o", "out", "o/trace.jsonl"},
    {RUN_SMALL_ROOM "--frames 2 --out o", "out", "o/frame_000002.png"},
    {RUN_SMALL_ROOM "--frames 2 --sheet o/a.png", "sheet", "o/a.png"},
    {RUN_SMALL_ROOM "--frames 2 --video o/a.gif", "video", "o/a.gif"},
    {"fogsim test --junit o/a", "junit", "o/a"},
    {"fogsim test --json o/a", "json", "o/a"},
    {"fogsim test --report o", "report", "o/index.html"},
    {"fogsim test --report o", "report", "o/report.json"},
    {DIFF "--junit o/a", "junit", "o/a"},
    {DIFF "--json o/a", "json", "o/a"},
    {DIFF "--report o", "report", "o/index.html"},
    {DIFF "--out o/a.png", "out", "o/a.png"},
    {"fogsim diff golden/room other --out o", "out", "o/frame_000030.png"},
    {BENCH "--json o/a", "json", "o/a"},
    {BENCH "--profile o/a", "profile", "o/a"},
    {"fogsim export box.json --object a --out o/a.glb", "out", "o/a.glb"},
};

static void write_case_inputs(void) {
    write_json("box.json", "{'objects': [{'id': 'a', 'shape': 'box', 'breakable': true}]}");
    run_checked("mkdir other && cp " SECOND_GOLDEN " other/frame_000030.png");
}

TEST(no_output_replaces_foreign_text) {
    write_case_inputs();
    for (int i = 0; i < COUNT_OF(output_cases); i++) {
        const output_case *output = &output_cases[i];
        run_checked("rm -rf o && mkdir o && echo notes >%s", output->path);
        assert_rejected(output->command, path_format("--%s %s: " IS_FOREIGN, output->flag_name, output->path).text);
    }
}

TEST(every_output_replaces_its_own_earlier_file) {
    write_case_inputs();
    for (int i = 0; i < COUNT_OF(output_cases); i++) {
        const output_case *output = &output_cases[i];
        const int expected_status = run_shell_command("rm -rf o; %s", output->command).exit_status;
        assert_in_range(expected_status, 0, 1);
        run_checked("ln -f %s earlier", output->path);
        assert_int_equal(run_shell_command("%s", output->command).exit_status, expected_status);
        run_checked("test -s %s && test ! %s -ef earlier", output->path, output->path);
    }
}

TEST(a_glob_after_an_output_flag_leaves_the_first_scenario_intact) {
    run_checked("cp scenarios/room.json scenarios/second.json");
    const char *const commands[] = {"test --junit", "test --json", "bench --json", "bench --profile"};
    for (int i = 0; i < COUNT_OF(commands); i++)
        assert_rejected(path_format("fogsim %s scenarios/*.json", commands[i]).text,
                        "scenarios/room.json: " IS_FOREIGN);
}

TEST(every_file_that_a_scenario_depends_on_is_an_input) {
    run_checked("cp -R \"$PROJECT\"/tests/fixtures/keep* . && cp " FOGSIM_FONT " font.ttf");
    write_json("font.json", "{'hud': {'font': 'font.ttf'}}");
    write_json("track.json", "{'hero': {'track': 'scenarios/vault-run.csv'}}");
    write_json("tiled.json", "{'map': {'file': 'a.tmj', 'walls': 'Walls', 'markers': 'Markers'}}");
    write_json("a.tmj", "{'type': 'map', 'orientation': 'orthogonal', 'width': 2, 'height': 1, 'tilewidth': 16,"
                        " 'tileheight': 16, 'tilesets': [{'firstgid': 1, 'source': 'tiles.tsj'}], 'layers': ["
                        "{'type': 'tilelayer', 'name': 'Walls', 'width': 2, 'height': 1, 'data': [0, 1]},"
                        "{'type': 'objectgroup', 'name': 'Markers', 'objects': [{'id': 1, 'name': 'a', 'gid': 1,"
                        " 'x': 0, 'y': 16, 'width': 16, 'height': 16}]}]}");
    write_json("tiles.tsj", "{'tilewidth': 16, 'tilecount': 1}");
    write_json("ldtk.json", "{'map': {'file': 'keep.ldtk', 'level': 'Tower'}}");
    write_json("gltf.json", "{'objects': [{'model': 'a.gltf'}]}");
    write_json("a.gltf", "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],"
                         " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
                         " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
                         " 'bufferViews': [{'buffer': 0, 'byteLength': 36}],"
                         " 'buffers': [{'uri': 'a.bin', 'byteLength': 36}]}");
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    write_file("a.bin", positions, sizeof positions);
    const char *const cases[][2] = {{"scenarios/props.json", "scenarios/props.json"},
                                    {"scenarios/props.json", "scenarios/assets/mosaic.png"},
                                    {"scenarios/props.json", "scenarios/assets/urn.obj"},
                                    {"scenarios/props.json", "scenarios/assets/props.mtl"},
                                    {"scenarios/props.json", "scenarios/assets/glaze.png"},
                                    {"scenarios/vault.json", "scenarios/vault.tmj"},
                                    {"scenarios/vault.json", "scenarios/vault-tiles.png"},
                                    {"scenarios/vault.tmj", "scenarios/vault.tmj"},
                                    {"track.json", "scenarios/vault-run.csv"},
                                    {"font.json", "font.ttf"},
                                    {"tiled.json", "tiles.tsj"},
                                    {"ldtk.json", "keep/Tower.ldtkl"},
                                    {"gltf.json", "a.bin"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        run_checked("ln -f %s link.png", cases[i][1]);
        assert_rejected(path_format("fogsim run %s --at 0 --out link.png", cases[i][0]).text, IS_INPUT);
    }
}

TEST(input_is_identified_through_any_path_alias) {
    run_checked("cp " FIRST_GOLDEN " floor.png && ln floor.png hard.png && ln -s floor.png soft.png && ln -s . here");
    const char *const paths[] = {"floor.png",      "hard.png",       "soft.png",
                                 "here/floor.png", "$PWD/floor.png", "new/../floor.png"};
    const char *const commands[] = {RUN_SMALL_ROOM "--at 1 --out", RUN_SMALL_ROOM "--frames 2 --sheet", BENCH "--json"};
    for (int i = 0; i < COUNT_OF(paths); i++)
        for (int j = 0; j < COUNT_OF(commands); j++)
            assert_rejected(path_format("%s %s --set textures.flagstone=../floor.png", commands[j], paths[i]).text,
                            IS_INPUT);
    assert_rejected(RUN_SMALL_ROOM "--at 1 --versus textures.flagstone=../soft.png --size 64x64 --out floor.png",
                    IS_INPUT);
    assert_rejected("fogsim test --set textures.flagstone=../floor.png --junit hard.png --json a.json",
                    "a binary file");
}

TEST(an_earlier_output_that_is_read_is_an_input) {
    run_checked(BENCH "--json base.json && " RUN_SMALL_ROOM "--frames 2 --out d && ln d/trace.jsonl trace.gif");
    assert_rejected(BENCH "--baseline base.json --json ./base.json", IS_INPUT);
    assert_rejected(RUN_SMALL_ROOM "--replay d/trace.jsonl --video trace.gif", IS_INPUT);
    run_checked("ln " FIRST_GOLDEN " golden.png && mv golden/room store && ln -s ../store golden/room");
    assert_rejected("fogsim test --junit golden.png", IS_INPUT);
    assert_rejected("fogsim test --json store/manifest.json", IS_INPUT);
    assert_rejected(DIFF "--out golden.png", IS_INPUT);
    assert_rejected("fogsim diff golden/room store --out store/new", "this command reads the directory");
}

TEST(two_outputs_may_not_name_one_file) {
    const char *const commands[] = {"fogsim test --json a --junit ./a",
                                    "fogsim test --report r --json r/report.json",
                                    "fogsim test --report r --junit r/index.html",
                                    "fogsim test --report r --junit r",
                                    "fogsim test --json a --junit a/b",
                                    DIFF "--out a.png --json new/../a.png",
                                    BENCH "--json a --profile a",
                                    RUN_SMALL_ROOM "--out d --sheet d/frame_000002.png",
                                    RUN_SMALL_ROOM "--out a.gif --video a.gif"};
    for (int i = 0; i < COUNT_OF(commands); i++) assert_rejected(commands[i], "give each output its own path");
    run_checked("touch a && ln a b");
    assert_rejected(BENCH "--json a --profile b", "--profile b: --json also writes a");
}

TEST(a_path_that_cannot_be_a_file_is_rejected_before_any_work) {
    assert_rejected(BENCH "--json new/", "expected a file name");
    assert_rejected(BENCH "--json scenarios/room.json/a", "a parent of this path is not a directory");
    assert_rejected("fogsim test --junit scenarios", "not a regular file");
}

TEST(foreign_file_with_the_temporary_prefix_is_not_removed) {
    run_checked("mkdir d && echo notes >d/.fogsim-notes && " RUN_SMALL_ROOM "--frames 1 --out d");
    assert_string_equal(run_checked("cat d/.fogsim-notes"), "notes\n");
}

TEST(a_report_does_not_remove_an_earlier_image_that_is_an_input) {
    assert_output_contains("fogsim test --report r --set fog.radius=2", 1, "failed");
    assert_rejected("fogsim diff r/actual/room/frame_000030.png " FIRST_GOLDEN " --report r", IS_INPUT);
    assert_output_contains("fogsim test --report r --set textures.flagstone=../r/actual/room/frame_000030.png", 2,
                           IS_INPUT);
    run_checked("test -s r/actual/room/frame_000030.png && fogsim test --report r");
    assert_string_equal(run_checked("find r -name '*.png'"), "");
}

TEST(approve_does_not_write_into_the_report_that_it_reads) {
    assert_output_contains("fogsim test --report r --set fog.radius=2", 1, "failed");
    assert_output_contains("cp -R r before && fogsim approve --from r --set fog.radius=2 --golden r/actual", 2,
                           "this command reads the directory r/actual");
    run_checked("diff -r before r");
}

TEST(approve_replaces_a_damaged_manifest_but_not_a_foreign_one) {
    run_checked("cp -R golden expected && sed -i '2i <<<<<<< HEAD' golden/room/manifest.json");
    run_checked("fogsim approve && diff -r expected golden");
    write_json("golden/room/manifest.json", "{'name': 'icons', 'version': 1}");
    assert_output_contains("cp -R golden before && fogsim approve --set fog.radius=2", 2,
                           "golden/room/manifest.json: " IS_FOREIGN);
    run_checked("diff -r before golden");
}

TEST(a_report_does_not_replace_an_invalid_scenario_or_a_file_that_it_read) {
    write_json("scenarios/invalid.json", "{'textures': {'flagstone': '../floor.png'}, 'hud': {'font': 'missing.ttf'}}");
    run_checked("cp " FIRST_GOLDEN " floor.png && cp scenarios/invalid.json before.json");
    assert_rejected("fogsim test --junit scenarios/invalid.json", IS_INPUT);
    assert_output_contains("fogsim test --junit floor.png", 2, "--junit floor.png: ");
    run_checked("cmp floor.png " FIRST_GOLDEN " && cmp scenarios/invalid.json before.json");
}

TEST(only_approve_replaces_a_golden_and_no_report_replaces_an_image) {
    run_checked("cp golden/storm/frame_000123.png image.png");
    assert_rejected("fogsim diff --out golden/ruins/*.png", "only `approve` replaces");
    assert_rejected("fogsim run scenarios/vault.json --at 0 --out golden/storm/frame_000123.png", "this is a golden");
    assert_rejected("fogsim bench scenarios/vault.json --json golden/vault/manifest.json", "this is a golden");
    assert_rejected("fogsim test scenarios/vault.json --junit image.png", "this is a binary file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        approved_room_test(no_output_replaces_foreign_text),
        sandboxed_test(only_approve_replaces_a_golden_and_no_report_replaces_an_image),
        approved_room_test(every_output_replaces_its_own_earlier_file),
        room_test(a_glob_after_an_output_flag_leaves_the_first_scenario_intact),
        sandboxed_test(every_file_that_a_scenario_depends_on_is_an_input),
        approved_room_test(input_is_identified_through_any_path_alias),
        approved_room_test(an_earlier_output_that_is_read_is_an_input),
        approved_room_test(two_outputs_may_not_name_one_file),
        room_test(a_path_that_cannot_be_a_file_is_rejected_before_any_work),
        room_test(foreign_file_with_the_temporary_prefix_is_not_removed),
        approved_room_test(a_report_does_not_remove_an_earlier_image_that_is_an_input),
        approved_room_test(approve_does_not_write_into_the_report_that_it_reads),
        approved_room_test(approve_replaces_a_damaged_manifest_but_not_a_foreign_one),
        approved_room_test(a_report_does_not_replace_an_invalid_scenario_or_a_file_that_it_read),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
