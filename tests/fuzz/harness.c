/* A link-time mock of file_read, and the invariants that every fuzzed scenario must satisfy. */
#include "tests/fuzz/harness.h"

#include "core/base/string_util.h"
#include "core/json/document.h"
#include "core/sim/frame_builder.h"
#include "core/snapshot/snapshot.h"

#include <stdio.h>
#include <string.h>

static struct {
    const char *path;
    const uint8_t *data;
    size_t size;
} mock_file;

void fuzz_mock_file(const char *path, const uint8_t *data, size_t size) {
    mock_file.path = path;
    mock_file.data = data;
    mock_file.size = size;
}

char *fuzz_copy_string(const uint8_t *data, size_t size) {
    return memcpy(MEM_NEW(char, size + 1), data, size);
}

/* These symbols belong to the linker option --wrap=file_read. */
bool real_file_read(const char *path, file_contents *contents, error_info *error) __asm__("__real_file_read");
/* NOLINTNEXTLINE(misc-use-internal-linkage) */
bool wrapped_file_read(const char *path, file_contents *contents, error_info *error) __asm__("__wrap_file_read");

static bool is_in_directory(const char *path, const char *directory) {
    return strncmp(path, directory, strlen(directory)) == 0 && !strstr(path, "..");
}

bool wrapped_file_read(const char *path, file_contents *contents, error_info *error) {
    if (mock_file.path && strcmp(path, mock_file.path) == 0) {
        *contents = (file_contents){fuzz_copy_string(mock_file.data, mock_file.size), mock_file.size};
        return true;
    }
    if (is_in_directory(path, "scenarios/") || is_in_directory(path, "tests/fixtures/"))
        return real_file_read(path, contents, error);
    return error_set(error, ERROR_INPUT, "%s: path is outside scenarios/ and tests/fixtures/", path);
}

void fuzz_assert(bool condition, const char *message, const char *detail) {
    if (condition) return;
    fprintf(stderr, "Expected %s: %s\n", message, detail);
    abort();
}

static void check_snapshot(const sim_state *sim) {
    cJSON *snapshot = snapshot_create(sim, false);
    char *text = cJSON_PrintUnformatted(snapshot);
    cJSON *parsed = cJSON_Parse(text);
    fuzz_assert(parsed != nullptr, "a snapshot that is valid JSON", text);
    cJSON_Delete(parsed);
    free(text);
    cJSON_Delete(snapshot);
}

/* A large valid scenario is slow to simulate, which would reduce the fuzzer's throughput. */
static bool is_cheap_to_simulate(const loaded_scenario *scenario) {
    constexpr int MAX_CELL_COUNT = 20000;
    constexpr int MAX_PIECE_COUNT = 300;
    int piece_count = 0;
    for (int i = 0; i < scenario->breakables.count; i++) piece_count += scenario->breakables.items[i].max_piece_count;
    return rect_get_area(scenario->terrain.map.bounds) < MAX_CELL_COUNT && piece_count < MAX_PIECE_COUNT;
}

static void simulate_frames(const loaded_scenario *scenario) {
    constexpr int FRAME_COUNT = 5;
    sim_state *sim = sim_create(scenario);
    frame_builder builder = {};
    for (int i = 0; i < FRAME_COUNT; i++) {
        sim_advance(sim, i == 0 ? scenario->spec.dt : MAX_DT);
        frame_builder_build(sim, &builder);
    }
    check_snapshot(sim);
    frame_builder_free(&builder);
    sim_destroy(sim);
}

/* Checks that loading with error recovery reports `first_error` too. */
static void check_all_errors(const scenario_source *source, const char *variant, const error_info *first_error) {
    diagnostic_log log = {};
    loaded_scenario *scenario = scenario_load_with_options(
        source, (scenario_options){.variant = variant, .diagnostics = &log}, &(error_info){});
    bool has_first_error = false;
    for (int i = 0; i < log.entries.count; i++)
        has_first_error |= strcmp(log.entries.items[i].error.message, first_error->message) == 0;
    fuzz_assert(!scenario && has_first_error, "the first error in the diagnostic log", first_error->message);
    scenario_free(scenario);
    diagnostics_free(&log);
}

void fuzz_run_variant(const scenario_source *source, const char *variant) {
    error_info error = {};
    loaded_scenario *scenario = scenario_load_with_options(source, (scenario_options){.variant = variant}, &error);
    fuzz_assert((scenario != nullptr) == error_is_none(&error), "either a scenario or an error", error.message);
    const size_t directory_length = (size_t)path_get_base_directory_length(source->path, "");
    fuzz_assert(scenario || strncmp(error.message, source->path, directory_length) == 0,
                "an error message that starts with the path of the file or of a base", error.message);
    if (!scenario) check_all_errors(source, variant, &error);
    if (scenario && is_cheap_to_simulate(scenario)) simulate_frames(scenario);
    scenario_free(scenario);
}
