/* Checks, locks and updates the output directory of a run. */
#include "cli/run/run_output.h"

#include "cli/output/atomic_file.h"
#include "cli/output/file_operations.h"
#include "cli/output/output_guard.h"
#include "cli/run/run_inventory.h"
#include "core/json/accessors.h"
#include "render/image/png_encode.h"

static file_path get_trace_path(const run_plan *plan) {
    return path_join(plan->output_path.text, TRACE_FILE_NAME);
}

static file_path get_metadata_path(const run_plan *plan) {
    return path_join(plan->output_path.text, RUN_METADATA_FILE_NAME);
}

static bool reject_foreign_file(const char *path, error_info *error) {
    return error_set(error, ERROR_INPUT,
                     "--out %s: this run would overwrite it, and no run.json says that an earlier one wrote it; "
                     "move it, or choose another --out",
                     path);
}

static bool reject_concurrent_run(const run_plan *plan, error_info *error) {
    return error_set(error, ERROR_INPUT,
                     "--out %s: another fogsim run is writing to this directory, and only shards or ranges of one "
                     "identical run may share it; wait for it to end, or choose another --out",
                     plan->output_path.text);
}

/* Returns what differs between the two runs, or null if they are identical. */
static const char *find_difference(const cJSON *earlier, const cJSON *metadata) {
    const char *const keys[][2] = {
        {"fogsim", "version of fogsim"}, {"fingerprint", "scenario or other settings"}, {"mesa", "version of Mesa"}};
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (!cJSON_Compare(json_get_member(earlier, keys[i][0]), json_get_member(metadata, keys[i][0]), true))
            return keys[i][1];
    return nullptr;
}

/* Checks each existing file that the run would replace, and with `replaces_run` each that it would remove. */
static bool check_existing_files(const run_output *output, const run_inventory *earlier, bool replaces_run,
                                 error_info *error) {
    const run_plan *plan = output->plan;
    const file_path trace = get_trace_path(plan);
    if (!output->preserves_trace && !earlier->metadata && path_exists(trace.text))
        return reject_foreign_file(trace.text, error);
    for (int i = 0; i < earlier->frame_files.count; i++) {
        const frame_file file = earlier->frame_files.items[i];
        const bool is_drawn = plan->extent.layers[file.layer] && run_plan_includes_frame(plan, file.frame);
        const bool is_earlier_output = frame_set_contains(&earlier->written, file.frame, file.layer);
        if (!is_drawn && !(replaces_run && is_earlier_output)) continue;
        const file_path path = run_plan_get_frame_path(plan, file.frame, file.layer);
        if (!output_guard_check_path(FLAG_OUT, path.text, error)) return false;
        if (!is_earlier_output) return reject_foreign_file(path.text, error);
    }
    return true;
}

/* The checks that do not depend on the Mesa version, which is unknown until GL has started. */
static bool check_directory(run_output *output, error_info *error) {
    const char *directory = output->plan->output_path.text;
    if (!path_is_directory(directory)) return true;
    if (!run_lock_open(&output->lock, directory, error)) return false;
    const bool is_exclusive = output->mode == RUN_MODE_EXCLUSIVE;
    const bool is_available = is_exclusive ? run_lock_try_exclusive(&output->lock) : run_lock_try_shared(&output->lock);
    run_inventory earlier = {};
    if (!is_available) {
        reject_concurrent_run(output->plan, error);
    } else if (run_inventory_read(&earlier, directory, &output->lock, error)) {
        check_existing_files(output, &earlier, is_exclusive, error);
    }
    run_inventory_free(&earlier);
    run_lock_close(&output->lock);
    return error_is_none(error);
}

static bool declare_single_frame_files(const run_plan *plan, error_info *error) {
    for (render_layer layer = 0; layer < LAYER_COUNT; layer++) {
        const file_path path = run_plan_get_frame_path(plan, plan->timeline.frame_count, layer);
        if (plan->extent.layers[layer] && !output_guard_declare_file(FLAG_OUT, path.text, error)) return false;
    }
    return true;
}

static bool declare_run_files(const run_output *output, error_info *error) {
    const run_plan *plan = output->plan;
    if (path_exists(plan->output_path.text) && !path_is_directory(plan->output_path.text))
        return error_set(error, ERROR_INPUT, "--out %s: expected a directory, found a file", plan->output_path.text);
    if (!output_guard_declare_file(FLAG_OUT, get_metadata_path(plan).text, error)) return false;
    if (!output->preserves_trace && !output_guard_declare_file(FLAG_OUT, get_trace_path(plan).text, error))
        return false;
    /* Frames are too many to declare. Only the one that has the sheet's name can collide with another output. */
    const char *sheet_name = plan->sheet_path ? path_get_basename(plan->sheet_path) : "";
    if (run_extent_contains_file(&plan->extent, sheet_name) &&
        !output_guard_declare_file(FLAG_OUT, path_join(plan->output_path.text, sheet_name).text, error))
        return false;
    return output_guard_declare_file(FLAG_SHEET, plan->sheet_path, error) &&
           output_guard_declare_file(FLAG_VIDEO, plan->video_path, error);
}

