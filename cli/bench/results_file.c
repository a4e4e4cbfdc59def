/* Serializes benchmark results as JSON, and parses and validates them as a baseline. */
#include "cli/bench/results_file.h"

#include "cli/base/renderer_version.h"
#include "cli/output/atomic_file.h"
#include "cli/platform/system_info.h"
#include "core/base/string_util.h"
#include "core/json/accessors.h"
#include "core/snapshot/json_builder.h"
#include "render/renderer.h"

#include <fogsim/version.h>
#include <string.h>

static constexpr int RESULTS_FILE_VERSION = 1;

/* Returns the last phase that has a calibration time. */
static bench_phase get_last_phase(double drawn_frame_count) {
    return drawn_frame_count > 0 ? BENCH_PHASE_RENDER : BENCH_PHASE_SIMULATION;
}

static cJSON *create_rounded_number(double value) {
    constexpr double ROUNDING_SCALE = 1e6; /* Six decimal places. */
    return cJSON_CreateNumber(round(value * ROUNDING_SCALE) / ROUNDING_SCALE);
}

static void add_rounded_array(cJSON *object, const char *key, const double *values, int count) {
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (int i = 0; i < count; i++) cJSON_AddItemToArray(array, create_rounded_number(values[i]));
}

static cJSON *series_to_json(const timing_series *series, const timing_summary *summary) {
    cJSON *json = cJSON_CreateObject();
    for (timing_statistic statistic = 0; statistic < STATISTIC_COUNT; statistic++)
        cJSON_AddItemToObject(json, timing_statistic_names[statistic],
                              create_rounded_number(summary->statistics[statistic]));
    cJSON_AddItemToObject(json, "spread", create_rounded_number(summary->spread));
    add_rounded_array(json, "repeats_ms", series->repeat_totals_ms.items, series->repeat_totals_ms.count);
    return json;
}

static cJSON *run_to_json(const bench_run *run) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "scenario", run->name);
    json_builder_add_strings(json, "set", run->overrides.items, run->overrides.count);
    json_builder_add_strings(
        json, "sweep", run->sweep_count ? &run->overrides.items[run->overrides.count - run->sweep_count] : nullptr,
        run->sweep_count);
    cJSON_AddNumberToObject(json, "frames", run->frame_count);
    cJSON_AddNumberToObject(json, "drawn", run->drawn_frame_count);
    add_rounded_array(json, "size", (double[]){run->size.width, run->size.height}, 2);
    cJSON_AddItemToObject(json, "fps", create_rounded_number(run->fps));
    add_rounded_array(json, "repeats_fps", run->repeat_fps.items, run->repeat_fps.count);
    cJSON_AddItemToObject(json, "peak_rss_mb", create_rounded_number(run->peak_rss_mb));
    cJSON *calibration = cJSON_AddObjectToObject(json, "yardstick_us");
    for (bench_phase phase = 0; phase <= get_last_phase(run->drawn_frame_count); phase++)
        cJSON_AddItemToObject(calibration, bench_phase_names[phase],
                              create_rounded_number(bench_run_get_calibration_us(run, phase)));
    cJSON *systems = cJSON_AddObjectToObject(json, "systems");
    for (profile_zone zone = 0; zone < PROFILE_ZONE_COUNT; zone++)
        if (bench_run_has_zone(run, zone))
            cJSON_AddItemToObject(systems, profile_zone_names[zone],
                                  series_to_json(&run->series[zone], &run->summaries[zone]));
    return json;
}

bool results_file_write(const bench_plan *plan, const char *path, error_info *error) {
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "version", RESULTS_FILE_VERSION);
    cJSON_AddStringToObject(root, "fogsim", FOGSIM_VERSION);
    cJSON_AddStringToObject(root, "cpu", system_info_get_cpu_model().text);
    cJSON_AddNumberToObject(root, "jobs", plan->options.job_count);
    const char *const driver_fields[][2] = {{"backend", gl_backend_names[plan->driver_info.backend]},
                                            {"renderer", plan->driver_info.renderer},
                                            {"mesa", plan->driver_info.version}};
    for (int i = 0; i < COUNT_OF(driver_fields); i++)
        cJSON_AddItemToObject(root, driver_fields[i][0],
                              bench_plan_is_render_enabled(plan) ? cJSON_CreateString(driver_fields[i][1])
                                                                 : cJSON_CreateNull());
    cJSON_AddNumberToObject(root, RENDERER_VERSION_KEY, RENDERER_VERSION);
    cJSON_AddNumberToObject(root, "repeat", plan->repeat_count);
    cJSON *runs = cJSON_AddArrayToObject(root, "runs");
    for (int i = 0; i < plan->runs.count; i++) cJSON_AddItemToArray(runs, run_to_json(&plan->runs.items[i]));
    atomic_file_write_json(path, root, error);
    cJSON_Delete(root);
    return error_is_none(error);
}

typedef struct {
    results_file *file;
    error_info *error;
} results_reader;

/* Returns `node` if it is valid, and otherwise reports an error and returns null. This function and the other readers
 * accept the null that an earlier error returned, and then return null or 0. */
static const cJSON *validate_node(const results_reader *reader, const cJSON *node,
                                  cJSON_bool (*is_valid)(const cJSON *), const char *expected_type) {
    if (!node || is_valid(node)) return node;
    json_report_error(&reader->file->document, node, reader->error, "expected %s, found %s", expected_type,
                      json_describe_value(node).text);
    return nullptr;
}

