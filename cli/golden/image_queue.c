/* Runs golden_check jobs in a render pool, and merges their results with those of the state checks. */
#include "cli/golden/image_queue.h"

#include "cli/golden/golden_check.h"
#include "cli/jobs/render_pool.h"

#include <string.h>

struct image_queue {
    test_run *run;
    const suite_entry *entry;
    check_group *group;
    const loaded_scenario *scenario;
    render_pool *pool;
    check_result *results; /* For each golden. They are merged last, because the digest may clear a state's failure. */
};

static void check_image(void *context, frame_renderer *renderer, const render_job *job, void *result,
                        error_info *error) {
    const image_queue *queue = context;
    const file_path path = suite_get_golden_path(&queue->run->suite, queue->entry->name, job->frame_number);
    const golden_check_request request = {.spec = &queue->scenario->spec,
                                          .frame = &job->frames[0],
                                          .golden_path = path.text,
                                          .has_state_failure = job->user_value,
                                          .mode = queue->run->image_mode,
                                          .store = queue->run->results.store};
    golden_check_run(renderer, &request, result, error);
}

static void store_result(void *context, int frame_number, const void *result) {
    const image_queue *queue = context;
    queue->results[suite_find_frame_index(queue->entry, frame_number)] = *(const check_result *)result;
}

image_queue *image_queue_create(test_run *run, int index, const loaded_scenario *scenario, error_info *error) {
    const suite_entry *entry = &run->suite.entries.items[index];
    const int image_count = entry->golden_frames.count;
    if (run->image_mode == IMAGES_NOT_DRAWN || image_count == 0) return nullptr;
    image_queue *queue = MEM_NEW(image_queue, 1);
    *queue = (image_queue){run, entry, &run->results.groups.items[index], .scenario = scenario};
    const render_task task = {check_image, store_result, queue, sizeof(check_result), .simulation_count = 1};
    queue->pool = render_pool_start(&task, run->options, image_count, error);
    if (!queue->pool) {
        mem_free(queue);
        return nullptr;
    }
    queue->results = MEM_NEW(check_result, image_count);
    return queue;
}

void image_queue_submit_frame(image_queue *queue, const sim_state *sim, const check_result *state_result,
                              error_info *error) {
    if (queue) render_pool_submit_frame(queue->pool, &sim, state_result->reason != FAILURE_NONE, error);
}

static void append_version_notes(string_buffer *message, const test_check *check, const char *current_version) {
    const char *approved_version = check->approved_gl_version;
    if (*approved_version && strcmp(approved_version, current_version) != 0)
        string_buffer_append(message, "; ", "approved on OpenGL %.128s, drawn on %s", approved_version,
                             current_version);
    const int renderer_version = check->approved_renderer_version;
    if (renderer_version > 0 && renderer_version != RENDERER_VERSION)
        string_buffer_append(message, "; ", "the golden comes from %s renderer (version %d; this is version %d)",
                             renderer_version < RENDERER_VERSION ? "an older" : "a newer", renderer_version,
                             RENDERER_VERSION);
}

/* Appends the result of a frame's image check to the result of its state check. */
static void merge_result(test_check *check, const check_result *image_result, const char *gl_version) {
    check_result *result = &check->result;
    if (!result->reason) result->reason = image_result->reason;
    const bool is_drawing_only = result->reason == FAILURE_DRAWING && image_result->reason;
    string_buffer_append(&result->message, "; ", "%s%s", is_drawing_only ? "only the drawing changed: " : "",
                         image_result->message.text);
    if (is_drawing_only) append_version_notes(&result->message, check, gl_version);
    result->comparison = image_result->comparison;
    result->seconds = image_result->seconds;
    if (result->reason) memcpy(result->images, image_result->images, sizeof result->images);
}

void image_queue_finish(image_queue *queue, error_info *error) {
    if (!queue) return;
    test_results *results = &queue->run->results;
    if (render_pool_wait_until_idle(queue->pool, &results->driver_info, error)) {
        results->renderer_version = RENDERER_VERSION;
        for (int i = 0; i < MIN(queue->entry->golden_frames.count, queue->group->checks.count); i++)
            merge_result(&queue->group->checks.items[i], &queue->results[i], results->driver_info.version);
    }
    render_pool_finish(queue->pool, error);
    mem_free(queue->results);
    mem_free(queue);
}
