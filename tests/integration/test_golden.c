/* `fogsim test` and `fogsim approve`, on the goldens of one scenario. */
#include "tests/support/room_fixture.h"

#define LIST_GOLDENS "find golden -type f -exec ls -i {} + -exec cksum {} + | sort"
#define RECOLOR_HERO " --set hero.color=#ff0000"

static void record_goldens(void) {
    run_checked(LIST_GOLDENS " >before");
}

static void assert_goldens_unchanged(void) {
    run_checked(LIST_GOLDENS " | diff before -");
}

TEST(a_failure_says_whether_the_simulation_or_only_the_drawing_changed) {
    const char *output = assert_output_contains("fogsim test --set fog.radius=2", 1, "FAIL room");
    assert_contains(output, "frame 30 (0.5 s): the simulation changed: fog: radius 3 → 2, visible_cells ");
    assert_contains(output, "To accept: fogsim approve scenarios/room.json --set fog.radius=2\n");
    assert_output_contains("fogsim test --set hero.torch.intensity=8", 1, "only the drawing changed: visible area ");
    assert_output_contains("fogsim test --set fog.enabled=false", 1, "fog: on → off");
}

TEST(a_changed_hash_fails_with_equal_values_and_pixels) {
    assert_output_contains("fogsim test --set fog.fade_rate=9.0001", 1, "the simulation changed: fog: hash ");
}

TEST(a_value_that_the_manifest_lacks_is_no_change) {
    run_checked("sed -i '/visible_cells/d' golden/room/manifest.json && fogsim test");
}

TEST(a_scenarios_own_limits_apply) {
    assert_output_contains("fogsim test" RECOLOR_HERO, 1, "only the drawing");
    const char *output =
        assert_output_contains("fogsim test" RECOLOR_HERO " --set golden.threshold=255 --set golden.max_mean_shift=255",
                               1, "FAIL room (2 images, 1 digest)\n     every frame: only the drawing changed");
    assert_null(strstr(output, "frame 30"));
}

TEST(each_invalid_golden_has_its_own_message_and_only_approve_fixes_it) {
    static const char *const cases[][2] = {
        {"rm " FIRST_GOLDEN, FIRST_GOLDEN " is missing"},
        {"truncate -s 200 " FIRST_GOLDEN, FIRST_GOLDEN " is truncated: it ends after 200 bytes"},
        {"truncate -s -1 " FIRST_GOLDEN, " is truncated"},
        {"truncate -s 0 " FIRST_GOLDEN, " is truncated"},
        {"printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:0\\nsize 9\\n' >" FIRST_GOLDEN,
         FIRST_GOLDEN " is a Git LFS pointer"},
        {"head -c 64 /dev/zero >" FIRST_GOLDEN, FIRST_GOLDEN " is not a valid PNG"},
        {"fogsim run scenarios/room.json --at 0.5 --size 96x160 --out tall.png && mv tall.png " FIRST_GOLDEN,
         "wrong size: " FIRST_GOLDEN " is 96x160, and the new image is 160x96"},
        {"cp " FIRST_GOLDEN " golden/room/frame_000031.png", "frame_000031.png is orphaned: the scenario does not use"},
        {"cp -R golden/room golden/gone",
         "golden/gone/frame_000030.png is orphaned: no scenario or variant has that name"},
        {"rm golden/room/manifest.json", "golden/room/manifest.json is missing"},
        {"echo '<<<<<<<' >>golden/room/manifest.json", "the manifest is damaged: golden/room/manifest.json:"},
        {"truncate -s 99 golden/room/manifest.json", "the manifest is damaged"},
        {"sed -i 's/\"frame\":.*,/\"frame\": 30,/' golden/room/manifest.json", "manifest.json lists a frame twice"},
    };
    run_checked("cp -R golden expected");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        run_checked("%s", cases[i][0]);
        record_goldens();
        assert_output_contains("fogsim test --report report", 1, cases[i][1]);
        assert_goldens_unchanged();
        run_checked("fogsim approve --prune && diff -r expected golden");
    }
}

TEST(a_run_that_finds_no_scenario_fails) {
    record_goldens();
    assert_output_contains("rm scenarios/room.json && fogsim test", 2, "scenarios: found no scenario");
    assert_output_contains("fogsim approve --prune", 2, "scenarios: found no scenario");
    assert_output_contains("fogsim test elsewhere", 2, "elsewhere: found no scenario");
    assert_goldens_unchanged();
}

TEST(test_writes_nothing_among_the_goldens_or_over_a_scenario) {
    assert_output_contains("fogsim test --golden new", 1, "is missing");
    assert_output_contains("fogsim test --report ./scenarios/../golden/new/report", 2, "reads the directory golden");
    assert_output_contains("ln -s golden link && fogsim test --json link/room/manifest.json", 2,
                           "reads the directory golden");
    assert_output_contains("fogsim test --junit scenarios/room.json", 2, "--junit scenarios/room.json: this ");
    run_checked("test ! -e new && test ! -e golden/new && fogsim test");
}

