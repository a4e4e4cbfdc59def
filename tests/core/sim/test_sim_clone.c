/* A clone of the simulation continues identically, and is independent of its source. */
#include "cli/digest/frame_hasher.h"
#include "cli/digest/state_hash.h"
#include "core/base/time_step.h"
#include "core/sim/frame_builder.h"
#include "core/snapshot/snapshot.h"
#include "tests/support/testing.h"
#include "tests/support/thaw_scenario.h"

#include <cjson/cJSON.h>
#include <glob.h>

static constexpr double DT = 1.0 / 60;

typedef struct {
    uint64_t snapshot_hash;
    system_hashes systems;
} frame_hashes;

static frame_hashes compute_frame_hashes(const sim_state *sim, frame_hasher *hasher) {
    cJSON *snapshot = snapshot_create(sim, false);
    char *text = cJSON_PrintUnformatted(snapshot);
    frame_hashes hashes = {.snapshot_hash = hash_add_string(0, text)};
    cJSON_free(text);
    cJSON_Delete(snapshot);
    state_hash_compute_systems(sim, &hashes.systems);
    frame_builder builder = {};
    const frame_data frame = frame_builder_build(sim, &builder);
    frame_hasher_compute_hashes(hasher, &frame, &hashes.systems);
    frame_builder_free(&builder);
    return hashes;
}

/* Compares an uninterrupted run with a chain of clones. In every frame the current clone is cloned again; the source
 * then advances by a different dt and is destroyed, which would corrupt any state that the two shared. */
static void check_clone_chain(const char *name, const loaded_scenario *scenario, int frame_count) {
    frame_hasher expected_hasher = frame_hasher_create(scenario), actual_hasher = frame_hasher_create(scenario);
    sim_state *reference = sim_create(scenario), *sim = sim_create(scenario);
    for (int frame = 0; frame <= frame_count; frame++) {
        sim_state *clone = sim_clone(sim);
        sim_advance(sim, 2 * DT);
        sim_destroy(sim);
        sim = clone;
        const frame_hashes expected = compute_frame_hashes(reference, &expected_hasher);
        const frame_hashes actual = compute_frame_hashes(sim, &actual_hasher);
        if (memcmp(&actual, &expected, sizeof expected) != 0)
            fail_msg("%s: the clone differs in frame %d", name, frame);
        sim_advance(reference, DT);
        sim_advance(sim, DT);
    }
    sim_destroy(reference);
    sim_destroy(sim);
    frame_hasher_free(&expected_hasher);
    frame_hasher_free(&actual_hasher);
}

TEST(a_clone_at_every_frame_of_each_example_continues_identically) {
    glob_t paths;
    assert_int_equal(glob("scenarios/*.json", 0, nullptr, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        loaded_scenario *scenario = scenario_load(&(scenario_source){.path = paths.gl_pathv[i]}, &(error_info){});
        assert_non_null(scenario);
        check_clone_chain(paths.gl_pathv[i], scenario, time_step_compute_frame(scenario->spec.duration, DT));
        scenario_free(scenario);
    }
    globfree(&paths);
}

#define REBAKE_SCENARIO(fog) \
    "{'hero': {'path': [[0, 0], [12, 0]], 'speed': 8}, " fog \
    "'objects': [{'id': 'a', 'shape': 'crate', 'position': [1, 1]}]," \
    " 'hits': [{'at': 0.1, 'every': 1.5, 'target': 'a'}]," \
    " 'events': [{'at': 1, 'set': {'shatter.pieces': 400}}, {'at': 1.2, 'do': 'restore'}]}"

TEST(a_clone_preserves_a_bake_in_progress_and_remembered_debris) {
    const char *const texts[] = {REBAKE_SCENARIO(""), REBAKE_SCENARIO("'fog': {'radius': 3}, ")};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        loaded_scenario *scenario = load_scenario(texts[i]);
        check_clone_chain(texts[i], scenario, 120);
        scenario_free(scenario);
    }
}

TEST(a_clone_preserves_footprints_and_the_ground_under_roofs) {
    loaded_scenario *scenario = load_scenario(THAW_SCENARIO);
    check_clone_chain("thaw", scenario, 200);
    scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clone_at_every_frame_of_each_example_continues_identically),
        cmocka_unit_test(a_clone_preserves_a_bake_in_progress_and_remembered_debris),
        cmocka_unit_test(a_clone_preserves_footprints_and_the_ground_under_roofs),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
