/* Suite-level behavior: invalid scenarios, stale results, empty runs, and the ownership of goldens. */
#include "core/base/string_buffer.h"
#include "tests/support/room_fixture.h"

#define OUTPUTS " --report report --junit junit.xml --json results.json"
#define NO_CHECKS "{'golden': false}"
#define STATE_SCENARIO "{'duration': 0.1, 'hero': {}, 'golden': 'state'}"
/* A version 1 manifest has no `scenario`, and its `digest` is ignored. */
#define DOWNGRADE(directory) "sed -i '2s/2/1/; /\"scenario\"/d' " directory "/manifest.json"

TEST(an_invalid_scenario_is_an_error_in_every_format_and_the_others_run) {
    run_checked("fogsim test" OUTPUTS);
    write_json("scenarios/a.json", "{'fgo': {}}");
    const command_result result = run_shell_command("fogsim test" OUTPUTS);
    assert_command_error(result, 2, "scenarios/a.json:1:2: ");
    assert_contains(result.stdout_text, "ERROR a (1 error)\n     scenario: scenarios/a.json:1:2: ");
    assert_contains(result.stdout_text, "ok   room (2 images, 1 digest)\n1 of 2 scenarios failed, 1 with an error\n");
    assert_output_contains("cat junit.xml", 0,
                           "<testsuites name=\"fogsim test\" tests=\"4\" failures=\"0\" errors=\"1\" ");
    assert_output_contains("cat junit.xml", 0, "<error type=\"invalid\" message=\"scenarios/a.json:1:2: ");
    assert_output_contains("cat report/index.html", 0, "<span class=\"tag invalid\">");
    assert_output_contains("cat results.json", 0, "\"fault\":\t\"invalid\"");
    assert_string_equal(run_checked("grep -h '^.\"passed\"' results.json report/report.json | uniq"),
                        "\t\"passed\":\tfalse,\n");
}

TEST(an_error_found_while_simulating_leaves_no_passing_check) {
    write_json("scenarios/a.json", ROOM_SCENARIO(", 'expect': [{'at': 2, 'value': 'fog.radios', 'min': 1}]"));
    const char *output = assert_output_contains("fogsim test", 2, "ERROR a (1 error)");
    assert_contains(output, "ok   room");
}

TEST(approve_handles_the_valid_scenarios_and_leaves_an_invalid_ones_goldens) {
    run_checked("cp -R golden/room expected");
    write_json("scenarios/room.json", "{'fgo': {}}");
    write_json("scenarios/valid.json", STATE_SCENARIO);
    assert_output_contains("fogsim approve --prune", 2, "Rejected room: scenarios/room.json:1:2");
    run_checked("diff -r expected golden/room && fogsim test scenarios/valid.json");
}

TEST(a_foreign_manifest_stops_its_scenario_before_any_image_is_written) {
    write_json("golden/room/manifest.json", "{'name': 'a web app'}");
    write_json("scenarios/valid.json", STATE_SCENARIO);
    assert_output_contains("fogsim approve", 2, "a text file that fogsim did not write");
    assert_string_equal(run_checked("ls golden/room && grep -c 'web app' golden/room/*"), "manifest.json\n1\n");
    run_checked("fogsim test scenarios/valid.json");
}

TEST(a_run_that_stops_early_leaves_no_passing_result) {
    const char *const commands[] = {"fogsim test missing.json", WITHOUT_GL "fogsim test", "fogsim test --jobs 0"};
    for (int i = 0; i < COUNT_OF(commands); i++) {
        run_checked("fogsim test" OUTPUTS);
        assert_true(run_shell_command("%s" OUTPUTS, commands[i]).exit_status >= 2);
        run_checked("test ! -e junit.xml && test ! -e results.json && test ! -e report/index.html");
        assert_output_contains("cat report/report.json", 0, "\"passed\":\tfalse");
    }
}