static const cJSON *require_member(const results_reader *reader, const cJSON *object, const char *key) {
    const cJSON *found = json_get_member(validate_node(reader, object, cJSON_IsObject, "an object"), key);
    if (object && !found)
        json_report_error(&reader->file->document, object, reader->error,
                          "\"%s\" is missing; write this file again with --json", key);
    return found;
}

static cJSON_bool is_non_negative(const cJSON *node) {
    return cJSON_IsNumber(node) && node->valuedouble >= 0 && isfinite(node->valuedouble);
}

static cJSON_bool is_positive(const cJSON *node) {
    return is_non_negative(node) && node->valuedouble > 0;
}

static cJSON_bool is_size(const cJSON *node) {
    return cJSON_IsArray(node) && cJSON_GetArraySize(node) == 2 && is_non_negative(node->child) &&
           is_non_negative(node->child->next);
}

static cJSON_bool is_string_array(const cJSON *node) {
    const cJSON *item = node->child;
    while (cJSON_IsString(item)) item = item->next;
    return cJSON_IsArray(node) && !item;
}

static double read_non_negative(const results_reader *reader, const cJSON *object, const char *key) {
    const cJSON *node =
        validate_node(reader, require_member(reader, object, key), is_non_negative, "a number of 0 or more");
    return node ? node->valuedouble : 0;
}

static const char *read_label(const results_reader *reader, const cJSON *json) {
    const cJSON *name = validate_node(reader, require_member(reader, json, "scenario"), cJSON_IsString, "text");
    const cJSON *sweep =
        validate_node(reader, require_member(reader, json, "sweep"), is_string_array, "a list of text");
    const cJSON *item;
    argument_list values = {};
    cJSON_ArrayForEach(item, sweep) VEC_PUSH(values, item->valuestring);
    const char *label =
        bench_run_format_label(&reader->file->arena, name ? name->valuestring : "", values.items, values.count);
    mem_free(values.items);
    return label;
}

static results_file_run read_run(const results_reader *reader, const cJSON *json) {
    results_file_run run = {.label = read_label(reader, json), .name = json_get_string(json, "scenario")};
    run.has_other_renderer = renderer_version_from_json(reader->file->document.root) != RENDERER_VERSION;
    run.overrides = validate_node(reader, require_member(reader, json, "set"), is_string_array, "a list of text");
    run.frame_count = read_non_negative(reader, json, "frames");
    run.drawn_frame_count = read_non_negative(reader, json, "drawn");
    const cJSON *size = validate_node(reader, require_member(reader, json, "size"), is_size, "[width, height]");
    run.width = size ? size->child->valuedouble : 0;
    run.height = size ? size->child->next->valuedouble : 0;
    for (bench_phase phase = 0; phase <= get_last_phase(run.drawn_frame_count); phase++)
        run.calibration_us[phase] = cJSON_GetNumberValue(validate_node(
            reader, require_member(reader, require_member(reader, json, "yardstick_us"), bench_phase_names[phase]),
            is_positive, "a number over 0"));
    const cJSON *systems = validate_node(reader, require_member(reader, json, "systems"), cJSON_IsObject, "an object");
    for (profile_zone zone = 0; zone < PROFILE_ZONE_COUNT; zone++) {
        run.zones[zone].total_ms = read_non_negative(reader, json_get_member(systems, profile_zone_names[zone]),
                                                     timing_statistic_names[STATISTIC_TOTAL]);
        run.zones[zone].spread =
            read_non_negative(reader, json_get_member(systems, profile_zone_names[zone]), "spread");
    }
    return run;
}

bool results_file_read(results_file *file, const char *path, error_info *error) {
    *file = (results_file){};
    if (!json_load(&file->document, path, error)) return false;
    const cJSON *root = file->document.root;
    const cJSON *runs = json_get_member(root, "runs");
    const double version = json_get_number(root, "version");
    if (version > RESULTS_FILE_VERSION && json_get_member(root, "fogsim"))
        return json_report_error(
            &file->document, json_get_member(root, "version"), error,
            "this file is in format version %g, and this fogsim reads up to version %d; upgrade fogsim", version,
            RESULTS_FILE_VERSION);
    if (version != RESULTS_FILE_VERSION || !cJSON_IsArray(runs))
        return error_set(error, ERROR_INPUT, "%s: this is not a baseline; make one with fogsim bench --json FILE",
                         path);
    file->cpu_model = json_get_string(root, "cpu");
    file->mesa_version = json_get_string(root, "mesa");
    for (const cJSON *json = runs->child; json && error_is_none(error); json = json->next)
        VEC_PUSH(file->runs, read_run(&(results_reader){file, error}, json));
    VEC_SORT(file->runs, string_compare_indirect);
    for (int i = 1; i < file->runs.count; i++)
        if (strcmp(file->runs.items[i - 1].label, file->runs.items[i].label) == 0)
            return json_report_error(&file->document, runs, error, "%.200s is listed twice; remove one",
                                     file->runs.items[i].label);
    return error_is_none(error);
}

const results_file_run *results_file_find_run(const results_file *file, const char *label) {
    if (file->runs.count == 0) return nullptr;
    return bsearch(&label, file->runs.items, (size_t)file->runs.count, sizeof *file->runs.items,
                   string_compare_indirect);
}

void results_file_free(results_file *file) {
    json_free(&file->document);
    mem_free(file->runs.items);
    arena_free(&file->arena);
}
