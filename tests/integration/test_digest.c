/* How `test` and `approve` use the digest of every frame. */
#include "cli/golden/manifest.h"
#include "tests/support/room_fixture.h"

#define FOG_OFF_LATE " --set 'events=[{\"at\": 1.5, \"set\": {\"fog.enabled\": false}}]'"
#define STATE_ONLY " --set golden=state"

TEST(a_change_after_the_last_golden_fails_in_every_format) {
    const char *message = "the simulation changed: first divergence at frame 90 (1.5 s), in the state of fog";
    assert_output_contains("fogsim test --report report --junit junit.xml --json results.json" FOG_OFF_LATE, 1,
                           message);
    assert_output_contains("cat report/index.html", 0, message);
    assert_output_contains("grep -A1 'name=\"every frame\"' junit.xml", 0, "<failure type=\"simulation\"");
    assert_output_contains("cat results.json", 0, "\"divergence\":\t[90, 90]");
    assert_output_contains("fogsim approve --drawing-only" FOG_OFF_LATE, 1,
                           "--drawing-only, and the simulation changed");
    assert_output_contains("fogsim approve" FOG_OFF_LATE, 0, "Approved 1 digest\n");
    run_checked("fogsim test" FOG_OFF_LATE);
}

TEST(a_visual_change_between_goldens_is_a_drawing_failure) {
    const char *change = " --set 'events=[{\"at\": 1.5, \"set\": {\"fog.memory_gain\": 1.035}}]'";
    assert_output_contains(string_buffer_format("fogsim test%s", change).text, 1,
                           "only the drawing changed: first divergence at frame 90 (1.5 s), in the frame data of fog");
    run_checked("fogsim approve --drawing-only%s && fogsim test%s", change, change);
}

TEST(the_duration_the_dt_and_the_size_are_checked) {
    run_checked("fogsim approve --golden state" STATE_ONLY);
    assert_output_contains("fogsim test --golden state --set duration=3" STATE_ONLY, 1, "frame count 120 → 180");
    assert_output_contains("fogsim test --golden state --set dt=0.25" STATE_ONLY, 1, "dt 0.016666666666666666 → 0.25");
    assert_output_contains("fogsim test --golden state --set size=[96,96]" STATE_ONLY, 1,
                           "in the frame data of camera");
}

static void downgrade_manifest(void) {
    golden_manifest manifest;
    error_info error = {};
    assert_true(manifest_read(&manifest, "golden/room", &error));
    manifest_set_digest(&manifest, nullptr);
    manifest.scenario_path = (file_path){};
    assert_true(manifest_write(&manifest, &error));
    manifest_free(&manifest);
    assert_output_contains("sed -n 2p " ROOM_MANIFEST, 0, "\"version\":\t1,");
}

TEST(a_version_1_manifest_works_and_approve_upgrades_it_without_rewriting_images) {
    run_checked("cp -R golden expected && ln " FIRST_GOLDEN " link.png");
    downgrade_manifest();
    assert_output_contains("fogsim test" FOG_OFF_LATE, 0, "`fogsim approve` adds a digest");
    assert_output_contains("fogsim test --set fog.radius=2", 1, "fog: radius 3 → 2");
    assert_output_contains("fogsim approve", 0, "updated 1 manifest");
    run_checked("diff -r expected golden && test link.png -ef " FIRST_GOLDEN);
    downgrade_manifest();
    run_checked("fogsim approve --drawing-only && diff -r expected golden");
}

#define SET_DIGEST_VERSION(version) "sed -i '/\"digest\"/{n;s/[0-9][0-9]*/" version "/}' " ROOM_MANIFEST

TEST(another_digest_version_is_never_reported_as_a_divergence) {
    run_checked("cp -R golden expected && " SET_DIGEST_VERSION("0"));
    const char *output =
        assert_output_contains("fogsim test" FOG_OFF_LATE, 1, "has a digest of version 0, which cannot be");
    assert_null(strstr(output, "divergence"));
    assert_output_contains("fogsim approve --drawing-only", 1, "no manifest has the state at every frame");
    run_checked("fogsim approve && diff -r expected golden && " SET_DIGEST_VERSION("999") " && cp " ROOM_MANIFEST
                                                                                          " newer");
    assert_output_contains("fogsim approve", 2, "a newer fogsim wrote this manifest");
    run_checked("cmp newer " ROOM_MANIFEST);
}

