/* Load stage: reports an expectation that lasts to the end of a run which omits the motion of its actors. */
#include "core/base/time_step.h"
#include "core/scenario/load/stages.h"

typedef struct {
    const loaded_scenario *scenario;
    double hero_end_time; /* Seconds; 0 if the hero does not move. */
    bool is_duration_default, is_route_empty;
} run_summary;

static const recorded_track *get_track(const loaded_scenario *scenario, int actor) {
    return actor == ACTOR_HERO ? &scenario->track : &scenario->observers.items[actor].track;
}

static double compute_hero_end_time(const loaded_scenario *scenario) {
    if (!scenario_has_hero(scenario)) return 0;
    if (scenario->spec.hero.has.track) return track_get_end_time(&scenario->track);
    const double seconds = load_compute_arrival_time(&scenario->spec, &scenario->slow_motion,
                                                     route_get_length(&scenario->route), &scenario->events);
    return isfinite(seconds) ? seconds : 0;
}

/* A looping path ends after one lap. */
static double compute_observer_end_time(const scenario_observer *observer) {
    const observer_spec *spec = observer->spec;
    const double travel_time = spec->speed > 0 ? route_get_length(&observer->route) / spec->speed : 0;
    return MIN(spec->has.track ? track_get_end_time(&observer->track) : spec->from + travel_time, observer->end_time);
}

/* Returns an empty string if the run covers `actor`, or if the scenario limits it explicitly. */
static string_buffer describe_omitted_motion(const run_summary *run, int actor) {
    const loaded_scenario *scenario = run->scenario;
    const double duration = scenario->spec.duration;
    const char *id = scenario_get_actor_id(scenario, actor);
    const recorded_track *track = get_track(scenario, actor);
    if (track->samples.count > 1 && track->samples.items[0].seconds > 0 && track->samples.items[0].seconds >= duration)
        return string_buffer_format("the run ends at %g s, and the track of \"%.60s\" starts at %g s; give the track "
                                    "\"time_origin\": \"first\", or increase \"duration\"",
                                    duration, id, track->samples.items[0].seconds);
    const double end_time =
        actor == ACTOR_HERO ? run->hero_end_time : compute_observer_end_time(&scenario->observers.items[actor]);
    if (time_step_is_due(duration, end_time)) return (string_buffer){};
    if (run->is_route_empty)
        return string_buffer_format(
            "\"duration\": \"route\" is 0 s because the hero does not move, but \"%.60s\" needs "
            "%g s; give \"duration\" in seconds",
            id, end_time);
    if (!run->is_duration_default) return (string_buffer){};
    return string_buffer_format("only the default duration of %g s is checked, but \"%.60s\" needs %g s; set "
                                "\"duration\" to %s",
                                duration, id, end_time,
                                actor == ACTOR_HERO && !scenario->spec.hero.loop ? "\"route\" or seconds" : "seconds");
}

/* Returns the message for the first actor on which `check` depends. The hero is always one, since it opens doors. */
static string_buffer describe_omitted_actor(const run_summary *run, const scenario_expectation *check) {
    const expect_spec *spec = check->spec;
    const scenario_team *team = &run->scenario->teams.items[check->team];
    const int *actors = spec->observer ? check->viewers : team->actors;
    const int actor_count = spec->has.is ? team->actor_count : check->viewer_count;
    string_buffer message = describe_omitted_motion(run, ACTOR_HERO);
    if (spec->observer && !*message.text) message = describe_omitted_motion(run, check->target);
    for (int i = 0; i < actor_count && !*message.text; i++) message = describe_omitted_motion(run, actors[i]);
    return message;
}

/* The other expectations were accepted with any duration in version 0.1, and so get only a warning. */
static bool requires_complete_run(const loaded_scenario *scenario, const expect_spec *spec) {
    return spec->never_sees || spec->route == EXPECT_ROUTE_ANY || spec->has.team ||
           (spec->has.is && spec->is == CELL_HIDDEN) || scenario->spec.hero.track.options.is_present;
}

void load_check_run_length(const load_context *context, const loaded_scenario *scenario) {
    const scenario_spec *spec = &scenario->spec;
    const run_summary run = {
        scenario, spec->has.duration ? 0 : compute_hero_end_time(scenario), .is_duration_default = !spec->has.duration,
        .is_route_empty = spec->duration == 0 && load_get_string(context, spec->node_ids.duration)};
    bool has_warned = false;
    for (int i = 0; i < spec->expect.count; i++) {
        const expect_spec *expect = &spec->expect.items[i];
        const bool is_error = requires_complete_run(scenario, expect);
        /* A longer run cannot make a passing `sees` fail. */
        if (expect->has.at || expect_has_until_seconds(expect) || expect->sees || (has_warned && !is_error)) continue;
        const string_buffer message = describe_omitted_actor(&run, &scenario->expectations[i]);
        if (!*message.text) continue;
        if (is_error) {
            LOAD_FAIL(context, expect->node_id, "%s", message.text);
            return;
        }
        load_report_warning(context, expect->node_id, message.text);
        has_warned = true;
    }
}
