/* Load stage: the duration, which for "route" is the hero's arrival time. */
#include "core/base/event_queue.h"
#include "core/base/time_step.h"
#include "core/scenario/load/stages.h"

/* Integrates the distance in the simulation's own steps, because a speed change takes effect at the start of one.
 * `changes` indexes `speeds`. Returns the seconds until `route_length` is covered, which may be infinite. */
static double integrate_arrival_time(const scenario_spec *spec, const time_warp *warp, double route_length,
                                     event_queue *changes, const double *speeds) {
    double speed = spec->hero.speed;
    kahan_sum playback_seconds = {}, seconds = {}, distance = {};
    for (int frame = 0; frame < MAX_FRAMES && (speed > 0 || changes->count > 0); frame++) {
        const time_substeps steps = time_step_split(time_warp_compute_step(warp, playback_seconds.total, spec->dt));
        kahan_sum_add(&playback_seconds, spec->dt);
        for (int step = 0; step < steps.count; step++) {
            kahan_sum_add(&seconds, steps.duration);
            for (int event; event_queue_pop_due(changes, seconds.total, &event);) speed = speeds[event];
            kahan_sum_add(&distance, speed * steps.duration);
            if (scalar_round_decimal(distance.total) >= route_length) return seconds.total;
        }
    }
    return INFINITY;
}

double load_compute_arrival_time(const scenario_spec *spec, const time_warp *warp, double route_length,
                                 const scenario_event_list *events) {
    if (route_length == 0) return 0;
    event_queue changes = {};
    double *speeds = MEM_NEW(double, events->count);
    for (int i = 0; i < events->count; i++) {
        const scenario_event *event = &events->items[i];
        const hero_spec changed = load_apply_event(&(scenario_spec){}, event).hero;
        if (changed.has.speed) event_queue_push(&changes, i, event->spec->at, event->spec->every);
        speeds[i] = changed.speed;
    }
    const bool has_constant_speed = changes.count == 0 && spec->hero.speed > 0;
    const double seconds = has_constant_speed ? route_length / spec->hero.speed
                                              : integrate_arrival_time(spec, warp, route_length, &changes, speeds);
    mem_free(speeds);
    mem_free(changes.items);
    return seconds;
}

static bool exceeds_frame_limit(const scenario_spec *spec, const time_warp *warp) {
    return time_warp_compute_frame(warp, spec->duration, spec->dt) > MAX_FRAMES;
}

static bool resolve_route_duration(const load_context *context, const route_path *route, const recorded_track *track,
                                   const scenario_event_list *events, const time_warp *warp, scenario_spec *spec) {
    const json_node_id node = spec->node_ids.duration;
    if (!spec->hero.is_present) return LOAD_FAIL(context, node, "\"route\" needs a \"hero\" section");
    if (spec->hero.loop) return LOAD_FAIL(context, node, "a hero with \"loop\" never arrives; give the seconds");
    if (!route) return false;
    const double seconds = spec->hero.has.track
                               ? MAX(0, track_get_end_time(track))
                               : load_compute_arrival_time(spec, warp, route_get_length(route), events);
    spec->duration = scalar_round_decimal(seconds);
    if (!exceeds_frame_limit(spec, warp)) return true;
    return LOAD_FAIL(context, node, "at its speed the hero does not arrive within the limit of 999,999 frames");
}

bool load_resolve_duration(const load_context *context, const route_path *route, const recorded_track *track,
                           const scenario_event_list *events, const time_warp *warp, scenario_spec *spec) {
    const json_node_id node = spec->node_ids.duration;
    if (load_is_number(context, node) && exceeds_frame_limit(spec, warp) &&
        !load_has_invalid_field(context, spec->node_id, "dt"))
        LOAD_FAIL(context, node, "%g s at a dt of %g%s is over the limit of 999,999 frames", spec->duration, spec->dt,
                  warp->count > 0 ? ", with the slow motion," : "");
    if (load_has_invalid_field(context, spec->node_id, "duration")) return false;
    return !load_get_string(context, node) || resolve_route_duration(context, route, track, events, warp, spec);
}
