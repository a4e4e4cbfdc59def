/* Reads the live appearance of an object from the simulation. */
#include "core/sim/appearance.h"

entity_appearance appearance_get_live_object(const sim_state *sim, const shatter_rules *rules, int object) {
    entity_appearance appearance = {.is_known = true,
                                    .pop_scale = glms_vec3_one(),
                                    .seconds = sim->seconds.total,
                                    .overcast = sim_get_overcast(sim)};
    if (!scenario_can_object_change(sim->scenario, object)) return appearance;
    appearance.is_moved = shatter_get_prop_status(sim->shatter, object).is_released;
    if (appearance.is_moved) appearance.motion = object_compute_motion(sim->scenario, sim->shatter, object);
    const int breakable = sim->scenario->objects.items[object].breakable;
    if (breakable < 0) return appearance;
    const shatter_status status = shatter_get_status(sim->shatter, rules, breakable);
    appearance.is_broken = status.state != SHATTER_INTACT;
    appearance.trim_mask = status.trim_mask;
    appearance.pop_scale = status.pop_scale;
    return appearance;
}
