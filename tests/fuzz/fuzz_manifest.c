/* Fuzz target for a golden manifest. It parses the input, compares it with a snapshot, and updates it as `approve`
 * does. */
#include "cli/digest/digest_diff.h"
#include "cli/golden/manifest.h"
#include "cli/golden/snapshot_diff.h"
#include "core/snapshot/json_builder.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/mutator.h"

#define GOLDEN_DIRECTORY "golden/ruins"

static const cJSON *get_reference_snapshot(void) {
    static cJSON *snapshot;
    if (snapshot) return snapshot;
    loaded_scenario *scenario = scenario_load(&(scenario_source){.path = "scenarios/ruins.json"}, &(error_info){});
    sim_state *sim = sim_create(scenario);
    sim_advance(sim, MAX_DT);
    snapshot = snapshot_diff_capture_state(sim);
    sim_destroy(sim);
    scenario_free(scenario);
    return snapshot;
}

/* Checks that `digest` survives a JSON round trip and can be compared with an unrelated one. */
static void check_digest(const run_digest *digest) {
    cJSON *json = digest_to_json(digest);
    cJSON *printed = json_builder_copy_round_trip(json);
    run_digest *copy = digest_from_json(printed);
    fuzz_assert(copy != nullptr, "a digest that parses after encoding", "digest_from_json returned nullptr");
    const digest_diff diff = digest_diff_compute(digest, copy, digest->frame_count, &(time_warp){});
    fuzz_assert(!diff.reason, "an equal digest", diff.message.text);
    run_digest *empty = digest_create(digest->frame_count, digest->dt);
    digest_diff_compute(digest, empty, MAX(1, digest->frame_count / 2), &(time_warp){});
    free(empty);
    free(copy);
    cJSON_Delete(printed);
    cJSON_Delete(json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    constexpr int FRAME = 438;
    fuzz_mock_file(GOLDEN_DIRECTORY "/" MANIFEST_FILE_NAME, data, size);
    golden_manifest manifest;
    if (manifest_read(&manifest, GOLDEN_DIRECTORY, &(error_info){})) {
        for (int i = 0; i < manifest.entries.count; i++)
            snapshot_diff_format_changes(manifest_get_snapshot(&manifest, manifest.entries.items[i].frame),
                                         get_reference_snapshot());
        if (manifest.digest) check_digest(manifest.digest);
        manifest_get_gl_version(&manifest, FRAME);
        manifest_get_quality_name(&manifest, FRAME);
        manifest_set_frame(&manifest, FRAME, cJSON_Duplicate(get_reference_snapshot(), true), "",
                           manifest_get_renderer_version(&manifest, FRAME), QUALITY_HIGH);
        const string_buffer changes =
            snapshot_diff_format_changes(manifest_get_snapshot(&manifest, FRAME), get_reference_snapshot());
        fuzz_assert(!*changes.text, "no difference from the approved snapshot", changes.text);
        manifest_remove_frame(&manifest, FRAME);
        fuzz_assert(!manifest_get_snapshot(&manifest, FRAME), "no snapshot for a removed frame",
                    "manifest_get_snapshot returned one");
    }
    manifest_free(&manifest);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return mutator_mutate_json(data, size, max_size, &(rng_state){.seed = seed});
}
