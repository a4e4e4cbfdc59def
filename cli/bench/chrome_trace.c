/* Writes complete ("X") events in the Chrome Trace Event format. */
#include "cli/bench/chrome_trace.h"

#include "cli/output/atomic_file.h"

#include <stdio.h>

/* Times are integers, so that rounding never extends a slice beyond its frame. */
typedef long long nanoseconds;
static constexpr nanoseconds NS_PER_US = 1000;

static void write_slice(FILE *stream, int process_id, const char *name, const char *category, int frame,
                        nanoseconds start, nanoseconds duration) {
    fprintf(stream,
            ",\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"name\":\"%s\",\"cat\":\"%s\",\"ts\":%lld.%03lld,"
            "\"dur\":%lld.%03lld,\"args\":{\"frame\":%d}}",
            process_id, process_id, name, category, start / NS_PER_US, start % NS_PER_US, duration / NS_PER_US,
            duration % NS_PER_US, frame);
}

static void write_run(FILE *stream, int process_id, const bench_run *run) {
    cJSON *label = cJSON_CreateString(run->label);
    char *quoted = cJSON_PrintUnformatted(label);
    fprintf(stream, "{\"ph\":\"M\",\"pid\":%d,\"tid\":%d,\"name\":\"process_name\",\"args\":{\"name\":%s}}", process_id,
            process_id, quoted);
    cJSON_free(quoted);
    cJSON_Delete(label);

    int next_indices[PROFILE_ZONE_COUNT] = {};
    nanoseconds timestamp = 0;
    for (int frame = 0; frame <= run->frame_count; frame++) {
        nanoseconds durations[PROFILE_ZONE_COUNT] = {};
        nanoseconds total = 0;
        for (profile_zone zone = 0; zone < PROFILE_ZONE_COUNT; zone++) {
            const timing_series *series = &run->series[zone];
            if (next_indices[zone] == series->timings.count || series->timings.items[next_indices[zone]].frame != frame)
                continue;
            durations[zone] = MAX(1, llround(series->timings.items[next_indices[zone]].min_us * 1e3));
            total += durations[zone];
            next_indices[zone]++;
        }
        if (total > 0)
            write_slice(stream, process_id, frame ? "whole frame" : "start", "frame", frame, timestamp, total);
        for (profile_zone zone = 0; zone < PROFILE_ZONE_COUNT; zone++) {
            if (durations[zone] > 0)
                write_slice(stream, process_id, profile_zone_names[zone],
                            bench_phase_names[bench_phase_from_zone(zone)], frame, timestamp, durations[zone]);
            timestamp += durations[zone];
        }
    }
}

bool chrome_trace_write_file(const bench_run_list *runs, const char *path, error_info *error) {
    atomic_file file;
    if (!atomic_file_open(&file, path, error)) return false;
    fputs("{\"traceEvents\":[\n", file.stream);
    for (int i = 0; i < runs->count; i++) {
        if (i > 0) fputs(",\n", file.stream);
        write_run(file.stream, i + 1, &runs->items[i]);
    }
    fputs("\n]}\n", file.stream);
    return atomic_file_close(&file, error);
}
