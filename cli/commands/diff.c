/* `fogsim diff`: compares two PNG files, or two directory trees of them, with the golden comparison. */
#include "cli/commands/commands.h"
#include "cli/golden/image_check.h"
#include "cli/options/option_parsers.h"
#include "cli/output/output_guard.h"
#include "cli/platform/system_info.h"
#include "cli/report/report.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const parsed_arguments *args;
    const char *expected, *actual; /* Two files, or two directories. */
    bool compares_directories;
    compare_options options;
    VEC(pixel_rect) ignored_rects; /* The storage of `options.ignored_rects`. */
    test_results results;
    path_list names; /* Relative paths of the images in either directory; one check group each. */
} diff_state;

typedef struct {
    file_path path;
    image_file image;
} read_task;

static void *read_image(void *context) {
    read_task *task = context;
    task->image = image_file_read(task->path.text);
    return nullptr;
}

/* Reads the two files in parallel, because decoding dominates the run time. */
static void read_image_pair(read_task *first, read_task *second) {
    pthread_t thread;
    const bool has_thread = pthread_create(&thread, nullptr, read_image, first) == 0;
    read_image(second);
    if (has_thread) {
        pthread_join(thread, nullptr);
    } else {
        read_image(first);
    }
}

static void check_readable(const diff_state *state, const image_file *image, check_result *result, error_info *error) {
    if (!image->reason) return;
    check_result_add_failure(result, image->reason, "%s", image->error_message.text);
    if (!state->compares_directories || image->reason != FAILURE_MISSING)
        error_set(error, ERROR_INPUT, "%s", image->error_message.text);
}

/* Fails unless every ignored rectangle is within `image`, and at least one of its pixels is left to compare. */
static bool check_ignored_rects(pixel_rect_list rects, const char *path, const image_buffer *image, error_info *error) {
    const int index = pixel_rect_list_find_invalid(rects, (pixel_rect){0, 0, image->width, image->height});
    if (index >= 0) {
        const pixel_rect rect = rects.items[index];
        return error_set(error, ERROR_INPUT,
                         "--ignore %d,%d,%d,%d: expected a non-empty X,Y,WIDTH,HEIGHT within %s, which is %dx%d",
                         rect.x, rect.y, rect.width, rect.height, path, image->width, image->height);
    }
    return !pixel_rect_list_covers_image(rects, image->width, image->height) ||
           error_set(error, ERROR_INPUT,
                     "--ignore: the rectangles cover all %dx%d pixels of %s, so none would be compared", image->width,
                     image->height, path);
}

static void compare_pair(diff_state *state, const char *name, file_path expected_path, file_path actual_path,
                         error_info *error) {
    const double start_time = system_info_get_monotonic_time();
    read_task expected = {.path = expected_path}, actual = {.path = actual_path};
    read_image_pair(&expected, &actual);
    const image_buffer *expected_pixels = &expected.image.pixels, *actual_pixels = &actual.image.pixels;
    check_group *group = test_results_add_group(&state->results, name);
    check_result *result =
        &test_results_add_check(&state->results, group, CHECK_IMAGE, path_get_basename(name))->result;
    check_readable(state, &expected.image, result, error);
    check_readable(state, &actual.image, result, error);
    if (!result->reason &&
        check_ignored_rects(state->options.ignored_rects, expected_path.text, expected_pixels, error) &&
        image_check_compare_images(result, expected_path.text, expected_pixels, actual_pixels, &state->options))
        image_check_apply_limits(result, &state->options);

    const bool is_in_report = result->reason && state->args->values[FLAG_REPORT];
    if (is_in_report) {
        image_check_store_file(result, IMAGE_ROLE_EXPECTED, &expected.image, state->results.store, error);
        image_check_store_file(result, IMAGE_ROLE_ACTUAL, &actual.image, state->results.store, error);
    }
    if (is_in_report || (state->args->values[FLAG_DIFFERENCE] && (result->reason || !state->compares_directories)))
        image_check_store_difference(result, expected_pixels, actual_pixels, &state->options, state->results.store,
                                     error);
    image_file_free(&expected.image);
    image_file_free(&actual.image);
    result->seconds = system_info_get_monotonic_time() - start_time;
}

/* Fills `names` with the PNG files of both directories. */
static bool list_images(diff_state *state, error_info *error) {
    path_list files = {};
    path_list_files_recursive(state->expected, &state->results.arena, &files, error);
    path_list_files_recursive(state->actual, &state->results.arena, &files, error);
    for (int i = 0; i < files.count; i++) {
        const char *name = files.items[i];
        const bool is_duplicate = i > 0 && strcmp(name, files.items[i - 1]) == 0;
        if (path_has_extension(name, ".png") && !is_duplicate) VEC_PUSH(state->names, name);
    }
    mem_free(files.items);
    if (state->names.count == 0)
        error_set(error, ERROR_INPUT, "found no PNG file in %s or %s", state->expected, state->actual);
    return error_is_none(error);
}

static void compare_directories(diff_state *state, error_info *error) {
    for (int i = 0; i < state->names.count && error_is_none(error); i++) {
        const char *name = state->names.items[i];
        compare_pair(state, name, path_join(state->expected, name), path_join(state->actual, name), error);
    }
}

