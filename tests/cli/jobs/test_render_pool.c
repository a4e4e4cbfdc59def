/* The frames that forked workers receive, compared through the digest's hashes with those that were submitted. */
#include "cli/digest/frame_hasher.h"
#include "cli/jobs/render_pool.h"
#include "cli/platform/embedded_examples.h"
#include "cli/platform/path.h"
#include "core/base/time_step.h"
#include "core/sim/frame_builder.h"
#include "tests/support/testing.h"

#include <unistd.h>

static constexpr int WORKER_COUNT = 2;
static constexpr int MAX_FRAME_COUNT = 400;
static constexpr int MEAN_FRAME_STRIDE = 30;

typedef struct {
    const char *path;
    pid_t parent;
    frame_hasher hasher;
    system_hashes expected[MAX_FRAME_COUNT + 1];
    int pending_count;
} pool_fixture;

static void hash_frame(void *context, frame_renderer *, const render_job *job, void *result, error_info *error) {
    pool_fixture *fixture = context;
    if (getpid() == fixture->parent) error_set(error, ERROR_SYSTEM, "the job ran in the parent process");
    frame_hasher_compute_hashes(&fixture->hasher, &job->frames[0], result);
}

static void compare_hashes(void *context, int frame_number, const void *result) {
    pool_fixture *fixture = context;
    const system_hashes *actual = result;
    fixture->pending_count--;
    for (system_id system = 0; system < SYSTEM_COUNT; system++)
        if (actual->values[system] != fixture->expected[frame_number].values[system])
            fail_msg("%s: system %d differs in frame %d", fixture->path, system, frame_number);
}

/* The simulation is created after the fork, so a pointer into it is invalid in a worker. */
static void submit_random_frames(render_pool *pool, pool_fixture *fixture, const loaded_scenario *scenario,
                                 error_info *error) {
    const int frame_count = MIN(MAX_FRAME_COUNT, time_step_compute_frame(scenario->spec.duration, scenario->spec.dt));
    rng_state rng = {.seed = scenario->fingerprint};
    frame_builder builder = {};
    sim_state *sim = sim_create(scenario);
    while (sim->frame < frame_count && error_is_none(error)) {
        sim_advance(sim, scenario->spec.dt);
        if (sim->frame < frame_count && rng_next_below(&rng, MEAN_FRAME_STRIDE) > 0) continue;
        const frame_data frame = frame_builder_build(sim, &builder);
        frame_hasher_compute_hashes(&fixture->hasher, &frame, &fixture->expected[sim->frame]);
        fixture->pending_count++;
        render_pool_submit_frame(pool, (const sim_state *[]){sim}, 0, error);
    }
    sim_destroy(sim);
    frame_builder_free(&builder);
}

static void check_example(const char *path) {
    error_info error = {};
    loaded_scenario *scenario = scenario_load(&(scenario_source){.path = path}, &error);
    if (!scenario) {
        fail_msg("%s", error.message);
        return;
    }
    pool_fixture fixture = {path, getpid(), .hasher = frame_hasher_create(scenario)};
    const render_task task = {hash_frame, compare_hashes, &fixture, sizeof(system_hashes), .simulation_count = 1};
    render_pool *pool = render_pool_start(&task, (render_options){BACKEND_AUTO, WORKER_COUNT}, WORKER_COUNT, &error);
    if (pool) submit_random_frames(pool, &fixture, scenario, &error);
    if (!pool || !render_pool_finish(pool, &error)) fail_msg("%s: %s", path, error.message);
    assert_int_equal(fixture.pending_count, 0);
    frame_hasher_free(&fixture.hasher);
    scenario_free(scenario);
}

TEST(workers_receive_the_frames_of_every_example_unchanged) {
    const example_file_list examples = embedded_examples_list_scenarios();
    assert_true(examples.count > 0);
    for (int i = 0; i < examples.count; i++) check_example(path_join("scenarios", examples.items[i].path).text);
    mem_free(examples.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(workers_receive_the_frames_of_every_example_unchanged),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
