/* The state of a physics_world, and the stages of its step. */
#pragma once

#include "core/physics/broad_phase.h"
#include "core/physics/shape.h"

/* The terrain is two static bodies without shapes. */
enum { GROUND_BODY, GRID_BODY, TERRAIN_BODY_COUNT };

typedef struct {
    int other, pair;
} pair_link;

/* A pose that a body has stayed near for `time` seconds. The two anchors of a body have different tolerances. */
typedef struct {
    vec3d position;
    vec3s rotation_xyz;
    float rotation_w, time;
} rest_anchor;

constexpr int REST_ANCHOR_COUNT = 2;

/* Maxima over the contacts of a body in one step. Unlike sums, they do not depend on the order of the contacts. */
typedef struct {
    float neighbor_speed;
    float neighbor_mass; /* Among dynamic bodies. */
    float static_depth;  /* The overlap with static bodies. */
    float forces[2];     /* The greatest two, among the slow contacts. */
} contact_summary;

typedef struct {
    /* Bounds the distance that any point of the body has moved, so a pair is skipped until its bodies may have closed
     * its gap. */
    double travel;
    float expected_travel; /* Bounds the distance that any point is expected to move in this step. */
    float margin;          /* Contacts are kept up to this separation even at rest. */
    physics_body_type type;
    bool is_awake;      /* Whether it is in `awake_bodies`. */
    bool is_resting;    /* Whether it has been still for long enough to sleep. */
    bool needs_pairs;   /* Whether it is in `unpaired_bodies`. */
    bool is_fast;       /* Whether this step moved it by more than its speculative contacts cover. */
    int16_t wake_depth; /* The number of layers of touching bodies that it wakes in this step. */
    int awake_index;
    int solver_index;            /* 0 outside the solver. */
    float speed;                 /* Bounds that of every point, before the step. */
    vec3s expected_displacement; /* With `spin_travel`, the two parts of `expected_travel`. */
    float spin_travel;
    aabb bounds;            /* Covers the expected motion in this step, and the margin. */
    aabb fat_bounds;        /* In the broad phase. It contains `bounds`. */
    vec3d position;         /* Of the center of mass. */
    affine_transform basis; /* `rotation` as a matrix. */
    vec3s linear_velocity, angular_velocity;
    float radius;
    physics_shape *shape; /* Null for the terrain and for a free slot. */
    uint64_t key;
    float mass, inverse_mass; /* 0 unless it is dynamic. */
    float friction_root, restitution, rolling_radius;
    contact_summary contacts;
    float step_distance; /* Bounds the distance that any point moved in the last step. */
    quat rotation;
    rest_anchor rest_anchors[REST_ANCHOR_COUNT];
    float predicted_time; /* The step that `bounds` and `expected_travel` are for, or 0 if they are out of date. */
    uint32_t categories, ignored_categories;
    VEC(pair_link) links;
    int64_t user_data;
} rigid_body;

/* Two bodies whose fat bounds intersect. B is dynamic, and if A is too, it has the lower key. */
typedef struct {
    double travel_limit; /* The manifolds are valid until the bodies' `travel` and `expected_travel` add up to this. */
    int bodies[2];
    int link_indices[2];
    vec3s axis;   /* The last separating axis of two hulls, in the frame of A; or zero. */
    int manifold; /* The first, or 0. */
    bool is_touching;
} body_pair;

typedef struct {
    int body, depth;
} wake_request;

/* A manifold that the solver will use. */
typedef struct {
    uint64_t priority; /* A hash of the bodies' keys. */
    int manifold, body_a, body_b;
    int color;
    uint8_t point_count;
    bool is_static; /* Whether A is. Such contacts have their own colors. */
} active_contact;

typedef struct {
    uint64_t colors;    /* A bit for each color of the body's contacts with dynamic bodies. */
    int overflow_count; /* The first free color after those. */
    int static_color_count;
    bool is_listed; /* In `ordered_solver_bodies`. */
} color_usage;

typedef struct {
    int body;
    vec3s displacement;
} body_sweep;

/* Arrays that only save allocations: no contents last from one call to the next. */
#define PHYSICS_SCRATCH_ARRAYS(X) \
    X(index_list, candidates) \
    X(index_list, primitives) \
    X(index_list, marks) \
    X(index_list, counts) \
    X(index_list, order) \
    X(index_list, ordered_solver_bodies) \
    X(VEC(wake_request), wake_requests) \
    X(VEC(active_contact), contacts) \
    X(VEC(color_usage), color_usages) \
    X(VEC(contact_color), colors) \
    X(VEC(solver_contact), solver_contacts) \
    X(VEC(solver_motion), velocities) \
    X(VEC(solver_motion), displacements) \
    X(VEC(solver_motion), initial_velocities) \
    X(VEC(solver_inertia), inertias) \
    X(VEC(max_align_t), batches) \
    X(VEC(body_sweep), sweeps)

