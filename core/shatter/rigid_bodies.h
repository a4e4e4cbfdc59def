/* The bodies that stand for pieces and props in the physics world. Private to core/shatter. */
#pragma once

#include "core/shatter/shatter_world.h"

constexpr int BODY_NO_PROP = -1;
constexpr int BODY_NO_PIECE = -1;

typedef struct {
    int prop;  /* BODY_NO_PROP for the terrain and the attacker. */
    int piece; /* BODY_NO_PIECE for the prop's own body. */
} body_owner;

body_owner rigid_get_owner(const shatter_world *world, physics_body_id body);

/* Creates the physics world, unless it exists. */
void rigid_start_physics(shatter_world *world, const shatter_settings *settings);
/* Passes `settings` to the physics world, and replaces the bodies if a rule that they depend on has changed. */
void rigid_apply_settings(shatter_world *world, const shatter_settings *settings);
/* Replaces the bodies of `prop` with those that match its state. */
void rigid_update_prop(shatter_world *world, int prop);
void rigid_remove_prop(shatter_world *world, int prop);
/* Creates the colliders of the props that a body, which lies within `radius` of `position`, could reach at `velocity`
 * in the next step. `*margin` tracks how far it may move before that must be repeated; it is 0 for a new body. */
void rigid_create_nearby_colliders(shatter_world *world, vec3d position, double radius, vec3d velocity, double *margin);
/* Moves the attacker's body from its position in the previous step to that of `attacker`, which may be null. */
void rigid_move_attacker(shatter_world *world, const swing_attacker *attacker, double dt);