bool run_output_check_paths(run_output *output, const run_plan *plan, const parsed_arguments *args, error_info *error) {
    *output = (run_output){.plan = plan};
    if (plan->is_single_frame) return declare_single_frame_files(plan, error);
    if (args->values[FLAG_RANGE] && !plan->timeline.is_real_time) output->mode = RUN_MODE_RANGE;
    if (args->values[FLAG_SHARD]) output->mode = RUN_MODE_SHARD;
    const char *replay = args->values[FLAG_REPLAY];
    output->preserves_trace = replay && path_is_same_file(replay, get_trace_path(plan).text) &&
                              timeline_reproduces_trace(&plan->timeline, plan->scenario, replay);
    return declare_run_files(output, error) && check_directory(output, error);
}

static bool remove_earlier_run(const run_output *output, const run_inventory *earlier, error_info *error) {
    /* The trace goes first, because it marks a run as complete. */
    if (!output->preserves_trace && !file_remove(get_trace_path(output->plan).text, error)) return false;
    for (int i = 0; i < earlier->frame_files.count; i++) {
        const frame_file file = earlier->frame_files.items[i];
        if (!frame_set_contains(&earlier->written, file.frame, file.layer)) continue;
        if (!file_remove(run_plan_get_frame_path(output->plan, file.frame, file.layer).text, error)) return false;
    }
    return true;
}

static bool write_metadata(const run_output *output, cJSON *metadata, const frame_set *written, error_info *error) {
    cJSON_DeleteItemFromObjectCaseSensitive(metadata, RUN_WRITTEN_KEY);
    cJSON_AddItemToObject(metadata, RUN_WRITTEN_KEY, frame_set_to_json(written));
    return atomic_file_write_json(get_metadata_path(output->plan).text, metadata, error);
}

/* The caller holds the mutex. */
static bool acquire_directory(const run_output *output, const run_inventory *earlier, cJSON *metadata,
                              error_info *error) {
    const char *difference = find_difference(earlier->metadata, metadata);
    const bool adds_to_run = output->mode != RUN_MODE_EXCLUSIVE && !difference;
    const bool is_only_user = run_lock_try_exclusive(&output->lock);
    if (!is_only_user && !(adds_to_run && run_lock_try_shared(&output->lock)))
        return reject_concurrent_run(output->plan, error);
    if (output->mode == RUN_MODE_SHARD && earlier->metadata && difference)
        return error_set(
            error, ERROR_INPUT,
            "%s: this directory contains a run with another %s, and a shard only adds to an identical one; "
            "empty the directory, or choose another --out",
            output->plan->output_path.text, difference);
    if (!check_existing_files(output, earlier, !adds_to_run, error)) return false;
    if (!is_only_user) return true;
    if (!adds_to_run && earlier->metadata && !remove_earlier_run(output, earlier, error)) return false;
    const frame_set written = adds_to_run ? earlier->written : (frame_set){};
    if (!run_journal_reset(&output->lock, &written, error) || !write_metadata(output, metadata, &written, error))
        return false;
    if (output->mode != RUN_MODE_EXCLUSIVE) run_lock_try_shared(&output->lock);
    return true;
}

bool run_output_begin(run_output *output, cJSON *metadata, error_info *error) {
    const char *directory = output->plan->output_path.text;
    if (!file_create_directory(directory, error) || !run_lock_open(&output->lock, directory, error)) return false;
    run_inventory earlier;
    const bool is_acquired = run_inventory_read(&earlier, directory, &output->lock, error) &&
                             acquire_directory(output, &earlier, metadata, error);
    run_inventory_free(&earlier);
    if (is_acquired) {
        run_lock_release_mutex(&output->lock);
    } else {
        run_lock_close(&output->lock);
    }
    return is_acquired;
}

bool run_output_write_frame(const run_output *output, int frame, render_layer layer, const image_buffer *pixels,
                            error_info *error) {
    const char *directory = output->plan->output_path.text;
    const file_path path = run_plan_get_frame_path(output->plan, frame, layer);
    if (output->plan->is_single_frame) return atomic_file_write_png(path.text, pixels, error);
    atomic_file file;
    if (!atomic_file_open(&file, path.text, error)) return false;
    const png_buffer png = png_encode(pixels);
    fwrite(png.bytes, 1, png.size, file.stream);
    fflush(file.stream);
    atomic_file_check_stream(&file, error);
    mem_free(png.bytes);
    /* Another program may have created the file since the run began. */
    if (path_exists(path.text) && !run_journal_contains_frame(directory, frame, layer))
        reject_foreign_file(path.text, error);
    if (error_is_none(error)) run_journal_add_frame(directory, frame, layer, error);
    return atomic_file_close(&file, error);
}

void run_output_end(const run_output *output, cJSON *metadata, error_info *error) {
    run_lock_acquire_mutex(&output->lock);
    if (run_lock_try_exclusive(&output->lock)) {
        /* A separate error, because nothing is written through one that is already set. */
        error_info end_error = {};
        run_inventory inventory;
        if (run_inventory_read(&inventory, output->plan->output_path.text, &output->lock, &end_error) &&
            write_metadata(output, metadata, &inventory.written, &end_error))
            run_journal_reset(&output->lock, &(frame_set){}, &end_error);
        run_inventory_free(&inventory);
        if (!error_is_none(&end_error)) error_set(error, end_error.kind, "%s", end_error.message);
    }
    run_lock_close(&output->lock);
}
