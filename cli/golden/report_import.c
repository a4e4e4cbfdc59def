/* Checks that a report has the same scenario, snapshots and digest as this run, and imports its images. */
#include "cli/golden/report_import.h"

#include "cli/base/renderer_version.h"
#include "cli/digest/digest_diff.h"
#include "cli/golden/approve_hint.h"
#include "cli/golden/image_check.h"
#include "cli/golden/snapshot_diff.h"
#include "cli/report/report_layout.h"
#include "cli/report/report_reader.h"
#include "core/base/string_util.h"
#include "core/json/accessors.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name; /* First, for string_compare_indirect. */
    const cJSON *json;
} reported_scenario;

typedef VEC(reported_scenario) scenario_index;

/* Returns the scenarios that `report` has checked, sorted by name. */
static scenario_index index_scenarios(const loaded_report *report) {
    scenario_index index = {};
    const cJSON *group;
    cJSON_ArrayForEach(group, json_get_member(report->document.root, "results")) {
        if (json_get_member(group, "fingerprint"))
            VEC_PUSH(index, (reported_scenario){json_get_string(group, "name"), group});
    }
    VEC_SORT(index, string_compare_indirect);
    return index;
}

static const cJSON *find_scenario(const scenario_index *index, const char *name) {
    if (index->count == 0) return nullptr;
    const reported_scenario *found =
        bsearch(&name, index->items, (size_t)index->count, sizeof *found, string_compare_indirect);
    return found ? found->json : nullptr;
}

static void import_image(check_result *result, const char *path, const image_file *golden, image_size size,
                         blob_store store, error_info *error) {
    image_file image = image_file_read(path);
    if (image.reason) {
        error_set(error, ERROR_INPUT, "%s", image.error_message.text);
    } else if (image.pixels.width != size.width || image.pixels.height != size.height) {
        error_set(error, ERROR_INPUT, "%s: expected an image of %dx%d, found %dx%d", path, size.width, size.height,
                  image.pixels.width, image.pixels.height);
    } else if (!image_file_has_pixels(golden, &image.pixels)) {
        check_result_add_failure(result, FAILURE_DRAWING, "taken from %s", path);
        image_check_store_file(result, IMAGE_ROLE_ACTUAL, &image, store, error);
    }
    image_file_free(&image);
}

/* Returns the reason why the frame of `check` cannot be imported, or an empty string. `reported_check` may be null. */
static string_buffer import_frame(test_run *run, int index, test_check *check, const loaded_report *report,
                                  const cJSON *reported_check, error_info *error) {
    const suite_entry *entry = &run->suite.entries.items[index];
    cJSON *state = blob_store_get_json(run->results.store, check->snapshot, error);
    const string_buffer changes = snapshot_diff_format_changes(json_get_member(reported_check, "state"), state);
    cJSON_Delete(state);
    if (!reported_check) return string_buffer_format("the report lacks %s", check->name);
    if (*changes.text)
        return string_buffer_format("at %s, the report's simulation is not this one: %s", check->name, changes.text);
    image_file golden = image_file_read(suite_get_golden_path(&run->suite, entry->name, check->frame).text);
    const bool has_image = json_get_member(reported_check, "actual");
    if (has_image) {
        const file_path path = path_join(
            report->directory, report_get_actual_image_path(run->results.groups.items[index].name, check->frame).text);
        import_image(&check->result, path.text, &golden, entry->size, run->results.store, error);
    }
    image_file_free(&golden);
    if (has_image || !golden.reason) return (string_buffer){};
    return string_buffer_format("the report has no image for %s, and %s", check->name, golden.error_message.text);
}

static string_buffer describe_version_mismatch(const loaded_report *report, const parsed_arguments *args) {
    cJSON *local_json = cJSON_CreateObject();
    option_add_to_json(args, FLAG_SET, local_json);
    const string_buffer local_flags = approve_hint_format_set_flags(local_json->child);
    const string_buffer report_flags = approve_hint_format_set_flags(json_get_member(report->document.root, "set"));
    cJSON_Delete(local_json);
    string_buffer message = string_buffer_format("the report is of another version of this scenario");
    if (strcmp(local_flags.text, report_flags.text) == 0) return message;
    string_buffer_append(&message, ": ", "it was made %s %s, so run approve with the same flags",
                         *report_flags.text ? "with" : "without", *report_flags.text ? report_flags.text : "--set");
    return message;
}

/* Returns how the run in the report differs from this one. A report without a digest of DIGEST_VERSION has no
 * difference. */
static string_buffer compare_digests(blob_store store, const check_group *group, const cJSON *reported,
                                     error_info *error) {
    cJSON *json = blob_store_get_json(store, group->digest, error);
    run_digest *local = digest_from_json(json);
    run_digest *remote = digest_from_json(json_get_member(reported, "digest"));
    string_buffer difference = {};
    if (local && remote && local->frame_count != remote->frame_count) {
        difference = string_buffer_format("frame count %d → %d", remote->frame_count, local->frame_count);
    } else if (local && remote) {
        /* The scenario is no longer loaded, so the message has playback times. */
        difference = digest_diff_compute(remote, local, local->frame_count, &(time_warp){}).message;
    }
    mem_free(remote);
    mem_free(local);
    cJSON_Delete(json);
    return difference;
}

static string_buffer import_scenario(test_run *run, int index, const loaded_report *report, const cJSON *reported,
                                     error_info *error) {
    const check_group *group = &run->results.groups.items[index];
    if (strtoull(json_get_string(reported, "fingerprint"), nullptr, 16) != group->fingerprint)
        return describe_version_mismatch(report, run->suite.args);
    string_buffer message = {};
    const cJSON *checks = json_get_member(reported, "checks");
    const cJSON *reported_check = checks ? checks->child : nullptr; /* Both lists are in order of frame. */
    for (int i = 0; i < run->suite.entries.items[index].golden_frames.count && !*message.text; i++) {
        test_check *check = &group->checks.items[i];
        while (reported_check && json_get_number(reported_check, "frame") != check->frame)
            reported_check = reported_check->next;
        message = import_frame(run, index, check, report, reported_check, error);
    }
    if (*message.text) return message;
    const string_buffer difference = compare_digests(run->results.store, group, reported, error);
    return *difference.text ? string_buffer_format("the report's run is not this one: %s", difference.text) : message;
}

bool report_import_results(test_run *run, const char *directory, approval_error *approval_errors, error_info *error) {
    loaded_report report;
    bool has_any_scenario = false;
    report_load(&report, directory, error);
    snprintf(run->results.driver_info.version, sizeof run->results.driver_info.version, "%s",
             json_get_string(report.document.root, "mesa"));
    run->results.renderer_version = renderer_version_from_json(report.document.root);
    const scenario_index index = index_scenarios(&report);
    for (int i = 0; i < run->suite.entries.count && error_is_none(error); i++) {
        const cJSON *reported = find_scenario(&index, run->results.groups.items[i].name);
        approval_errors[i].is_missing_from_report = !reported;
        if (reported && !run->suite.entries.items[i].has_error)
            approval_errors[i].message = import_scenario(run, i, &report, reported, error);
        if (reported) has_any_scenario = true;
    }
    mem_free(index.items);
    json_free(&report.document);
    if (!has_any_scenario)
        return error_set(error, ERROR_INPUT, "%s: this report has none of these scenarios", directory);
    return error_is_none(error);
}
