/* Serializes test results as the JSON of --json and report.json. */
#include "cli/report/report_json.h"

#include "cli/base/renderer_version.h"
#include "cli/options/option_parsers.h"
#include "cli/report/report_layout.h"
#include "core/snapshot/json_builder.h"

#include <fogsim/version.h>
#include <math.h>

/* The indentation levels of the members of a group and of a check. */
static constexpr int GROUP_DEPTH = 3;
static constexpr int CHECK_DEPTH = 5;

static void add_shift(cJSON *object, const char *key, mean_shift shift) {
    constexpr double ROUNDING_SCALE = 1e4; /* Four decimal places. */
    /* Adding 0.0 turns -0 into 0. */
    for (int i = 0; i < COUNT_OF(shift.rgba); i++)
        shift.rgba[i] = round(shift.rgba[i] * ROUNDING_SCALE) / ROUNDING_SCALE + 0.0;
    json_builder_add_numbers(object, key, shift.rgba, COUNT_OF(shift.rgba));
}

static void add_region(cJSON *object, const region_statistics *region) {
    cJSON_AddNumberToObject(object, "pixels", region->pixel_count);
    cJSON_AddNumberToObject(object, "outliers", region->outlier_count);
    add_shift(object, "mean_shift", region->shift);
}

static void add_comparison(cJSON *object, const image_comparison *comparison) {
    add_region(object, &comparison->overall);
    if (comparison->ignored_pixel_count) cJSON_AddNumberToObject(object, "ignored", comparison->ignored_pixel_count);
    cJSON_AddNumberToObject(object, "changed", comparison->changed_pixel_count);
    cJSON_AddNumberToObject(object, "largest", comparison->max_difference);
    cJSON_AddNumberToObject(object, "window_outliers", comparison->max_window_outliers);
    add_shift(object, "tile_shift", comparison->tile_shift);
    cJSON *regions = cJSON_AddObjectToObject(object, "regions");
    for (int i = 0; i < comparison->region_count; i++)
        add_region(cJSON_AddObjectToObject(regions, comparison->regions[i].name), &comparison->regions[i]);
}

static cJSON *append_result_object(cJSON *array, const char *name, bool passed) {
    cJSON *item = json_builder_append_object(array);
    cJSON_AddStringToObject(item, "name", name);
    cJSON_AddBoolToObject(item, "passed", passed);
    return item;
}

/* Adds stored JSON as text, which takes a tenth of the memory of its nodes. `depth` is the indentation of `key`. */
static void add_stored_json(cJSON *object, const char *key, int depth, blob_store store, blob_ref blob,
                            error_info *error) {
    const file_contents stored = blob_store_get_bytes(store, blob, error);
    VEC(char) text = {};
    for (size_t i = 0; i <= stored.size; i++) {
        VEC_PUSH(text, stored.bytes[i]);
        for (int level = 0; level < depth && stored.bytes[i] == '\n'; level++) VEC_PUSH(text, '\t');
    }
    cJSON_AddRawToObject(object, key, text.items);
    free(text.items);
    free(stored.bytes);
}

static void add_image_paths(cJSON *object, const test_results *results, const check_group *group,
                            const test_check *check) {
    if (check->frame && check_result_reports_image(&check->result, IMAGE_ROLE_ACTUAL))
        cJSON_AddStringToObject(object, "actual", report_get_actual_image_path(group->name, check->frame).text);
    if (!check_result_reports_any_image(&check->result)) return;
    cJSON *images = cJSON_AddObjectToObject(object, "images");
    for (image_role role = 0; role < IMAGE_ROLE_COUNT; role++)
        if (check_result_reports_image(&check->result, role))
            cJSON_AddStringToObject(images, image_role_names[role],
                                    report_get_image_path(results, group, check, role).text);
}

/* Returns the object that it has appended to `array`. */
static cJSON *append_check(cJSON *array, const test_check *check, blob_store store, error_info *error) {
    const check_result *result = &check->result;
    cJSON *item = append_result_object(array, check->name, !result->reason);
    if (result->reason) {
        cJSON_AddStringToObject(item, "fault", failure_reason_names[result->reason]);
        cJSON_AddStringToObject(item, "message", result->message.text);
    }
    if (result->comparison.overall.pixel_count)
        add_comparison(cJSON_AddObjectToObject(item, "comparison"), &result->comparison);
    if (check->divergence_range[0])
        cJSON_AddItemToObject(item, "divergence",
                              cJSON_CreateIntArray(check->divergence_range, COUNT_OF(check->divergence_range)));
    if (!check->frame) return item;
    cJSON_AddNumberToObject(item, "frame", check->frame);
    add_stored_json(item, "state", CHECK_DEPTH, store, check->snapshot, error);
    return item;
}

cJSON *report_json_create(const test_results *results, const parsed_arguments *args, report_json_kind kind,
                          error_info *error) {
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "version", REPORT_VERSION);
    cJSON_AddStringToObject(root, "fogsim", FOGSIM_VERSION);
    cJSON_AddStringToObject(root, "command", results->command);
    cJSON_AddBoolToObject(root, "passed", !results->is_incomplete && test_results_count_failed_groups(results) == 0);
    if (results->driver_info.backend != BACKEND_AUTO) {
        cJSON_AddStringToObject(root, "backend", gl_backend_names[results->driver_info.backend]);
        cJSON_AddStringToObject(root, "mesa", results->driver_info.version);
        cJSON_AddStringToObject(root, "renderer", results->driver_info.renderer);
        cJSON_AddNumberToObject(root, RENDERER_VERSION_KEY, results->renderer_version);
    }
    cJSON *groups = cJSON_AddArrayToObject(root, "results");
    for (int group_index = 0; group_index < results->groups.count; group_index++) {
        const check_group *group = &results->groups.items[group_index];
        cJSON *item = append_result_object(groups, group->name, check_group_count_failures(group) == 0);
        if (group->fingerprint) json_builder_add_hash(item, "fingerprint", group->fingerprint);
        if (group->approve_command) cJSON_AddStringToObject(item, "accept", group->approve_command);
        if (group->note) cJSON_AddStringToObject(item, "note", group->note);
        if (group->checks.count == 0) cJSON_AddTrueToObject(item, "skipped");
        if (kind == REPORT_JSON_IN_DIRECTORY && group->digest.size)
            add_stored_json(item, "digest", GROUP_DEPTH, results->store, group->digest, error);
        cJSON *checks = cJSON_AddArrayToObject(item, "checks");
        for (int i = 0; i < group->checks.count; i++) {
            cJSON *check = append_check(checks, &group->checks.items[i], results->store, error);
            if (kind == REPORT_JSON_IN_DIRECTORY) add_image_paths(check, results, group, &group->checks.items[i]);
        }
    }
    option_add_to_json(args, FLAG_SET, root);
    if (args->values[FLAG_SHARD]) cJSON_AddStringToObject(root, "shard", args->values[FLAG_SHARD]);
    return root;
}
