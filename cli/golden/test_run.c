/* The main loop of `test` and `approve`: a worker pool with a job for each scenario. */
#include "cli/golden/test_run.h"

#include "cli/base/assert_members.h"
#include "cli/golden/state_check.h"
#include "cli/jobs/worker_pool.h"
#include "cli/output/output_guard.h"
#include "cli/platform/progress_bar.h"
#include "cli/platform/system_info.h"
#include "cli/run/duplicate_cases.h"

typedef struct {
    test_run *run;
    int transferred_input_count; /* In a worker: the output guard's inputs that the parent has. */
    int finished_count, image_count;
    progress_bar bar;
} suite_execution;

bool test_run_init(test_run *run, const parsed_arguments *args, error_info *error) {
    *run = (test_run){};
    if (!test_results_init(&run->results, "test", "scenario", error)) return false;
    suite_discover_shard(&run->suite, args, error);
    if (!option_parse_render_options(args, &run->options, error) || !error_is_none(error)) return false;
    run->manifest_statuses = MEM_NEW(manifest_status, run->suite.entries.count);
    run->owners = MEM_NEW(golden_owner, run->suite.entries.count);
    return true;
}

/* Scenarios finish in any order, so the error with the lowest `index` is kept. */
static void record_scenario_error(test_run *run, int index, const error_info *error) {
    if (error_is_none(error) || (!error_is_none(&run->scenario_error) && run->scenario_error_index <= index)) return;
    run->scenario_error = *error;
    run->scenario_error_index = index;
}

void test_run_add_error(test_run *run, int index, const error_info *error) {
    run->suite.entries.items[index].has_error = true;
    test_check *check =
        test_results_add_check(&run->results, &run->results.groups.items[index], CHECK_SCENARIO, "scenario");
    check_result_add_failure(&check->result, FAILURE_INVALID, "%s", error->message);
    record_scenario_error(run, index, error);
}

void test_run_propagate_error(const test_run *run, error_info *error) {
    if (!error_is_none(&run->scenario_error))
        error_set(error, run->scenario_error.kind, "%s", run->scenario_error.message);
}

static void check_scenario(void *context, int index, error_info *error) {
    test_run *run = ((suite_execution *)context)->run;
    suite_entry *entry = &run->suite.entries.items[index];
    const double start_time = system_info_get_monotonic_time();
    error_info scenario_error = {};
    loaded_scenario *scenario = suite_load_scenario(&run->suite, entry, &scenario_error);
    /* The load may have shown that an output of this command is one of its inputs. */
    if (scenario && output_guard_check_declared(error)) {
        suite_set_golden_info(entry, scenario);
        state_check_run(run, index, scenario, &scenario_error, error);
    }
    if (!error_is_none(&scenario_error)) test_run_add_error(run, index, &scenario_error);
    scenario_free(scenario);
    check_group_distribute_seconds(&run->results.groups.items[index], system_info_get_monotonic_time() - start_time);
}

/* The parent set `name`, `path`, `operand`, `variant` and `is_pipe` before the fork. */
ASSERT_MEMBERS(suite_entry, 0, 0, 0, 0, 0, 0, {}, {}, 0, 0);
static void transfer_entry(suite_entry *entry, ipc_message *message) {
    IPC_TRANSFER_VALUE(message, entry->has_error);
    IPC_TRANSFER_VEC(message, entry->golden_frames);
    IPC_TRANSFER_VALUE(message, entry->size);
    IPC_TRANSFER_VALUE(message, entry->quality);
    IPC_TRANSFER_VALUE(message, entry->has_digest);
}

/* The parent sets `name` and `approve_command` of the group. */
ASSERT_MEMBERS(test_check, 0, 0, 0, {}, 0, 0, {}, 0, {});
ASSERT_MEMBERS(check_group, 0, 0, 0, {}, 0, {});
static void transfer_group(check_group *group, ipc_message *message, mem_arena *arena) {
    IPC_TRANSFER_VALUE(message, group->fingerprint);
    IPC_TRANSFER_VALUE(message, group->digest);
    ipc_message_transfer_string(message, &group->note, arena);
    IPC_TRANSFER_VEC(message, group->checks);
    for (int i = 0; i < group->checks.count; i++) {
        ipc_message_transfer_string(message, &group->checks.items[i].name, arena);
        ipc_message_transfer_string(message, &group->checks.items[i].approved_gl_version, arena);
    }
}

