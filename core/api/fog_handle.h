/* The definition of the fogsim_fog handle. */
#pragma once

#include "core/fog/fog_of_war.h"

#include <fogsim/fog.h>

/* The read-only view in a fogsim_sim borrows `state`, and sets no other member. */
struct fogsim_fog {
    fog_of_war *state;
    uint8_t *target_mask;
    fog_rules rules;
    room_rules room_rules;
    bool had_memory;         /* `room_rules.memory` as of the last step. */
    VEC(fog_viewer) viewers; /* Scratch storage of fogsim_fog_step. */
};

static inline bool api_is_room_fog(const fogsim_fog *fog) {
    return fog_of_war_get_rooms(fog->state) != nullptr;
}
