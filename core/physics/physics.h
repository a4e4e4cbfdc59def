/* Rigid-body dynamics. Units are SI, and +y is up.
 *
 * Results have the same bits with every compiler and instruction set. The motion of a group of touching bodies depends
 * only on those bodies and their keys: never on body ids, on the order of additions, or on bodies elsewhere. */
#pragma once

#include "core/math/aabb3d.h"
#include "core/math/geometry.h"
#include "core/physics/pose.h"

#include <stdint.h>

/* ---- Shapes ---- */

/* Immutable and reference-counted. Bodies, compounds and cloned worlds hold their own references, so the creator may
 * release a shape as soon as it has been used. Every constructor returns one reference, and never fails. */
typedef struct physics_shape physics_shape;

constexpr int PHYSICS_MAX_HULL_VERTICES = 64;

/* Returns the convex hull of `point_count` (at least 1) finite points. A hull with more than PHYSICS_MAX_HULL_VERTICES
 * vertices keeps the outermost ones. Flat or collinear points get a thickness of about a millimeter. */
[[nodiscard]] physics_shape *physics_shape_create_hull(const vec3s *points, int point_count);
/* Returns the hull of `box`. */
[[nodiscard]] physics_shape *physics_shape_create_box(aabb3d box);
/* Returns the union of `hull_count` (at least 1) hulls, which share one local frame. */
[[nodiscard]] physics_shape *physics_shape_create_compound(physics_shape *const *hulls, int hull_count);
/* Returns a surface of two-sided triangles, open or closed, for static bodies only. Each 3 consecutive `vertices` are a
 * triangle, and are copied. Triangles are neighbors where their vertices have equal positions. */
[[nodiscard]] physics_shape *physics_shape_create_mesh(const vec3s *vertices, int triangle_count);
/* Adds a reference, and returns `shape`. */
physics_shape *physics_shape_retain(physics_shape *shape);
/* `shape` may be null. */
void physics_shape_release(physics_shape *shape);

/* In the shape's local frame, at a density of 1. A mesh has only `bounds`. */
typedef struct {
    aabb3d bounds;
    double volume;
    vec3d centroid;
    vec3d inertia[3]; /* The rows of the tensor about `centroid`. */
} physics_shape_properties;

const physics_shape_properties *physics_shape_get_properties(const physics_shape *shape);

/* ---- Worlds ---- */

typedef struct physics_world physics_world;

/* A contact uses the geometric mean of its two frictions, and the greater of its two restitutions. */
typedef struct {
    double friction, restitution;
} physics_material;

typedef struct {
    vec3d gravity;
    double restitution_threshold; /* Contacts that approach more slowly, in m/s, do not rebound. */
    double impact_threshold;      /* Contacts that approach more slowly, in m/s, report no physics_impact. */
    bool has_ground;              /* Whether everything below `ground_height` is solid. */
    double ground_height;
    physics_material terrain_material; /* Of the ground and of the grid. */
} physics_settings;

/* Static walls; the cells outside `bounds` are open. Cell (x, z) is the box from (x - 0.5, z - 0.5) to (x + 0.5, z +
 * 0.5), solid up to y = `height`. */
typedef struct {
    cell_rect bounds;
    const uint8_t *walls; /* Borrowed; row-major over `bounds`, nonzero for a wall. Null for no grid. */
    double height;

} physics_grid;

[[nodiscard]] physics_world *physics_world_create(const physics_settings *settings);
/* Returns a world that continues identically, with the same body ids. It borrows the same grid until
 * physics_world_set_grid replaces it. */
[[nodiscard]] physics_world *physics_world_clone(const physics_world *world);
/* `world` may be null. */
void physics_world_free(physics_world *world);

/* A change of gravity wakes every body. */
void physics_world_set_settings(physics_world *world, const physics_settings *settings);
/* Takes constant time, and wakes nothing. The cells may change between steps; call physics_world_wake_bounds on those
 * that did. A body inside a new wall leaves it through the nearest open side. */
void physics_world_set_grid(physics_world *world, const physics_grid *grid);

