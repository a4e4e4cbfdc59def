/* The SIMD routines of the engine. kernel/entry_points.c is compiled once for each instruction set, and every build
 * gives the same bits. */
#pragma once

#include "core/physics/manifold.h"
#include "core/physics/wide_bvh.h"

typedef struct {
    const convex_hull *a, *b;
    affine_transform b_to_a;
} hull_pair;

/* An axis of the separating-axis test, in the frame of hull A. */
typedef struct {
    vec3s normal; /* From A to B. */
    float separation;
} separating_axis;

/* The axis of greatest separation, and a face of each hull at the closest features. */
typedef struct {
    separating_axis axis;
    int face_a, face_b;
} closest_features;

/* A velocity, or a displacement. `angular` is scaled so that the body's inertia is the identity, which lets one vector
 * serve as both a constraint's Jacobian and its response. */
typedef struct {
    vec3s linear;
    float linear_padding;
    vec3s angular;
    float angular_padding;
} solver_motion;

/* `x`, `y` and `z` are the columns of the matrix that maps a world-space angular impulse to the change in
 * solver_motion's `angular`. Its transpose maps `angular` to world space. */
typedef struct {
    vec3s x;
    float inverse_mass;
    vec3s y;
    float gravity_scale;
    vec3s z;
    float initial_energy; /* Kinetic. The kernel does not use it. */
} solver_inertia;

typedef struct {
    vec3s offset; /* From the center of mass of A to that of B. */
    int manifold;
    int body_a, body_b; /* Indices of solver bodies. */
} solver_contact;

/* Contacts that share no dynamic body, and can therefore be solved together. */
typedef struct {
    int first, count;
    bool is_static; /* Whether body A is not dynamic, so that the contact is stiffer. */
} contact_color;

/* Solver body 0 is immovable, and pads the batches, as does manifold 0. The dynamic bodies come next, and then one for
 * each kinematic contact. */
typedef struct {
    solver_motion *velocities, *displacements;
    solver_motion *initial_velocities; /* Scratch. */
    const solver_inertia *inertias;
    int body_count, dynamic_body_count;
    contact_manifold *manifolds;
    const solver_contact *contacts; /* By color. */
    const contact_color *colors;
    int color_count;
    void *batches; /* Scratch: `batch_size` bytes for each batch, aligned to PHYSICS_MAX_LANES floats. */
    vec3s gravity;
    float substep_time, restitution_threshold;
    int substep_count;
} solver_input;

typedef struct {
    int lane_count;
    size_t batch_size;
    /* Appends the ids of the items whose bounds intersect `box`. */
    void (*query_bvh)(const wide_bvh *tree, const aabb *box, index_list *ids);
    aabb (*compute_bounds)(const convex_hull *hull, const affine_transform *transform);
    /* Returns the gap between the hulls' projections on `normal`. */
    float (*compute_separation)(const hull_pair *hulls, vec3s normal);
    /* The separation is at most the distance between the hulls, and is the penetration depth if it is negative. If it
     * exceeds `margin`, the axis may not be the best and the faces are undefined. */
    closest_features (*find_closest_features)(const hull_pair *hulls, float margin);
    /* Returns the face of `hull`, among those at its support vertex, whose normal is closest to `direction`. */
    int (*find_support_face)(const convex_hull *hull, vec3s direction);
    /* Computes the contact points, in the frame of A, whose separations along the axis are within the limits. */
    void (*compute_patch)(contact_patch *patch, const hull_pair *hulls, const closest_features *features,
                          float min_separation, float max_separation);
    /* Advances the velocities and displacements by one step, and updates the manifolds. */
    void (*solve_contacts)(const solver_input *input);
} physics_kernel;

extern const physics_kernel physics_kernel_baseline, physics_kernel_avx2;