TEST(an_output_never_replaces_the_input_of_a_later_or_invalid_scenario) {
    write_png("texture.png", &(image_buffer){1, 1, 3, (uint8_t[4]){}});
    run_checked("cp texture.png expected.png");
    write_json("scenarios/z.json", "{'golden': false, 'objects': [{'shape': 'box', 'texture': '../texture.png'}]}");
    assert_output_contains("fogsim test --junit texture.png", 2, "this is a binary file");
    assert_output_contains("fogsim test --junit texture.png --set fgo=1", 2, "this is a binary file");
    run_checked("cmp texture.png expected.png");
}

TEST(an_output_never_replaces_a_file_that_only_a_worker_has_read) {
    write_json("scenarios/z.json",
               "{'golden': false, 'objects': [{'shape': 'box', 'texture': '../" FIRST_GOLDEN "'}]}");
    run_checked("cp " FIRST_GOLDEN " expected.png");
    assert_output_contains("fogsim approve --jobs 2 --set size=[8,8]", 2, "this command reads that file");
    run_checked("cmp expected.png " FIRST_GOLDEN);
}

/* With 4 scenarios, --jobs 2 gives each worker several, and with --jobs 8 each has its own render workers. */
TEST(results_and_the_first_error_do_not_depend_on_the_job_count) {
    write_json("scenarios/a.json", ROOM_SCENARIO(", 'expect': [{'at': 2, 'value': 'fog.radios', 'min': 1}]"));
    write_json("scenarios/b.json", "{'fgo': {}}");
    write_json("scenarios/c.json", STATE_SCENARIO);
    run_checked("for jobs in 1 2 8; do fogsim test --jobs $jobs --set fog.radius=2" OUTPUTS " >log 2>&1; "
                "sed -i 's/ time=\"[0-9.]*\"//' junit.xml; "
                "mkdir $jobs && mv log report junit.xml results.json $jobs; done; diff -r 1 2 && diff -r 1 8");
    assert_contains(run_checked("cat 1/log"), "the simulation changed");
    assert_contains(run_checked("grep ^scenarios/ 1/log"), "scenarios/a.json");
}

TEST(checking_nothing_is_an_error_but_an_empty_shard_is_not) {
    write_json("scenarios/room.json", NO_CHECKS);
    assert_output_contains("fogsim test --junit junit.xml", 2, "nothing was checked");
    assert_output_contains("cat junit.xml", 0, "<error type=\"invalid\"");
    assert_output_contains("fogsim test --shard 1/2", 2, "nothing was checked");
    assert_output_contains("fogsim test --shard 2/2", 0, "0 scenarios passed");
    write_json("scenarios/valid.json", STATE_SCENARIO);
    assert_output_contains("fogsim approve && fogsim test", 0, "skip room (nothing to check)");
    assert_output_contains("fogsim test --shard 1/2", 0, "0 scenarios passed; 1 had nothing to check");
}

TEST(workers_draw_a_scenario_that_came_from_a_pipe) {
    run_checked("cat scenarios/room.json | fogsim approve scenarios/room.json /dev/stdin --jobs 2");
    run_checked("cmp golden/stdin/frame_000030.png " FIRST_GOLDEN);
}

TEST(prune_and_its_hint_leave_another_suites_goldens) {
    write_json("levels/cave.json", STATE_SCENARIO);
    write_json("other/pit.json", STATE_SCENARIO);
    run_checked("fogsim approve levels && fogsim approve other && cp -R golden expected");
    assert_null(strstr(run_checked("fogsim test other && fogsim test"), "prune"));
    run_checked("fogsim approve --prune other && fogsim approve --prune && diff -r expected golden");
    write_json("levels/new.json", STATE_SCENARIO);
    run_checked("rm levels/cave.json && fogsim approve --prune other && test -e golden/cave");
    assert_output_contains("fogsim test levels", 1, "To accept: fogsim approve levels --prune");
    assert_string_equal(run_checked("fogsim approve --prune levels >log && ls golden"), "new\npit\nroom\n");
}

