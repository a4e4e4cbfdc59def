/* Checks, invalidates and replaces the files of a report directory. */
#include "cli/report/report_directory.h"

#include "cli/options/option_parsers.h"
#include "cli/output/atomic_file.h"
#include "cli/output/file_operations.h"
#include "cli/output/output_guard.h"
#include "cli/report/report_html.h"
#include "cli/report/report_json.h"
#include "cli/report/report_layout.h"
#include "cli/report/report_reader.h"
#include "core/json/accessors.h"
#include "core/snapshot/json_builder.h"

#include <string.h>

#define STALE_IMAGES_KEY "stale_images"

static const char *const image_directories[] = {REPORT_ACTUAL_DIRECTORY, REPORT_COMPARISON_DIRECTORY};

typedef struct {
    const char *path;
    blob_ref png;
} image_output;

/* The images of the report in a directory: those to remove, and those to write. */
typedef struct {
    const char *directory;
    path_list previous_images; /* Relative to `directory`. */
    VEC(image_output) new_images;
    mem_arena arena;
} report_images;

static void free_images(report_images *images) {
    mem_free(images->previous_images.items);
    mem_free(images->new_images.items);
    arena_free(&images->arena);
}

/* Adds the string `node`, if it names a PNG file in one of the `image_directories`. `node` may be null. */
static void add_previous_image(report_images *images, const cJSON *node) {
    const char *name = cJSON_GetStringValue(node);
    if (!name || !path_has_extension(name, ".png")) return;
    for (int i = 0; i < COUNT_OF(image_directories); i++) {
        const file_path image_directory = path_join(images->directory, image_directories[i]);
        if (!path_is_within(path_join(images->directory, name).text, image_directory.text)) continue;
        VEC_PUSH(images->previous_images, arena_copy_string(&images->arena, name));
        return;
    }
}

static void list_previous_images(report_images *images, const cJSON *report) {
    const cJSON *group, *check, *image;
    cJSON_ArrayForEach(image, json_get_member(report, STALE_IMAGES_KEY)) add_previous_image(images, image);
    cJSON_ArrayForEach(group, json_get_member(report, "results")) {
        cJSON_ArrayForEach(check, json_get_member(group, "checks")) {
            add_previous_image(images, json_get_member(check, "actual"));
            cJSON_ArrayForEach(image, json_get_member(check, "images")) add_previous_image(images, image);
        }
    }
}

/* One shard's report must not hide another's failures. */
static bool check_shard(const cJSON *previous_report, const parsed_arguments *args, error_info *error) {
    const char *shard = args->values[FLAG_SHARD];
    const char *previous_shard = json_get_string(previous_report, "shard");
    if (!shard || !*previous_shard || strcmp(shard, previous_shard) == 0) return true;
    return option_reject_value(args, FLAG_REPORT, error,
                               "a directory for each shard; this one has the report of shard %.20s", previous_shard);
}

static bool check_no_image_directory(const parsed_arguments *args, error_info *error) {
    for (int i = 0; i < COUNT_OF(image_directories); i++)
        if (path_exists(path_join(args->values[FLAG_REPORT], image_directories[i]).text))
            return option_reject_value(args, FLAG_REPORT, error,
                                       "a new directory, or an earlier report's; this one has another %s",
                                       image_directories[i]);
    return true;
}

/* Initializes `images`, which the caller frees. Fails unless the directory has no report files, or has a previous
 * report that may be replaced. */
static bool read_previous_report(report_images *images, const parsed_arguments *args, error_info *error) {
    const char *directory = args->values[FLAG_REPORT];
    *images = (report_images){.directory = directory};
    loaded_report previous;
    error_info load_error = {};
    if (report_load(&previous, directory, &load_error)) {
        if (check_shard(previous.document.root, args, error)) list_previous_images(images, previous.document.root);
    } else if (path_exists(previous.json_path.text)) {
        error_set(error, ERROR_INPUT, "--report %.200s: %s", directory, load_error.message);
    } else {
        check_no_image_directory(args, error);
    }
    json_free(&previous.document);
    for (int i = 0; i < images->previous_images.count && error_is_none(error); i++)
        output_guard_check_path(FLAG_REPORT, path_join(directory, images->previous_images.items[i]).text, error);
    return error_is_none(error);
}

