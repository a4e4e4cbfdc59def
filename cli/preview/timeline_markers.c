/* Expands each repeating entry into its occurrences, skipping those that would share a bucket. */
#include "cli/preview/timeline_markers.h"

#include "core/base/string_buffer.h"
#include "core/snapshot/json_builder.h"

/* The markers of one kind. */
typedef struct {
    const loaded_scenario *scenario;
    double dt;
    cJSON *markers;
    const char *kind;
    bool is_bucket_used[TIMELINE_MARKER_BUCKETS + 1];
} marker_track;

/* `period` is 0 for a single occurrence. `label` is the concatenation of `verb` and `subject`, which may be null. */
static void add_occurrences(marker_track *track, double start, double period, const char *verb, const char *subject) {
    const double duration = track->scenario->spec.duration;
    const double bucket_width = MAX(duration, track->dt) / TIMELINE_MARKER_BUCKETS;
    const double stride = period > 0 ? period * ceil(bucket_width / period) : 0;
    for (int i = 0; start + i * stride <= duration && (i == 0 || stride > 0); i++) {
        const double seconds = start + i * stride;
        bool *is_used = &track->is_bucket_used[(int)(seconds / bucket_width)];
        if (*is_used) continue;
        *is_used = true;
        cJSON *marker = json_builder_append_object(track->markers);
        cJSON_AddNumberToObject(marker, "frame",
                                time_warp_compute_frame(&track->scenario->slow_motion, seconds, track->dt));
        cJSON_AddStringToObject(marker, "kind", track->kind);
        string_buffer label = string_buffer_format("%g s: %s", seconds, verb);
        if (subject) string_buffer_append(&label, " ", "%.80s", subject);
        cJSON_AddStringToObject(marker, "label", label.text);
    }
}

cJSON *timeline_markers_create(const loaded_scenario *scenario, double dt) {
    cJSON *markers = cJSON_CreateArray();
    marker_track track = {scenario, dt, markers, .kind = "weather"};
    for (int i = 0; i < scenario->weather_schedule.count; i++) {
        const weather_change *change = &scenario->weather_schedule.items[i];
        add_occurrences(&track, change->seconds, scenario->spec.weather.repeat, "weather",
                        scenario->preset_names[change->preset]);
    }
    track = (marker_track){scenario, dt, markers, .kind = "event"};
    for (int i = 0; i < scenario->events.count; i++) {
        const event_spec *event = scenario->events.items[i].spec;
        const char *verb = event->has.action ? event_action_type.enum_names[event->action] : "set";
        add_occurrences(&track, event->at, event->every, verb, event->has.action ? event->target : event->set);
    }
    track = (marker_track){scenario, dt, markers, .kind = "hit"};
    for (int i = 0; i < scenario->hits.count; i++) {
        const hit_spec *hit = scenario->hits.items[i].spec;
        add_occurrences(&track, hit->at, hit->every, hit->swing ? "swing" : "hit", hit->target);
    }
    return markers;
}
