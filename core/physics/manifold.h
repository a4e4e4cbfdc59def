/* Contact patches: up to four points that share a normal. */
#pragma once

#include "core/physics/hull.h"

constexpr int MANIFOLD_MAX_POINTS = 4;
constexpr int MANIFOLD_MAX_CANDIDATES = 3 * PHYSICS_MAX_HULL_VERTICES;
/* The separation of an unused point, which therefore never pushes. */
constexpr float MANIFOLD_UNUSED_SEPARATION = 1e6F;

/* The persistent contact between bodies A and B, in world axes. The kernel loads it in groups of four floats. */
typedef struct {
    vec3s normal; /* From A to B. */
    float friction;
    float anchors[3][MANIFOLD_MAX_POINTS]; /* By axis: from the center of mass of B to each point on its surface. */
    float restitution;
    float rolling_radius; /* The greatest torque against rolling, per unit of normal force. */
    float max_force;      /* Of each point. */
    float gravity;        /* The acceleration of B toward A, if A is not dynamic. */
    /* The solver updates the rest. Forces act on B, and warm start the next step. */
    float separations[MANIFOLD_MAX_POINTS];
    float normal_forces[MANIFOLD_MAX_POINTS];
    vec3s friction_force;
    float approach_speed; /* The greatest, before the last step, among the points that pushed in it. */
    vec3s friction_torque;
    float torque_padding;
    int point_count;
    int next; /* The pair's next manifold, or 0. */
} contact_manifold;

static inline vec3s manifold_get_anchor(const contact_manifold *manifold, int point) {
    return (vec3s){{manifold->anchors[0][point], manifold->anchors[1][point], manifold->anchors[2][point]}};
}

static inline float manifold_get_min_separation(const contact_manifold *manifold) {
    const float *separations = manifold->separations;
    return MIN(MIN(separations[0], separations[1]), MIN(separations[2], separations[3]));
}

typedef struct {
    vec3s position; /* On the surface of B. */
    float separation;
} contact_point;

typedef struct {
    vec3s normal;
    int point_count;
    contact_point points[MANIFOLD_MAX_POINTS];
} contact_patch;

/* Stores in `patch` the deepest of `points`, first, and those that span the largest area with it. `point_count` is from
 * 0 to MANIFOLD_MAX_CANDIDATES, and `points` must not alias `patch`. */
void manifold_reduce_points(contact_patch *patch, const contact_point *points, int point_count);
