/* Contact generation for one pair of bodies. */
#pragma once

#include "core/physics/world.h"

/* Recomputes the manifolds and the `travel_limit` of `pair`, for a step of `dt` seconds. The new manifolds inherit the
 * forces of the old ones. */
void collision_update_pair(physics_world *world, body_pair *pair, float dt);
