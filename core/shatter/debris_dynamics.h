/* Debris integration by semi-implicit Euler: flight, bouncing, rolling, toppling and sleep. Fragments do not collide
 * with each other. */
#pragma once

#include "core/shatter/wall_collision.h"

/* The floor is at a height of 0. */
typedef struct {
    const map_grid *map; /* Walls and closed doors; nullptr for open ground. */
    double wall_height;
} debris_environment;

typedef struct {
    uint64_t seed;
    vec3d base, center; /* Of the object, in the world. */
    /* Horizontal unit vectors; `swing_direction` is zero for a direct hit. */
    vec3d impact_direction, swing_direction;
    double power;
} debris_impact;

/* The values common to all fragments in one step. */
typedef struct {
    const shatter_rules *rules;
    debris_environment environment;
    double dt;
    double topple_cos, topple_tan; /* Cosine of one step's topple angle, and tangent of half that angle. */
} debris_step_context;

debris_step_context debris_make_step_context(const shatter_rules *rules, debris_environment environment, double dt);

/* Gives `body`, which is at its pose in the intact object, its initial velocities. `index` selects its random
 * sequence. */
void debris_launch_fragment(const shatter_rules *rules, debris_environment environment, const debris_impact *impact,
                            fragment_body *body, const shatter_piece *piece, int index);
void debris_step_fragment(const debris_step_context *context, fragment_body *body, const shatter_piece *piece);
/* Redirects a piece that debris_launch_fragment has launched along `direction`, a unit vector, at the same speed, so
 * that it can leave a hole. */
void debris_redirect_fragment(fragment_body *body, vec3d direction);
