/* Load stage: reports a `never_sees` that cannot fail, or that omits a guard. */
#include "core/scenario/load/stages.h"
#include "core/scenario/route_sight.h"

/* `max` is exclusive. */
static number_range get_active_period(const loaded_scenario *scenario, int actor) {
    if (actor == ACTOR_HERO) return (number_range){0, INFINITY};
    const scenario_observer *observer = &scenario->observers.items[actor];
    return (number_range){observer->spec->from, observer->end_time};
}

static bool are_both_active(const loaded_scenario *scenario, int first_actor, int second_actor, number_range period) {
    const number_range first = get_active_period(scenario, first_actor),
                       second = get_active_period(scenario, second_actor);
    const double start = MAX(period.min, MAX(first.min, second.min));
    return start <= period.max && start < MIN(first.max, second.max);
}

/* Returns why `viewer` cannot see `target` in `period`, as a predicate of the viewer; or null if it can. */
static const char *find_sight_restriction(const loaded_scenario *scenario, double max_fog_radius, int viewer,
                                          int target, number_range period) {
    if (viewer == target) return "is the target itself";
    if (!are_both_active(scenario, viewer, viewer, period))
        return "is not active in that period (see its \"from\" and \"until\")";
    if (!are_both_active(scenario, viewer, target, period))
        return "is not active together with the target (see \"from\" and \"until\" of both)";
    if (scenario_has_room_fog(scenario, scenario_get_actor_team(scenario, viewer))) return nullptr;
    const observer_spec *spec = viewer == ACTOR_HERO ? nullptr : scenario->observers.items[viewer].spec;
    if ((spec && spec->has.radius ? spec->radius : max_fog_radius) == 0) return "has a sight radius of 0";
    return spec && spec->half_angle == 0 ? "has a \"half_angle\" of 0" : nullptr;
}

static void check_viewers(const load_context *context, const loaded_scenario *scenario, double max_fog_radius,
                          const scenario_expectation *check) {
    const number_range period = expect_get_period(check->spec, scenario->spec.duration),
                       entire_run = {0, scenario->spec.duration};
    const json_node_id node_id = check->spec->node_ids.observer;
    bool can_fail = false;
    for (int i = 0; i < check->viewer_count && !can_fail; i++)
        can_fail = !find_sight_restriction(scenario, max_fog_radius, check->viewers[i], check->target, period);
    if (!can_fail) {
        LOAD_FAIL(context, node_id, "\"never_sees\" cannot fail from %g s to %g s: \"%.60s\" %s%s", period.min,
                  period.max, scenario_get_actor_id(scenario, check->viewers[0]),
                  find_sight_restriction(scenario, max_fog_radius, check->viewers[0], check->target, period),
                  check->viewer_count > 1 ? ", and no other member can see the target" : "");
        return;
    }
    /* A member that is active only in another part of the run is valid. */
    for (int i = 0; i < check->viewer_count; i++) {
        const int viewer = check->viewers[i];
        const char *restriction = find_sight_restriction(scenario, max_fog_radius, viewer, check->target, entire_run);
        if (!restriction || viewer == check->target) continue;
        const string_buffer message =
            string_buffer_format("\"%.60s\" cannot see the target from 0 s to %g s: it %s",
                                 scenario_get_actor_id(scenario, viewer), entire_run.max, restriction);
        load_report_warning(context, node_id, message.text);
        return;
    }
}

/* An observer without `team` joins the hero's. If it has a cone or a facing, it was probably meant as a guard. */
static void check_omitted_guards(const load_context *context, const loaded_scenario *scenario,
                                 const scenario_expectation *check) {
    const int viewer_team = load_find_team(&scenario->teams, check->spec->observer);
    const int target_team = scenario_get_actor_team(scenario, check->target);
    if (viewer_team < 0 || viewer_team == target_team || target_team != scenario->teams.hero_team) return;
    for (int i = 0; i < scenario->observers.count; i++) {
        const scenario_observer *observer = &scenario->observers.items[i];
        if (i == check->target || observer->spec->has.team || !observer_has_sight_keys(observer->spec)) continue;
        LOAD_FAIL(
            context, observer->spec->node_id,
            "\"%.60s\" has no \"team\", so it is on the team of \"%.60s\", and \"never_sees\" of \"%.60s\" omits it; "
            "set \"team\" to \"%.60s\", or to \"%.60s\" for an ally",
            observer->id, check->spec->never_sees, check->spec->observer, check->spec->observer,
            scenario->teams.items[target_team].name);
        return;
    }
}

void load_check_sight_coverage(const load_context *context, const loaded_scenario *scenario) {
    const double max_fog_radius = route_sight_compute_most_revealing_fog(scenario).radius;
    for (int i = 0; i < scenario->spec.expect.count && load_should_continue(context); i++) {
        const scenario_expectation *check = &scenario->expectations[i];
        if (!check->spec->never_sees) continue;
        check_omitted_guards(context, scenario, check);
        if (load_should_continue(context)) check_viewers(context, scenario, max_fog_radius, check);
    }
}