/* The limits are scenario keys, so loading an empty scenario with the overrides parses and validates them. */
static bool read_overrides(diff_state *state, error_info *error) {
    const argument_list *overrides = &state->args->all_values[FLAG_SET];
    if (overrides->count == 0) return true;
    for (int i = 0; i < overrides->count; i++)
        if (strncmp(overrides->items[i], "golden.", strlen("golden.")) != 0)
            return error_set(error, ERROR_INPUT, "--set %.200s: expected a limit, such as golden.threshold=5",
                             overrides->items[i]);
    /* With goldens disabled, the loader does not check `golden.ignore` against the scenario's own size. */
    static const char empty_scenario[] = "{\"golden\": {\"enabled\": false}}";
    loaded_scenario *scenario =
        scenario_load(&(scenario_source){"fogsim diff", empty_scenario, overrides->items, overrides->count}, error);
    if (!scenario) return false;
    state->options = COMPARE_OPTIONS_FROM_SPEC(scenario->spec.golden);
    const pixel_rect_list rects = scenario->spec.golden.ignore;
    for (int i = 0; i < rects.count; i++) VEC_PUSH(state->ignored_rects, rects.items[i]);
    scenario_free(scenario);
    return true;
}

static bool read_options(diff_state *state, error_info *error) {
    state->options = COMPARE_DEFAULT_OPTIONS;
    if (!read_overrides(state, error)) return false;
    const argument_list *values = &state->args->all_values[FLAG_IGNORE];
    for (int i = 0; i < values->count; i++) {
        pixel_rect rect;
        if (!option_parse_pixel_rect(FLAG_IGNORE, values->items[i], &rect, error)) return false;
        VEC_PUSH(state->ignored_rects, rect);
    }
    state->options.ignored_rects = (pixel_rect_list){state->ignored_rects.items, state->ignored_rects.count};
    return state->ignored_rects.count <= COMPARE_MAX_IGNORED_RECTS ||
           error_set(error, ERROR_INPUT, "--ignore: %d rectangles exceed the limit of %d", state->ignored_rects.count,
                     COMPARE_MAX_IGNORED_RECTS);
}

static bool check_arguments(const diff_state *state, error_info *error) {
    const char *const inputs[] = {state->expected, state->actual}, *output_path = state->args->values[FLAG_DIFFERENCE];
    for (int i = 0; i < COUNT_OF(inputs); i++) {
        if (!path_exists(inputs[i])) return error_set(error, ERROR_INPUT, "%s: no such file or directory", inputs[i]);
    }
    if (state->compares_directories != path_is_directory(state->actual))
        return error_set(error, ERROR_INPUT, "%s and %s: expected two PNG files, or two directories", state->expected,
                         state->actual);
    if (output_path && path_has_extension(output_path, ".png") == state->compares_directories)
        return option_reject_value(state->args, FLAG_DIFFERENCE, error,
                                   state->compares_directories ? "a directory to match the operands" : "a .png file");
    return true;
}

static bool declare_outputs(const diff_state *state, error_info *error) {
    void (*const add_input)(const char *) =
        state->compares_directories ? output_guard_add_input_tree : output_guard_add_input;
    add_input(state->expected);
    add_input(state->actual);
    if (!report_declare_outputs(state->args, error)) return false;
    const char *output_path = state->args->values[FLAG_DIFFERENCE];
    if (!state->compares_directories) return output_guard_declare_file(FLAG_DIFFERENCE, output_path, error);
    for (int i = 0; output_path && i < state->names.count; i++)
        if (!output_guard_check_path(FLAG_DIFFERENCE, path_join(output_path, state->names.items[i]).text, error))
            return false;
    return true;
}

static void report_results(const diff_state *state, error_info *error) {
    const char *output_path = state->args->values[FLAG_DIFFERENCE];
    for (int i = 0; i < state->results.groups.count; i++) {
        const check_group *group = &state->results.groups.items[i];
        const check_result *result = &group->checks.items[0].result;
        if (result->reason || !state->compares_directories)
            printf("%s %s: %s\n", result->reason ? "FAIL" : "ok", group->name, result->message.text);
        if (!output_path || !result->images[IMAGE_ROLE_DIFFERENCE].size) continue;
        const file_path path = state->compares_directories ? path_join(output_path, state->names.items[i])
                                                           : path_format("%s", output_path);
        blob_store_write_file(state->results.store, result->images[IMAGE_ROLE_DIFFERENCE], path.text, error);
    }
    if (state->compares_directories) puts(test_results_format_summary(&state->results).text);
    report_write_outputs(&state->results, state->args, error);
}

static bool execute_diff(const parsed_arguments *args, error_info *error) {
    diff_state state = {.args = args, .expected = args->operands.items[0], .actual = args->operands.items[1]};
    state.compares_directories = path_is_directory(state.expected);
    if (test_results_init(&state.results, "diff", "image", error) && check_arguments(&state, error) &&
        read_options(&state, error) && (!state.compares_directories || list_images(&state, error)) &&
        declare_outputs(&state, error)) {
        if (state.compares_directories) {
            compare_directories(&state, error);
        } else {
            compare_pair(&state, state.actual, path_format("%s", state.expected), path_format("%s", state.actual),
                         error);
        }
        if (error_is_none(error)) report_results(&state, error);
    }
    const bool passed = test_results_count_failed_groups(&state.results) == 0;
    mem_free(state.names.items);
    mem_free(state.ignored_rects.items);
    test_results_free(&state.results);
    return passed;
}

const command_spec diff_command = {
    .name = "diff",
    .operands = "EXPECTED ACTUAL",
    .summary = "Compare two PNG files, or two directories of them, from any renderer.\n"
               "The limits are those of a golden; override one with, for example, --set golden.threshold=5.",
    .example = "fogsim diff before.png after.png --out diff.png",
    .min_operands = 2,
    .max_operands = 2,
    .flag_mask =
        FLAG_BIT(DIFFERENCE) | FLAG_BIT(IGNORE) | FLAG_BIT(REPORT) | FLAG_BIT(JUNIT) | FLAG_BIT(JSON) | FLAG_BIT(SET),
    .run = execute_diff};