constexpr double PHYSICS_MAX_TIME_STEP = 1.0 / 60;

/* Advances by `dt` seconds, in (0, PHYSICS_MAX_TIME_STEP]. Sleeping and static bodies cost nothing. */
void physics_world_step(physics_world *world, double dt);
/* Folds the key, pose, velocities and sleep state of every body into `hash`. */
uint64_t physics_world_hash_state(const physics_world *world, uint64_t hash);

/* ---- Bodies ---- */

/* A small non-negative index. The id of a removed body is reused. */
typedef int physics_body_id;
/* The ground or the grid, in a physics_impact. */
constexpr physics_body_id PHYSICS_TERRAIN = -1;

typedef enum : uint8_t {
    PHYSICS_STATIC,
    /* Moves at its own velocity, and pushes dynamic bodies with a limited force, so it cannot crush them through a
     * wall. It passes through everything else. */
    PHYSICS_KINEMATIC,
    PHYSICS_DYNAMIC,
} physics_body_type;

typedef struct {
    vec3d linear; /* Of the center of mass. */
    vec3d angular;
} physics_velocity;

typedef struct {
    /* Orders the body's contacts. It must be unique among the world's bodies, and should not depend on unrelated
     * bodies: a hash of the object's id and the piece's index is suitable, but a global counter is not. */
    uint64_t key;
    int64_t user_data; /* Not interpreted. */
    physics_body_type type;
    physics_shape *shape;
    physics_pose pose;
    physics_velocity velocity;
    double mass; /* Positive for a dynamic body. The shape gives the center of mass and the inertia's proportions. */
    physics_material material;
    /* Two bodies do not collide if a bit of one's `categories` is in the other's `ignored_categories`. */
    uint32_t categories, ignored_categories;
} physics_body_definition;

/* Bodies may overlap when they are added; they then separate slowly. */
physics_body_id physics_body_add(physics_world *world, const physics_body_definition *definition);
/* Also wakes the bodies that touch it. */
void physics_body_remove(physics_world *world, physics_body_id id);

physics_pose physics_body_get_pose(const physics_world *world, physics_body_id id);
physics_velocity physics_body_get_velocity(const physics_world *world, physics_body_id id);
/* Returns the tight world-space bounds of a hull or compound, and conservative bounds of a mesh. */
aabb3d physics_body_compute_bounds(const physics_world *world, physics_body_id id);
int64_t physics_body_get_user_data(const physics_world *world, physics_body_id id);
/* Returns false for a static body, and for a kinematic one without velocity. */
bool physics_body_is_awake(const physics_world *world, physics_body_id id);

/* Teleports a body, and wakes it and the bodies that touch it before and after. */
void physics_body_set_pose(physics_world *world, physics_body_id id, physics_pose pose);
/* Sets the velocity of a kinematic or dynamic body, and wakes it. To move a kinematic body to a target in one step,
 * set its linear velocity to (target - position) / dt. */
void physics_body_set_velocity(physics_world *world, physics_body_id id, physics_velocity velocity);
void physics_body_wake(physics_world *world, physics_body_id id);
/* Wakes the dynamic bodies whose bounds touch `bounds`. What rests on them wakes when they move. */
void physics_world_wake_bounds(physics_world *world, aabb3d bounds);

/* ---- Results ---- */

typedef struct {
    const physics_body_id *ids;
    int count;
} physics_body_list;

/* A pair of bodies that collided. */
typedef struct {
    physics_body_id first, second; /* Only `first` can be PHYSICS_TERRAIN. */
    double approach_speed;         /* Along the contact normal, before the step. */
} physics_impact;

typedef struct {
    const physics_impact *impacts;
    int count;
} physics_impact_list;

/* Returns the impacts of the last step, one for each pair, ordered by the bodies' keys. The list is valid until the
 * next step, even if bodies are removed. */
physics_impact_list physics_world_get_impacts(const physics_world *world);
/* Returns the bodies that the last step moved, including those that it put to sleep, in no particular order. The list
 * is valid until the next step, even if bodies are removed. */
physics_body_list physics_world_get_moved_bodies(const physics_world *world);
