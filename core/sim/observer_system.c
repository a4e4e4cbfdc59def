/* Activates and moves the observers. */
#include "core/base/time_step.h"
#include "core/sim/systems.h"

static actor_params make_observer_params(const scenario_observer *observer) {
    return (actor_params){&observer->route, observer->spec->loop, observer->spec->speed, observer->spec->turn_rate,
                          &observer->track};
}

void observer_system_init(sim_state *sim) {
    const loaded_scenario *scenario = sim->scenario;
    sim->observers = MEM_NEW(observer_state, scenario->observers.count);
    for (int i = 0; i < scenario->observers.count; i++) {
        const actor_params params = make_observer_params(&scenario->observers.items[i]);
        sim->observers[i].actor = actor_make_state(&params, scenario->observers.items[i].spec->facing);
    }
}

/* An observer starts its route at its `from` time, whereas a track uses the scenario's time. */
void observer_system_step(sim_state *sim, double dt) {
    for (int i = 0; i < sim->scenario->observers.count; i++) {
        const observer_spec *spec = sim->scenario->observers.items[i].spec;
        observer_state *observer = &sim->observers[i];
        const double now = sim->seconds.total;
        observer->is_active =
            time_step_is_due(now, spec->from) && !time_step_is_due(now, sim->scenario->observers.items[i].end_time);
        const actor_params params = make_observer_params(&sim->scenario->observers.items[i]);
        if (actor_has_track(&params)) {
            actor_step(&observer->actor, &params, dt);
        } else if (observer->is_active) {
            actor_step(&observer->actor, &params,
                       time_step_is_due(now - dt, spec->from) ? dt : MAX(0.0, scalar_round_decimal(now - spec->from)));
        }
    }
}