TEST(invalid_input_stops_approve_before_it_writes) {
    record_goldens();
    assert_output_contains("fogsim approve --set fgo=1" RECOLOR_HERO, 2, "Rejected room: ");
    assert_goldens_unchanged();
    run_checked("sed -i '2s/2/3/' golden/room/manifest.json");
    record_goldens();
    assert_output_contains("fogsim approve" RECOLOR_HERO, 2, "a newer fogsim wrote this manifest");
    assert_goldens_unchanged();
}

TEST(approve_writes_only_what_fails) {
    record_goldens();
    assert_output_contains("fogsim approve", 0, "Nothing to approve");
    assert_goldens_unchanged();
    assert_output_contains("fogsim approve --set hero.torch.intensity=9.01", 0, "Approved 1 digest\n");
    run_checked(LIST_GOLDENS " | grep png >after && grep png before | diff - after");
    run_checked("ln " FIRST_GOLDEN " kept.png && rm " SECOND_GOLDEN " && fogsim approve");
    run_checked("test kept.png -ef " FIRST_GOLDEN " && fogsim test");
}

TEST(goldens_are_the_frames_that_run_draws_whatever_the_jobs) {
    run_checked("fogsim run scenarios/room.json --at 1 --out run.png && cmp run.png " SECOND_GOLDEN);
    run_checked("fogsim approve --jobs 1 --golden one && fogsim approve --jobs 2 --golden two && diff -r one two");
}

TEST(the_default_times_are_a_quarter_half_and_all_of_the_duration) {
    write_json("plain.json", "{'duration': 2, 'size': [32, 32]}");
    assert_string_equal(run_checked("fogsim approve plain.json >log && ls golden/plain"),
                        "frame_000030.png\nframe_000060.png\nframe_000120.png\nmanifest.json\n");
}

TEST(a_scenario_name_includes_its_subdirectory_for_any_operand) {
    write_json("scenarios/caves/room.json", ROOM_SCENARIO(", 'seed': 2"));
    write_json("scenarios/scenario.schema.json", "{'type': 'object'}");
    run_checked("fogsim approve scenarios/caves/room.json && test -e golden/caves/room/frame_000030.png");
    assert_output_contains("fogsim test", 0, "2 scenarios passed");
    assert_output_contains("fogsim test ./scenarios//caves/ \"$PWD/scenarios/caves/room.json\"", 0,
                           "1 scenario passed");
    assert_output_contains("cp scenarios/room.json . && fogsim test room.json scenarios", 2, "would share the goldens");
}

TEST(drawing_only_rejects_a_changed_or_unrecorded_simulation) {
    record_goldens();
    assert_output_contains("fogsim approve --drawing-only --set fog.radius=2", 1,
                           "Rejected room: --drawing-only, and the simulation");
    assert_output_contains("fogsim approve --drawing-only --prune --set golden.at=[2]", 1,
                           "no manifest has the state at frame 120");
    assert_goldens_unchanged();
    run_checked("fogsim approve --drawing-only" RECOLOR_HERO " && fogsim test" RECOLOR_HERO);
}

TEST(approve_cannot_clear_a_failed_expectation) {
    record_goldens();
    write_json("scenarios/room.json", ROOM_SCENARIO(", 'expect': [{'at': 1, 'value': 'fog.radius', 'equals': 3}]"));
    assert_output_contains("fogsim approve --set fog.radius=2", 1, "cannot clear a failed expectation");
    assert_null(strstr(assert_output_contains("fogsim test --set fog.radius=2", 1, "it is 2 at 1 s"), "To accept"));
    assert_goldens_unchanged();
}

TEST(prune_removes_only_what_fogsim_wrote) {
    run_checked("cp -R golden/room golden/gone && echo mine | tee golden/gone/notes.txt golden/room/frame_000007.png");
    assert_output_contains("fogsim approve --set golden.at=[1,2]", 0,
                           "Kept the orphaned " FIRST_GOLDEN ": --prune removes it");
    assert_output_contains("fogsim approve --set golden.at=[1,2] --prune", 1, "frame_000007.png: no manifest says");
    assert_string_equal(run_checked("find golden -type f | sort"),
                        "golden/gone/notes.txt\ngolden/room/frame_000007.png\n" SECOND_GOLDEN
                        "\ngolden/room/frame_000120.png\ngolden/room/manifest.json\n");
    run_checked("! grep frame_000030 golden/room/manifest.json");
}

TEST(prune_leaves_the_goldens_of_scenarios_that_it_was_not_given) {
    write_json("scenarios/caves/one.json", ROOM_SCENARIO(""));
    write_json("levels/two.json", ROOM_SCENARIO(""));
    run_checked("fogsim approve --prune scenarios/caves && fogsim approve --prune scenarios/room.json");
    run_checked("fogsim approve --prune levels && fogsim test scenarios/room.json scenarios/caves levels/two.json");
}

