/* Writes snapshots as JSON Lines, and parses their dt values for --replay. */
#include "cli/serialize/trace.h"

#include "cli/output/output_guard.h"
#include "core/json/accessors.h"
#include "core/snapshot/snapshot.h"

#include <errno.h>
#include <string.h>

void trace_write_line(FILE *out, const sim_state *sim, bool include_grids) {
    char *line = snapshot_print(sim, include_grids);
    fprintf(out, "%s\n", line);
    cJSON_free(line);
}

bool trace_match_line(FILE *trace, const sim_state *sim) {
    char *expected = snapshot_print(sim, false);
    const size_t length = strlen(expected);
    char *actual = MEM_NEW(char, length + 1);
    const size_t size = fread(actual, 1, length + 1, trace);
    const bool matches = size == length + 1 && memcmp(actual, expected, length) == 0 && actual[length] == '\n';
    mem_free(actual);
    cJSON_free(expected);
    return matches;
}

/* Appends the dt of the snapshot in `line` to `time_steps`. Returns an error message, or null on success. */
static const char *parse_time_step(const char *line, time_step_list *time_steps) {
    cJSON *snapshot = cJSON_ParseWithOpts(line, nullptr, true);
    const bool is_object = cJSON_IsObject(snapshot);
    const double version = json_get_number(snapshot, "version");
    const double frame = json_get_number(snapshot, "frame");
    const double dt = json_get_number(snapshot, "dt");
    cJSON_Delete(snapshot);
    if (!is_object) return "expected a snapshot as one line of UTF-8 JSON, as in a run's trace.jsonl";
    if (version > SNAPSHOT_VERSION) return "this trace is in a newer format; upgrade fogsim";
    if (!(dt >= MIN_DT && dt <= MAX_DT)) return "expected \"dt\": a number from 0.001 to 0.25";
    if (!isnan(frame) && frame != time_steps->count + 1)
        return "this frame is out of order; a trace must contain every frame from 1";
    if (time_steps->count == MAX_FRAMES) return "the trace is over the limit of 999,999 frames";
    VEC_PUSH(*time_steps, dt);
    return nullptr;
}

bool trace_read_time_steps(const char *path, time_step_list *time_steps, error_info *error) {
    FILE *file = fopen(path, "r");
    if (!file) return error_set(error, ERROR_INPUT, "%s: cannot read it: %s", path, strerror(errno));
    output_guard_add_input(path);
    constexpr int LINE_CAPACITY = FILE_MAX_MIB << 20;
    char *line = MEM_NEW(char, LINE_CAPACITY);
    for (int line_number = 1; error_is_none(error) && fgets(line, LINE_CAPACITY, file); line_number++) {
        const bool is_blank = *line && strspn(line, " \t\r\n") == strlen(line);
        const char *message = is_blank ? nullptr : parse_time_step(line, time_steps);
        if (message) error_set(error, ERROR_INPUT, "%s:%d: %s", path, line_number, message);
    }
    if (ferror(file)) error_set(error, ERROR_INPUT, "%s: cannot read it: %s", path, strerror(errno));
    if (time_steps->count == 0) error_set(error, ERROR_INPUT, "%s: the trace has no frames", path);
    mem_free(line);
    fclose(file);
    return error_is_none(error);
}
