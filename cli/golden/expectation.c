/* Decides in which frames and steps an expectation is checked, and dispatches to the check of its kind. */
#include "cli/golden/expectation.h"

#include "cli/golden/expectation_checks.h"
#include "cli/serialize/sighting_text.h"
#include "core/base/time_step.h"

expectation_state expectation_create(const loaded_scenario *scenario, const scenario_expectation *check) {
    const expect_spec *spec = check->spec;
    const number_range period = expect_get_period(spec, scenario->spec.duration);
    expectation_state expectation = {.spec = spec,
                                     .check = check,
                                     .equals = cJSON_Parse(spec->equals),
                                     .sequence = cJSON_Parse(spec->sequence),
                                     .filter = spec->value ? snapshot_make_filter(scenario, spec->value)
                                                           : (snapshot_filter){},
                                     .first_frame = scenario_compute_frame(scenario, period.min),
                                     .last_frame = scenario_compute_frame(scenario, period.max)};
    /* The scripted run is checked as well: it may open doors, cross closed ones, or teleport. */
    if (spec->route == EXPECT_ROUTE_ANY)
        expectation.failure_message = sighting_describe_any_route_failure(scenario, check);
    return expectation;
}

void expectation_free(expectation_state *expectation) {
    cJSON_Delete(expectation->equals);
    cJSON_Delete(expectation->sequence);
}

void expectation_record_failure(expectation_state *expectation, const sim_state *sim, string_buffer cause) {
    if (*expectation->failure_message.text) return;
    expectation->failure_message =
        string_buffer_format("%s at %g s (frame %d)", cause.text, sim->seconds.total, sim->frame);
    if (scenario_has_hero(sim->scenario))
        string_buffer_append(&expectation->failure_message, ", ", "with the hero at [%g, %g]",
                             scalar_round_decimal(sim->hero.position.x), scalar_round_decimal(sim->hero.position.z));
    if (expectation->spec->route == EXPECT_ROUTE_ANY)
        string_buffer_append(&expectation->failure_message, ", ", "in the scripted run");
}

/* A glimpse may begin and end within one frame. `unknown` needs steps only for a door, since a cell stays seen. */
static bool is_checked_by_steps(const expectation_state *expectation) {
    const expect_spec *spec = expectation->spec;
    if (spec->value || spec->has.at) return false;
    return spec->observer || spec->is == CELL_HIDDEN || (expectation->check->door >= 0 && spec->is == CELL_UNKNOWN);
}

static void check_fog(expectation_state *expectation, const sim_state *sim) {
    if (expectation->spec->observer) {
        expectation_check_sight(expectation, sim);
    } else {
        expectation_check_cells(expectation, sim);
    }
}

/* The step in which a door opens already shows what is behind it, and so is not checked. */
void expectation_observe_step(expectation_state *expectation, const sim_state *sim) {
    const expect_spec *spec = expectation->spec;
    if (expectation->has_door_opened || sim->frame > expectation->last_frame) return;
    if (!time_step_is_due(sim->seconds.total, spec->from)) return;
    if (expectation->check->door >= 0 && sim->doors_open[expectation->check->door]) {
        expectation->has_door_opened = true;
        expectation->last_frame = sim->frame;
        if (!expectation->has_started)
            expectation_record_failure(expectation, sim,
                                       string_buffer_format("nothing was checked, as the door is already open"));
    } else if (is_checked_by_steps(expectation) && !*expectation->failure_message.text) {
        expectation->has_started = true;
        check_fog(expectation, sim);
    }
}

bool expectation_check_frame(expectation_state *expectation, const sim_state *sim, error_info *error) {
    const expect_spec *spec = expectation->spec;
    const bool is_final = *expectation->failure_message.text && (expectation->has_value || !spec->value);
    if (sim->frame < expectation->first_frame || sim->frame > expectation->last_frame || is_final) return true;
    expectation->has_started = true;
    if (!spec->value) {
        if (!expectation->has_door_opened && !is_checked_by_steps(expectation)) check_fog(expectation, sim);
        if (sim->frame == expectation->last_frame) expectation_finish_sight_check(expectation, sim);
        return true;
    }
    return expectation_check_value(expectation, sim, error);
}