TEST(a_damaged_digest_fails_and_approve_repairs_it) {
    const char *const edits[] = {"/\"1-64\"/d",          "s/\\(\"1-64\":.\"\\)./\\1/", "s/\\(\"1-64\":.\"\\)./\\1!/",
                                 "s/state.fog/state.x/", "s/\"digest\"/\"other\"/",    "/frame_count/s/120/1e99/"};
    run_checked("cp -R golden expected");
    for (int i = 0; i < COUNT_OF(edits); i++) {
        run_checked("sed -i '%s' " ROOM_MANIFEST, edits[i]);
        assert_output_contains("fogsim test", 1, ROOM_MANIFEST " has no valid digest");
        run_checked("fogsim approve && diff -r expected golden");
    }
}

TEST(state_goldens_need_no_gl_and_have_no_images) {
    assert_output_contains(WITHOUT_GL "fogsim test" STATE_ONLY, 1, "every frame: " ROOM_MANIFEST " is missing");
    assert_output_contains(WITHOUT_GL "fogsim approve --drawing-only" STATE_ONLY, 1, "no manifest has the state");
    assert_string_equal(run_checked(WITHOUT_GL "fogsim approve" STATE_ONLY " >log && ls golden/room"),
                        "manifest.json\n");
    assert_output_contains(WITHOUT_GL "fogsim test --set golden=STATE", 0, "ok   room (1 digest)");
    assert_output_contains(WITHOUT_GL "fogsim test" STATE_ONLY FOG_OFF_LATE, 1,
                           "at frame 90 (1.5 s), in the state of fog");
    assert_output_contains("fogsim test --set golden=status", 2, "expected true, false or an object, or \"state\"");
    assert_output_contains("fogsim inspect scenarios/room.json --resolved" STATE_ONLY " | tr -d ' \\t'", 0,
                           "\"golden\":\"state\"");
}

TEST(switching_to_state_goldens_orphans_only_the_images) {
    assert_output_contains("fogsim test" STATE_ONLY, 1, "frame_000030.png is orphaned");
    assert_string_equal(run_checked("fogsim approve --prune" STATE_ONLY " >log && ls golden/room"), "manifest.json\n");
    run_checked("fogsim test" STATE_ONLY " && ! grep frame_0 " ROOM_MANIFEST);
}

TEST(approve_from_a_report_compares_digests_and_accepts_a_report_without_one) {
    run_checked("fogsim approve --golden expected" FOG_OFF_LATE);
    assert_output_contains("fogsim test --report report" FOG_OFF_LATE, 1, "1 scenario failed");
    run_checked("cp -R report other && sed -i '/\"blocks\"/{n;s/:.\"....../: \"AAAAAA/}' other/report.json");
    assert_output_contains("fogsim approve --from other" FOG_OFF_LATE, 1, "the report's run is not this one");
    run_checked("cp -R golden copy && fogsim approve --from report --golden copy" FOG_OFF_LATE
                " && diff -r expected copy");
    run_checked("sed -i 's/\"digest\"/\"ignored\"/' report/report.json");
    run_checked(WITHOUT_GL "fogsim approve --from report" FOG_OFF_LATE " && diff -r expected golden");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        approved_room_test(a_change_after_the_last_golden_fails_in_every_format),
        approved_room_test(a_visual_change_between_goldens_is_a_drawing_failure),
        room_test(the_duration_the_dt_and_the_size_are_checked),
        approved_room_test(a_version_1_manifest_works_and_approve_upgrades_it_without_rewriting_images),
        approved_room_test(another_digest_version_is_never_reported_as_a_divergence),
        approved_room_test(a_damaged_digest_fails_and_approve_repairs_it),
        room_test(state_goldens_need_no_gl_and_have_no_images),
        approved_room_test(switching_to_state_goldens_orphans_only_the_images),
        approved_room_test(approve_from_a_report_compares_digests_and_accepts_a_report_without_one),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