/* Arrays that a clone copies. `unpaired_bodies` have new fat bounds. */
#define PHYSICS_STATE_ARRAYS(X) \
    X(VEC(rigid_body), bodies) \
    X(VEC(body_pair), pairs) \
    X(VEC(contact_manifold), manifolds) \
    X(index_list, free_bodies) \
    X(index_list, free_pairs) \
    X(index_list, free_manifolds) \
    X(index_list, awake_bodies) \
    X(index_list, unpaired_bodies) \
    X(index_list, moved_bodies) \
    X(VEC(physics_impact), impacts)

struct physics_world {
    physics_settings settings;
    physics_grid grid;
    const physics_kernel *kernel;
    physics_shape *terrain_box; /* The solid of one cell of the grid. */
    broad_phase static_index, moving_index;
#define DECLARE_ARRAY(type, name) type name;
    PHYSICS_STATE_ARRAYS(DECLARE_ARRAY)
    PHYSICS_SCRATCH_ARRAYS(DECLARE_ARRAY)
#undef DECLARE_ARRAY
};

/* The height of `terrain_box`. */
constexpr double TERRAIN_BOX_DEPTH = 64;

/* ---- body.c ---- */

constexpr float BODY_MAX_MARGIN = 0.01F;

/* Sets `rotation` and `basis`. */
void body_set_rotation(rigid_body *body, quat rotation);
/* Returns the bounds of a hull or compound under `transform`, or conservative bounds of a mesh. */
aabb shape_compute_bounds(const physics_kernel *kernel, const physics_shape *shape, const affine_transform *transform);
/* Predicts the body's motion over `dt` seconds, and moves it in the broad phase if that leaves its fat bounds. */
void body_update_bounds(physics_world *world, int id, float dt);
/* Puts the body's fat bounds in the broad phase, and has the next step find its pairs. */
void body_index_fat_bounds(physics_world *world, int id);

/* ---- sleep.c ---- */

/* Wakes a dynamic or kinematic body. The next step wakes `depth` layers of the bodies that touch it. */
void sleep_wake_body(physics_world *world, int id, int depth);
/* Removes a body from `awake_bodies`. */
void sleep_deactivate_body(physics_world *world, int id);
void sleep_restart_rest(rigid_body *body);
/* Wakes a body, and restarts its rest time. Its contacts are recomputed. */
void sleep_disturb_body(physics_world *world, int id);
/* Puts to sleep the resting bodies that touch only resting ones. */
void sleep_update_bodies(physics_world *world, float dt);

/* ---- pair.c ---- */

/* Creates the missing pairs of `unpaired_bodies`. */
void pair_find_new_pairs(physics_world *world);
void pair_destroy(physics_world *world, int index);
void pair_release_manifolds(physics_world *world, body_pair *pair);

/* ---- narrow_phase.c ---- */

/* Updates the manifolds of the awake bodies, wakes the bodies that they disturb, and lists `contacts`. */
void narrow_phase_update_contacts(physics_world *world, float dt);

/* ---- solver.c ---- */

/* Solves `contacts`, and leaves the results in `velocities` and `displacements` by each body's `solver_index`. */
void solver_solve_contacts(physics_world *world, float dt);

/* ---- energy_limit.c ---- */

float energy_compute_kinetic(const solver_motion *velocity, const solver_inertia *inertia);
/* Removes from `velocities` any energy that the solver added. Its sums follow `ordered_solver_bodies`, whose order does
 * not depend on ids. */
void energy_limit_islands(physics_world *world, int dynamic_body_count);

/* ---- integration.c ---- */

/* Rotates the awake bodies, and moves each or lists it in `sweeps`. Sets `moved_bodies`. */
void integration_advance_bodies(physics_world *world, float dt);

/* ---- sweep.c ---- */

/* Moves the bodies of `sweeps` by their displacements, or until they hit something. */
void sweep_move_bodies(physics_world *world);

/* ---- impacts.c ---- */

/* Sets `impacts` from the solved `contacts`. */
void impacts_list_pairs(physics_world *world);

/* ---- wake.c ---- */

/* Disturbs the dynamic bodies that are within their margin of body `id`. */
void wake_touching_bodies(physics_world *world, int id);

/* Returns true if the two bodies' types and categories let them collide. */
static inline bool body_can_collide(const rigid_body *a, const rigid_body *b) {
    return (a->type == PHYSICS_DYNAMIC || b->type == PHYSICS_DYNAMIC) && !(a->categories & b->ignored_categories) &&
           !(b->categories & a->ignored_categories);
}

/* Returns the transform from the frame of `b` to that of `a`. */
static inline affine_transform body_compute_relative_transform(const rigid_body *a, const rigid_body *b) {
    const vec3d offset = transform_apply_transpose_to_vec3d(&a->basis, vec3d_sub(b->position, a->position));
    return (affine_transform){transform_apply_transpose(&a->basis, b->basis.x),
                              transform_apply_transpose(&a->basis, b->basis.y),
                              transform_apply_transpose(&a->basis, b->basis.z), vec3d_to_vec3s(offset)};
}
