/* What the hero and each observer see. An actor is the index of an observer, or ACTOR_HERO. */
#pragma once

#include "core/sim/sim.h"

/* Returns the viewer of `actor` in grid fog. Its radius is 0 while the actor is inactive. */
fog_viewer actor_sight_make_viewer(const sim_state *sim, int actor);
/* Returns true if both are active, and `actor` sees the position of `target`. The scenario must have a fog section. */
bool actor_sight_sees_actor(const sim_state *sim, int actor, int target);