TEST(without_goldens_a_scenario_needs_no_gl) {
    assert_output_contains(WITHOUT_GL "fogsim test", 3, "found neither OSMesa nor Mesa's EGL");
    assert_output_contains(WITHOUT_GL "fogsim test --set golden=false", 1, "manifest.json is orphaned");
    run_checked(WITHOUT_GL "fogsim approve --set golden=false --prune && rmdir golden");
    run_checked(WITHOUT_GL "fogsim test --set golden=false --set 'expect=[{\"value\": \"fog.radius\", \"min\": 1}]'");
}

TEST(approve_imports_report_images_without_gl) {
    run_checked("fogsim approve --golden drawn --set fog.radius=2");
    assert_output_contains("fogsim test --set fog.radius=2 --report report", 1, "Report: report/index.html");
    record_goldens();
    assert_output_contains("fogsim approve --from report", 1, "the report is of another version of this scenario");
    assert_output_contains("fogsim approve --from report --set fog.radius=2 --drawing-only", 1,
                           "the simulation changed");
    assert_output_contains("fogsim approve --from scenarios", 2,
                           "expected the directory that `fogsim test --report` wrote");
    run_checked("cp -R report cut && truncate -s 99 cut/actual/room/frame_000060.png");
    assert_output_contains("fogsim approve --from cut --set fog.radius=2", 2, "is truncated");
    run_checked("cp -R report other && sed -i 's/\"fog\":.\"/&0/' other/report.json");
    assert_output_contains("fogsim approve --from other --set fog.radius=2", 1,
                           "the report's simulation is not this one");
    assert_goldens_unchanged();
    run_checked(WITHOUT_GL "fogsim approve --from report --set fog.radius=2 && diff -r drawn golden");
}

TEST(an_interrupted_approve_leaves_complete_files_and_can_be_repeated) {
    run_checked("cp -R golden old && fogsim approve --golden new --set fog.radius=2");
    run_checked("ln golden/room/manifest.json link.json && rm " SECOND_GOLDEN " && mkdir " SECOND_GOLDEN);
    assert_output_contains("fogsim approve --set fog.radius=2", 2, "not a regular file");
    run_checked("cmp " FIRST_GOLDEN
                " old/room/frame_000030.png && cmp golden/room/manifest.json old/room/manifest.json");
    /* The state after an interruption between the two images. */
    run_checked("rm " FIRST_GOLDEN " && cp new/room/frame_000030.png golden/room");
    run_checked("rmdir " SECOND_GOLDEN " && touch golden/room/.fogsim-2147483647-frame_000060.png");
    run_checked("fogsim approve --set fog.radius=2 && diff -r new golden");
    run_checked("cmp link.json old/room/manifest.json"); /* It was replaced, never written in place. */
}

TEST(a_killed_approve_leaves_each_file_old_or_new) {
    run_checked("cp -R golden old && fogsim approve --golden new --set fog.radius=2");
    for (int delay_ms = 1; delay_ms < 300; delay_ms *= 2) {
        run_shell_command("cp -R old/room golden; timeout -s KILL %g fogsim approve --jobs 1 --set fog.radius=2; true",
                          delay_ms / 1e3);
        run_checked(
            "for f in $(ls old/room); do cmp golden/room/$f old/room/$f || cmp golden/room/$f new/room/$f || exit; "
            "done");
    }
}

TEST(approve_names_the_set_flags_that_a_report_was_made_with) {
    assert_output_contains("fogsim test --jobs 1 --report r --set fog.radius=2 --set 'hud.title=a b'", 1, "failed");
    assert_output_contains("fogsim approve --from r", 1,
                           "it was made with --set fog.radius=2 --set 'hud.title=a b', so run");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        approved_room_test(a_failure_says_whether_the_simulation_or_only_the_drawing_changed),
        approved_room_test(a_changed_hash_fails_with_equal_values_and_pixels),
        approved_room_test(a_value_that_the_manifest_lacks_is_no_change),
        approved_room_test(a_scenarios_own_limits_apply),
        approved_room_test(each_invalid_golden_has_its_own_message_and_only_approve_fixes_it),
        approved_room_test(a_run_that_finds_no_scenario_fails),
        approved_room_test(test_writes_nothing_among_the_goldens_or_over_a_scenario),
        approved_room_test(invalid_input_stops_approve_before_it_writes),
        approved_room_test(approve_writes_only_what_fails),
        approved_room_test(goldens_are_the_frames_that_run_draws_whatever_the_jobs),
        approved_room_test(the_default_times_are_a_quarter_half_and_all_of_the_duration),
        approved_room_test(a_scenario_name_includes_its_subdirectory_for_any_operand),
        approved_room_test(drawing_only_rejects_a_changed_or_unrecorded_simulation),
        approved_room_test(approve_cannot_clear_a_failed_expectation),
        approved_room_test(prune_removes_only_what_fogsim_wrote),
        approved_room_test(prune_leaves_the_goldens_of_scenarios_that_it_was_not_given),
        approved_room_test(without_goldens_a_scenario_needs_no_gl),
        approved_room_test(approve_imports_report_images_without_gl),
        approved_room_test(an_interrupted_approve_leaves_complete_files_and_can_be_repeated),
        approved_room_test(a_killed_approve_leaves_each_file_old_or_new),
        room_test(approve_names_the_set_flags_that_a_report_was_made_with),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