TEST(a_scenario_of_the_same_name_neither_replaces_nor_prunes_them) {
    write_json("other/room.json", ROOM_SCENARIO(", 'seed': 2"));
    for (int version = 2; version >= 1; version--) {
        if (version == 1) run_checked(DOWNGRADE("golden/room"));
        run_checked("rm -rf expected && cp -R golden expected");
        assert_null(
            strstr(assert_output_contains("fogsim test other --set golden.at=[1]", 1, "belong to "), "To accept"));
        assert_output_contains("fogsim approve other --prune --set golden.at=[1]", 1,
                               "Rejected room: the goldens in golden/room");
        run_checked("fogsim approve other --prune --set golden=false && diff -r expected golden");
    }
}

TEST(a_version_1_directory_without_a_scenario_is_reported_and_never_pruned) {
    write_json("other/pit.json", STATE_SCENARIO);
    run_checked("mv scenarios levels && " DOWNGRADE("golden/room") " && fogsim approve other && cp -R golden expected");
    const char *output =
        assert_output_contains("fogsim test other --report report", 1, "does not show that it belongs");
    assert_null(strstr(output, "--prune"));
    assert_output_contains("fogsim approve other --prune", 1, "Kept the orphaned " FIRST_GOLDEN);
    run_checked("diff -r expected golden && ! grep -e --prune report/index.html");
    /* A matching state shows which scenario it belongs to. */
    run_checked("fogsim approve levels --prune --set golden.at=[1] && test ! -e " FIRST_GOLDEN " && fogsim test other");
}

TEST(a_moved_suite_passes_and_approve_records_its_new_path) {
    run_checked("mv scenarios levels && fogsim test levels");
    assert_output_contains("fogsim approve levels", 0, "updated 1 manifest");
    assert_output_contains("cat golden/room/manifest.json", 0, "\"../../levels/room.json\"");
}

TEST(many_goldens_are_pruned_in_one_pass) {
    string_buffer times = {};
    for (int frame = 1; frame <= 99; frame++) string_buffer_append(&times, ",", "%g", frame * 0.02);
    run_checked("fogsim approve --set size=[8,8] --set golden.at=[%s]", times.text);
    assert_output_contains("fogsim approve --prune --set size=[8,8]", 0, "removed 97 files");
    assert_string_equal(run_checked("fogsim test --set size=[8,8] >log && grep -c '\"file\"' golden/room/*.json"),
                        "2\n");
}

TEST(scenario_discovery_skips_fogsim_outputs) {
    write_json("scenarios/room.json", "{'golden': 'state', 'description': 'fogsim', 'size': [8, 8]}");
    run_checked("fogsim approve && fogsim test --report scenarios/r --json scenarios/a.json && " RUN_ROOM
                "--frames 1 --out scenarios/d");
    assert_output_contains("fogsim test", 0, "1 scenario passed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        approved_room_test(an_invalid_scenario_is_an_error_in_every_format_and_the_others_run),
        approved_room_test(an_error_found_while_simulating_leaves_no_passing_check),
        approved_room_test(approve_handles_the_valid_scenarios_and_leaves_an_invalid_ones_goldens),
        room_test(a_foreign_manifest_stops_its_scenario_before_any_image_is_written),
        approved_room_test(a_run_that_stops_early_leaves_no_passing_result),
        approved_room_test(an_output_never_replaces_the_input_of_a_later_or_invalid_scenario),
        approved_room_test(an_output_never_replaces_a_file_that_only_a_worker_has_read),
        approved_room_test(results_and_the_first_error_do_not_depend_on_the_job_count),
        room_test(checking_nothing_is_an_error_but_an_empty_shard_is_not),
        room_test(workers_draw_a_scenario_that_came_from_a_pipe),
        approved_room_test(prune_and_its_hint_leave_another_suites_goldens),
        approved_room_test(a_scenario_of_the_same_name_neither_replaces_nor_prunes_them),
        approved_room_test(a_version_1_directory_without_a_scenario_is_reported_and_never_pruned),
        approved_room_test(a_moved_suite_passes_and_approve_records_its_new_path),
        room_test(many_goldens_are_pruned_in_one_pass),
        room_test(scenario_discovery_skips_fogsim_outputs),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