ASSERT_MEMBERS(manifest_status, 0, 0, 0);
static void transfer_status(manifest_status *status, ipc_message *message, mem_arena *arena) {
    IPC_TRANSFER_VALUE(message, status->needs_upgrade);
    ipc_message_transfer_string(message, &status->unrecorded_check_name, arena);
    ipc_message_transfer_string(message, &status->conflict_message, arena);
}

/* The parent writes the outputs, so it must know every file that a worker has read. */
static void transfer_inputs(suite_execution *execution, ipc_message *message) {
    const path_list inputs = output_guard_get_inputs();
    int new_count = inputs.count - execution->transferred_input_count;
    IPC_TRANSFER_VALUE(message, new_count);
    for (int i = 0; i < new_count; i++) {
        const char *path = message->is_reading ? nullptr : inputs.items[execution->transferred_input_count + i];
        ipc_message_transfer_string(message, &path, &execution->run->results.arena);
        if (message->is_reading) output_guard_add_input(path);
    }
    execution->transferred_input_count = inputs.count;
}

/* Transfers everything that check_scenario modifies. */
static void transfer_results(void *context, int index, ipc_message *message) {
    suite_execution *execution = context;
    test_run *run = execution->run;
    test_results *results = &run->results;
    transfer_entry(&run->suite.entries.items[index], message);
    transfer_group(&results->groups.items[index], message, &results->arena);
    transfer_status(&run->manifest_statuses[index], message, &results->arena);
    transfer_inputs(execution, message);
    IPC_TRANSFER_VALUE(message, run->owners[index]);

    int error_index = run->scenario_error_index;
    error_info scenario_error = run->scenario_error;
    IPC_TRANSFER_VALUE(message, error_index);
    IPC_TRANSFER_VALUE(message, scenario_error);
    record_scenario_error(run, error_index, &scenario_error);

    bool has_drawn = results->renderer_version > 0;
    IPC_TRANSFER_VALUE(message, has_drawn);
    if (!has_drawn) return;
    IPC_TRANSFER_VALUE(message, results->renderer_version);
    IPC_TRANSFER_VALUE(message, results->driver_info);
}

static void update_progress(void *context, int index) {
    suite_execution *execution = context;
    const test_run *run = execution->run;
    execution->finished_count++;
    if (run->image_mode != IMAGES_NOT_DRAWN)
        execution->image_count += run->suite.entries.items[index].golden_frames.count;
    progress_bar_update(&execution->bar, (double)execution->finished_count / run->suite.entries.count,
                        execution->image_count);
}

static void warn_about_duplicate_cases(const test_run *run) {
    case_identity_list cases = {};
    for (int i = 0; i < run->suite.entries.count; i++) {
        const suite_entry *entry = &run->suite.entries.items[i];
        if (entry->variant && !entry->has_error)
            VEC_PUSH(cases, (case_identity){entry->path, entry->variant, run->results.groups.items[i].fingerprint});
    }
    duplicate_cases_print_warnings(&cases);
    mem_free(cases.items);
}

bool test_run_execute(test_run *run, image_check_mode mode, error_info *error) {
    const int scenario_count = run->suite.entries.count;
    const int worker_count = CLAMP(scenario_count, 1, run->options.job_count);
    run->options.job_count /= worker_count;
    run->image_mode = mode;
    for (int i = 0; i < scenario_count; i++) test_results_add_group(&run->results, run->suite.entries.items[i].name);
    suite_execution execution = {run, output_guard_get_inputs().count, .bar = progress_bar_start()};
    const worker_task task = {nullptr,         check_scenario, transfer_results,
                              update_progress, &execution,     .is_cancelable = true};
    worker_pool *pool = worker_pool_start(&task, worker_count, error);
    for (int i = 0; i < scenario_count && error_is_none(error); i++) worker_pool_submit_job(pool, i, error);
    if (pool) worker_pool_finish(pool, error);
    progress_bar_finish(&execution.bar);
    if (!error_is_none(error)) return false;
    warn_about_duplicate_cases(run);
    return orphans_find(&run->suite, run->owners, &run->orphans, error);
}

void test_run_free(test_run *run) {
    mem_free(run->manifest_statuses);
    mem_free(run->owners);
    mem_free(run->orphans.items);
    test_results_free(&run->results);
    suite_free(&run->suite);
}
