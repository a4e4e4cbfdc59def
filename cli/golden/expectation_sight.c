/* Checks whether one actor sees another: `sees` and `never_sees`. */
#include "cli/golden/expectation_checks.h"
#include "core/sim/actor_sight.h"

static string_buffer describe_actor(const sim_state *sim, int actor) {
    const ground_point position = sim_get_actor(sim, actor)->position;
    return string_buffer_format("\"%.60s\" at [%g, %g]", scenario_get_actor_id(sim->scenario, actor), position.x,
                                position.z);
}

void expectation_check_sight(expectation_state *expectation, const sim_state *sim) {
    const scenario_expectation *check = expectation->check;
    for (int i = 0; i < check->viewer_count && !expectation->has_seen; i++) {
        const int viewer = check->viewers[i];
        expectation->has_seen = actor_sight_sees_actor(sim, viewer, check->target);
        if (!expectation->has_seen || expectation->spec->sees) continue;
        expectation_record_failure(
            expectation, sim,
            string_buffer_format("%s, facing %.4g, sees %s", describe_actor(sim, viewer).text,
                                 scalar_round_decimal(sim_get_actor(sim, viewer)->facing),
                                 check->target == ACTOR_HERO ? "the hero" : describe_actor(sim, check->target).text));
    }
}

void expectation_finish_sight_check(expectation_state *expectation, const sim_state *sim) {
    const scenario_expectation *check = expectation->check;
    if (!expectation->spec->sees || expectation->has_seen || *expectation->failure_message.text) return;
    expectation_record_failure(
        expectation, sim,
        string_buffer_format("\"%.60s\" %s", expectation->spec->sees,
                             expectation->spec->has.at ? "is not seen" : "has still not been seen"));
    if (check->viewer_count == 1 && check->viewers[0] != ACTOR_HERO)
        string_buffer_append(&expectation->failure_message, "; ", "%s faces %.4g",
                             describe_actor(sim, check->viewers[0]).text,
                             scalar_round_decimal(sim_get_actor(sim, check->viewers[0])->facing));
}
