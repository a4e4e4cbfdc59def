/* Runs a scenario's simulation, and compares its snapshots and digest with the manifest. */
#include "cli/golden/state_check.h"

#include "cli/digest/digest_recorder.h"
#include "cli/golden/expectation.h"
#include "cli/golden/image_queue.h"
#include "cli/golden/snapshot_diff.h"
#include "cli/platform/interrupt.h"
#include "core/json/accessors.h"

#include <string.h>

typedef struct {
    test_results *results;
    const scenario_suite *suite;
    const suite_entry *entry;
    check_group *group;
    manifest_status *status;
    const loaded_scenario *scenario;
    golden_manifest manifest;
    bool has_matching_state;        /* At least one golden's recorded hashes are those of this run. */
    VEC(int) weather_hash_failures; /* The indices of the checks whose state differs only in `hash.weather`. */
    expectation_state *expectations;
    digest_recorder recorder; /* Zeroed unless the entry has a digest. */
    image_queue *images;      /* Null if none is drawn. */
} state_checker;

static void mark_unrecorded(state_checker *checker, const test_check *check) {
    if (!checker->status->unrecorded_check_name) checker->status->unrecorded_check_name = check->name;
}

static void compare_state(state_checker *checker, test_check *check, const cJSON *state) {
    const golden_manifest *manifest = &checker->manifest;
    const cJSON *expected = manifest_get_snapshot(manifest, check->frame);
    if (expected) {
        const string_buffer changes = snapshot_diff_format_changes(expected, state);
        if (*changes.text)
            check_result_add_failure(&check->result, FAILURE_SIMULATION, "the simulation changed: %s", changes.text);
        if (*changes.text && snapshot_diff_matches_except_weather_hash(expected, state))
            VEC_PUSH(checker->weather_hash_failures, (int)(check - checker->group->checks.items));
        if (!*changes.text && json_get_member(state, "hash")->child) checker->has_matching_state = true;
        return;
    }
    mark_unrecorded(checker, check);
    /* A missing image is reported when the frame is drawn. */
    if (!path_exists(suite_get_golden_path(checker->suite, checker->entry->name, check->frame).text)) return;
    const string_buffer unlisted = string_buffer_format("%s does not list this frame", manifest->path.text);
    check_result_add_failure(&check->result, FAILURE_MANIFEST, "%s",
                             manifest->version ? unlisted.text : manifest->error_message.text);
}

/* An image at another quality fails even if it is within the limits. */
static void compare_quality(const state_checker *checker, test_check *check) {
    const char *approved = manifest_get_quality_name(&checker->manifest, check->frame);
    const char *current = render_quality_type.enum_names[checker->entry->quality];
    if (!approved || strcmp(approved, current) == 0) return;
    check_result_add_failure(&check->result, FAILURE_DRAWING, "approved at quality %.20s, drawn at quality %s",
                             approved, current);
    const string_buffer note = string_buffer_format("to compare with these goldens, run `fogsim test` with `--quality "
                                                    "%.20s`; `approve` replaces them with images at quality %s",
                                                    approved, current);
    checker->group->note = arena_copy_string(&checker->results->arena, note.text);
}

static void add_frame_check(state_checker *checker, const sim_state *sim, error_info *error) {
    const string_buffer name = string_buffer_format("frame %d (%g s)", sim->frame, sim->seconds.total);
    test_check *check = test_results_add_check(checker->results, checker->group, CHECK_IMAGE, name.text);
    check->frame = sim->frame;
    check->approved_gl_version =
        arena_copy_string(&checker->results->arena, manifest_get_gl_version(&checker->manifest, sim->frame));
    check->approved_renderer_version = manifest_get_renderer_version(&checker->manifest, sim->frame);
    cJSON *state = snapshot_diff_capture_state(sim);
    compare_state(checker, check, state);
    compare_quality(checker, check);
    check->snapshot = blob_store_put_json(checker->results->store, state, error);
    cJSON_Delete(state);
    image_queue_submit_frame(checker->images, sim, &check->result, error);
}

static void add_expectation_checks(state_checker *checker) {
    for (int i = 0; i < checker->scenario->spec.expect.count; i++) {
        const expectation_state *expectation = &checker->expectations[i];
        const string_buffer name = string_buffer_format("expect.%d, %s", i, expectation_format_title(expectation).text);
        test_check *check = test_results_add_check(checker->results, checker->group, CHECK_EXPECTATION, name.text);
        if (*expectation->failure_message.text)
            check_result_add_failure(&check->result, FAILURE_EXPECTATION, "%s", expectation->failure_message.text);
    }
}

static string_buffer describe_missing_digest(const golden_manifest *manifest) {
    if (manifest->version == 0) return manifest->error_message;
    if (!manifest->digest_json)
        return string_buffer_format("%s has version %d, which has no digest", manifest->path.text, manifest->version);
    return string_buffer_format(
        "%s has a digest of version %g, which cannot be compared with version %d; approve it again",
        manifest->path.text, json_get_number(manifest->digest_json, "version"), DIGEST_VERSION);
}

/* The digest has shown that the weather is unchanged, so only the order of its presets can have changed. */
static void clear_weather_hash_failures(state_checker *checker) {
    for (int i = 0; i < checker->weather_hash_failures.count; i++)
        checker->group->checks.items[checker->weather_hash_failures.items[i]].result = (check_result){};
}

