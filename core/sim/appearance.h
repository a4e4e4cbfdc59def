/* The time-varying part of how an object, a door or debris looks. Frames are built from these values: the live ones
 * without fog, and with fog those that fog_memory recorded when the entity was last in sight. */
#pragma once

#include "core/sim/sim.h"

typedef struct {
    bool is_known;  /* False if it has never been in sight. */
    bool is_broken; /* For a breakable object; also if it is only damaged. */
    bool is_open;   /* For a door. */
    bool is_moved;
    affine_transform motion; /* If `is_moved`: from its initial pose to its current one. */
    uint64_t trim_mask;      /* As in shatter_status. */
    vec3s pop_scale;
    double seconds; /* The time that drives its animation and the flicker of its lights. */
    float overcast; /* The brightness of its `by_weather` lights. */
} entity_appearance;

entity_appearance appearance_get_live_object(const sim_state *sim, const shatter_rules *rules, int object);

static inline entity_appearance appearance_get_live_door(const sim_state *sim, int door) {
    return (entity_appearance){.is_known = true, .is_open = sim->doors_open[door]};
}

static inline bool appearance_has_debris(shatter_state state) {
    return state != SHATTER_INTACT && state != SHATTER_REMOVED;
}

static inline bool appearance_shows_fragment(fragment_state state) {
    return state == FRAGMENT_ATTACHED || state == FRAGMENT_LOOSE;
}