bool report_directory_declare(const parsed_arguments *args, error_info *error) {
    const char *directory = args->values[FLAG_REPORT];
    if (path_exists(directory) && !path_is_directory(directory))
        return option_reject_value(args, FLAG_REPORT, error, "a directory");
    if (!output_guard_declare_file(FLAG_REPORT, path_join(directory, REPORT_PAGE_FILE).text, error) ||
        !output_guard_declare_file(FLAG_REPORT, path_join(directory, REPORT_JSON_FILE).text, error))
        return false;
    for (int i = 0; i < COUNT_OF(image_directories); i++)
        if (!output_guard_declare_tree(FLAG_REPORT, path_join(directory, image_directories[i]).text, error))
            return false;
    report_images images;
    read_previous_report(&images, args, error);
    free_images(&images);
    return error_is_none(error);
}

/* report.json stays, as the proof that fogsim created the image directories. The images stay until the new report is
 * written, because a scenario that has not been loaded yet may read one. */
void report_directory_invalidate(const parsed_arguments *args, error_info *error) {
    const char *directory = args->values[FLAG_REPORT];
    const file_path json_path = path_join(directory, REPORT_JSON_FILE);
    if (!path_exists(json_path.text)) return;
    report_images images;
    if (read_previous_report(&images, args, error) && file_remove(path_join(directory, REPORT_PAGE_FILE).text, error)) {
        const test_results incomplete = {.command = "test", .is_incomplete = true};
        cJSON *json = report_json_create(&incomplete, args, REPORT_JSON_IN_DIRECTORY, error);
        json_builder_add_strings(json, STALE_IMAGES_KEY, images.previous_images.items, images.previous_images.count);
        atomic_file_write_json(json_path.text, json, error);
        cJSON_Delete(json);
    }
    free_images(&images);
}

static void add_new_image(report_images *images, const char *name, blob_ref png) {
    const char *path = arena_copy_string(&images->arena, path_join(images->directory, name).text);
    VEC_PUSH(images->new_images, (image_output){path, png});
}

static void add_check_images(report_images *images, const test_results *results, const check_group *group,
                             const test_check *check) {
    for (image_role role = 0; role < IMAGE_ROLE_COUNT; role++) {
        if (!check_result_reports_image(&check->result, role)) continue;
        const file_path name = report_get_image_path(results, group, check, role);
        add_new_image(images, name.text, check->result.images[role]);
        if (role != IMAGE_ROLE_ACTUAL || !check->frame) continue;
        const file_path approval_name = report_get_actual_image_path(group->name, check->frame);
        if (strcmp(approval_name.text, name.text) != 0)
            add_new_image(images, approval_name.text, check->result.images[role]);
    }
}

/* Lists the images of `results`, and fails if one may not be written. */
static bool list_new_images(report_images *images, const test_results *results, error_info *error) {
    for (int group_index = 0; group_index < results->groups.count; group_index++) {
        const check_group *group = &results->groups.items[group_index];
        for (int i = 0; i < group->checks.count; i++) add_check_images(images, results, group, &group->checks.items[i]);
    }
    for (int i = 0; i < images->new_images.count && error_is_none(error); i++)
        output_guard_check_path(FLAG_REPORT, images->new_images.items[i].path, error);
    return error_is_none(error);
}

/* report.json is written between the removals and the writes, so that it always lists every image that exists. */
static bool replace_json_and_images(const report_images *images, const test_results *results,
                                    const parsed_arguments *args, error_info *error) {
    for (int i = 0; i < images->previous_images.count; i++)
        if (!file_remove(path_join(images->directory, images->previous_images.items[i]).text, error)) return false;
    cJSON *json = report_json_create(results, args, REPORT_JSON_IN_DIRECTORY, error);
    if (error_is_none(error)) atomic_file_write_json(path_join(images->directory, REPORT_JSON_FILE).text, json, error);
    cJSON_Delete(json);
    for (int i = 0; i < images->new_images.count && error_is_none(error); i++)
        blob_store_write_file(results->store, images->new_images.items[i].png, images->new_images.items[i].path, error);
    return error_is_none(error);
}

static void write_page(const test_results *results, const char *path, error_info *error) {
    atomic_file page;
    if (!atomic_file_open(&page, path, error)) return;
    report_html_write(page.stream, results, error);
    if (atomic_file_close(&page, error)) printf("Report: %s\n", path);
}

/* The page is removed first and written last, so that an incomplete report never shows a previous result. */
void report_directory_write(const test_results *results, const parsed_arguments *args, error_info *error) {
    const file_path page_path = path_join(args->values[FLAG_REPORT], REPORT_PAGE_FILE);
    report_images images;
    /* The directory is checked again, because another shard may have finished in the meantime. */
    if (read_previous_report(&images, args, error) && list_new_images(&images, results, error) &&
        file_remove(page_path.text, error) && replace_json_and_images(&images, results, args, error))
        write_page(results, page_path.text, error);
    free_images(&images);
}