static void add_digest_check(state_checker *checker, error_info *error) {
    const golden_manifest *manifest = &checker->manifest;
    cJSON *json = digest_to_json(checker->recorder.digest);
    checker->group->digest = blob_store_put_json(checker->results->store, json, error);
    cJSON_Delete(json);
    const bool has_only_golden_states = manifest->version > 0 && !manifest->digest_json;
    if (has_only_golden_states && checker->entry->golden_frames.count > 0) {
        checker->group->note = "only the frames of the goldens were compared; `fogsim approve` adds a digest of "
                               "every frame to this version 1 manifest";
        return;
    }
    test_check *check = test_results_add_check(checker->results, checker->group, CHECK_DIGEST, "every frame");
    if (!manifest->digest) {
        mark_unrecorded(checker, check);
        check_result_add_failure(&check->result, FAILURE_MANIFEST, "%s", describe_missing_digest(manifest).text);
        return;
    }
    const digest_diff diff = digest_recorder_compare(&checker->recorder);
    if (diff.reason != FAILURE_SIMULATION) clear_weather_hash_failures(checker);
    if (!diff.reason) return;
    check_result_add_failure(&check->result, diff.reason, "%s", diff.message.text);
    check->divergence_range[0] = diff.frames.first;
    check->divergence_range[1] = diff.frames.last;
}

static void step_expectations(const sim_state *sim, void *context) {
    expectation_state *expectations = context;
    for (int i = 0; i < sim->scenario->spec.expect.count; i++) expectation_observe_step(&expectations[i], sim);
}

static void simulate_frames(state_checker *checker, error_info *scenario_error, error_info *error) {
    const loaded_scenario *scenario = checker->scenario;
    const bool has_digest = checker->entry->has_digest;
    int last_frame = has_digest ? checker->recorder.digest->frame_count : 0;
    for (int i = 0; i < scenario->spec.expect.count; i++) {
        checker->expectations[i] = expectation_create(scenario, &scenario->expectations[i]);
        last_frame = MAX(last_frame, checker->expectations[i].last_frame);
    }
    sim_state *sim = sim_create(scenario);
    while (sim->frame < last_frame && error_is_none(scenario_error) && error_is_none(error) &&
           interrupt_check_pending(error)) {
        sim_advance_with_listener(sim, scenario->spec.dt, step_expectations, checker->expectations);
        for (int i = 0; i < scenario->spec.expect.count; i++)
            expectation_check_frame(&checker->expectations[i], sim, scenario_error);
        if (has_digest) digest_recorder_add_frame(&checker->recorder, sim);
        if (suite_find_frame_index(checker->entry, sim->frame) >= 0) add_frame_check(checker, sim, error);
    }
    sim_destroy(sim);
}

static golden_owner resolve_owner(state_checker *checker) {
    const golden_manifest *manifest = &checker->manifest;
    const golden_owner owner = ownership_find_owner(checker->suite, checker->entry, manifest);
    if (owner == OWNER_OTHER_SCENARIO) {
        const string_buffer conflict =
            string_buffer_format("the goldens in %s belong to %s; give this scenario its own --golden directory",
                                 suite_get_golden_directory(checker->suite, checker->entry->name).text,
                                 ownership_get_owner_path(checker->suite, checker->entry->name, manifest).text);
        checker->status->conflict_message = arena_copy_string(&checker->results->arena, conflict.text);
        return owner;
    }
    const file_path scenario_path = ownership_make_scenario_path(checker->suite, checker->entry);
    const bool is_current =
        manifest->version == MANIFEST_VERSION && strcmp(manifest->scenario_path.text, scenario_path.text) == 0;
    checker->status->needs_upgrade = checker->entry->has_digest && manifest->version > 0 && !is_current;
    return checker->has_matching_state ? OWNER_THIS_SCENARIO : owner;
}

void state_check_run(test_run *run, int index, const loaded_scenario *scenario, error_info *scenario_error,
                     error_info *error) {
    state_checker checker = {.results = &run->results,
                             .suite = &run->suite,
                             .entry = &run->suite.entries.items[index],
                             .group = &run->results.groups.items[index],
                             .status = &run->manifest_statuses[index],
                             .scenario = scenario,
                             .expectations = MEM_NEW(expectation_state, scenario->spec.expect.count)};
    if (manifest_read(&checker.manifest, suite_get_golden_directory(checker.suite, checker.entry->name).text,
                      scenario_error)) {
        if (checker.entry->has_digest) checker.recorder = digest_recorder_create(scenario, checker.manifest.digest);
        checker.images = image_queue_create(run, index, scenario, error);
        if (error_is_none(error)) simulate_frames(&checker, scenario_error, error);
    }
    if (error_is_none(scenario_error) && error_is_none(error)) {
        checker.group->fingerprint = scenario->fingerprint;
        add_expectation_checks(&checker);
        if (checker.entry->has_digest) add_digest_check(&checker, error);
        run->owners[index] = resolve_owner(&checker);
    } else {
        checker.group->checks.count = 0; /* An incomplete check must not count as passed. */
    }
    image_queue_finish(checker.images, error);
    digest_recorder_free(&checker.recorder);
    free(checker.weather_hash_failures.items);
    for (int i = 0; i < scenario->spec.expect.count; i++) expectation_free(&checker.expectations[i]);
    free(checker.expectations);
    manifest_free(&checker.manifest);
}
