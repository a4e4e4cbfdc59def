/* Hashes the state and the frame data of each simulated frame into a digest. */
#include "cli/digest/digest_recorder.h"

#include "cli/digest/state_hash.h"

digest_recorder digest_recorder_create(const loaded_scenario *scenario, const run_digest *expected) {
    const double dt = scenario->spec.dt;
    digest_recorder recorder = {.digest = digest_create(scenario_compute_frame(scenario, scenario->spec.duration), dt),
                                .expected = expected,
                                .aligned = expected ? digest_create(expected->frame_count, dt) : nullptr,
                                .hasher = frame_hasher_create(scenario)};
    state_hash_compute_map(scenario, &recorder.hashes);
    return recorder;
}

void digest_recorder_free(digest_recorder *recorder) {
    mem_free(recorder->digest);
    mem_free(recorder->aligned);
    frame_hasher_free(&recorder->hasher);
    frame_builder_free(&recorder->builder);
}

void digest_recorder_add_frame(digest_recorder *recorder, const sim_state *sim) {
    const frame_data frame = frame_builder_build(sim, &recorder->builder);
    state_hash_compute_systems(sim, &recorder->hashes);
    frame_hasher_compute_hashes(&recorder->hasher, &frame, &recorder->hashes);
    digest_add_frame(recorder->digest, sim->frame, &recorder->hashes);
    if (recorder->aligned) digest_add_frame(recorder->aligned, sim->frame, &recorder->hashes);
}

digest_diff digest_recorder_compare(const digest_recorder *recorder) {
    if (!recorder->expected) return (digest_diff){};
    return digest_diff_compute(recorder->expected, recorder->aligned, recorder->digest->frame_count,
                               &recorder->hasher.scenario->slow_motion);
}
