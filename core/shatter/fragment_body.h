/* The rigid-body state of one piece. */
#pragma once

#include "core/math/quat.h"
#include "core/physics/physics.h"
#include "core/shatter/convex_hull.h"

typedef enum { FRAGMENT_TUMBLING, FRAGMENT_TOPPLING, FRAGMENT_FLAT, FRAGMENT_ASLEEP } fragment_phase;

/* A piece is replaced by smaller ones when a hit breaks it again. */
typedef enum : uint8_t { FRAGMENT_ATTACHED, FRAGMENT_LOOSE, FRAGMENT_REMOVED, FRAGMENT_REPLACED } fragment_state;

typedef struct {
    vec3d position; /* Of the centroid. */
    quat rotation;  /* From object space. */
    vec3d velocity, angular_velocity;
    fragment_phase phase; /* Under rigid physics, FRAGMENT_TUMBLING or FRAGMENT_ASLEEP. */
    fragment_state state;
    uint8_t generation; /* The number of times that its ancestors were broken again. */
    int batch;          /* Unless it is attached: the index of the hit that loosened it. */

    bool has_rigid_body;
    physics_body_id rigid_body;
    /* For this many more seconds it passes through attached pieces, which would otherwise wedge it in its hole. */
    double exit_seconds;
    double collider_margin; /* How far it can move, in meters, before more props need colliders. */

    bool is_on_wall;   /* The object stood on top of a wall, and the piece has not fallen off. */
    int topple_count;  /* For a concave piece, the number of hull faces that it has toppled toward. */
    vec3d rest_normal; /* The normal of the latest such face, in object space. */
} fragment_body;

/* Returns the support distance from the centroid of `piece`, scaled by `scale`, along the world `direction`. */
static inline double fragment_compute_support(const fragment_body *body, const shatter_piece *piece, double scale,
                                              vec3d direction) {
    return hull_compute_support(piece, quat_inverse_rotate_vector(body->rotation, direction)) * scale;
}

constexpr vec3d DIRECTION_DOWN = {0, -1, 0};
