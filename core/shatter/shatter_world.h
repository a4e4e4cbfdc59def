/* The data structures behind shatter.h, and the functions that its source files share. Private to core/shatter. */
#pragma once

#include "core/base/hash.h"
#include "core/base/index_set.h"
#include "core/fracture/piece_adjacency.h"
#include "core/math/kahan_sum.h"
#include "core/shatter/shatter.h"

/* Pieces and their bodies, preallocated so that a hit does not allocate. A zero-initialized set is empty. */
typedef struct {
    piece_list pieces;
    piece_list extended_pieces; /* Empty, or `pieces` followed by those that hits on loose pieces have added. */
    fragment_body *bodies;      /* Meaningful only while the object is not intact. */
    piece_link_list links;      /* The bonds between `pieces`, found when first needed. */
    vec3d center_of_mass;       /* In object space. */
    uint64_t hash;
    uint64_t variant_key; /* See cut_variant. */
} piece_set;

/* The pieces that one hit loosened, which sink together. */
typedef struct {
    shatter_state state; /* SHATTER_BROKEN, SHATTER_SINKING or SHATTER_REMOVED. */
    kahan_sum age;       /* Seconds in that state, excluding hit-stops. */
    double sink_depth;   /* Meters. */
} debris_batch;

typedef struct {
    shatter_object object;
    int prop;
    physics_pose pose; /* From object space to the world. */
    piece_set current;
    piece_set next; /* Baked while the object was broken; a restore promotes it to `current`. */
    int version;

    shatter_state state;
    VEC(debris_batch) batches; /* Oldest first. */
    int break_count, attached_count, replaced_count, moving_count;
    uint64_t trim_mask;  /* As in shatter_status. */
    bool is_in_hit_list; /* In the world's `hits`. */
    bool is_broken_by_impact;
    bool is_popping;   /* The restore animation is playing. */
    kahan_sum pop_age; /* Seconds since the restore. */
    spark_burst sparks;
    dust_emitter dust;
} breakable_state;

constexpr int PROP_MAX_BODIES = 2;

/* A zero-initialized prop is at its initial pose, and has no collider yet. */
typedef struct {
    bool is_released, is_moving;
    bool is_toggled;    /* Its state is the opposite of its `is_disabled`. */
    bool has_colliders; /* Something has come near enough to need them. */
    int body_count;
    physics_body_id bodies[PROP_MAX_BODIES];
    /* The remaining members apply while it is released. */
    physics_pose pose;
    physics_velocity velocity;
    vec3d lagged_velocity;  /* It follows `velocity.linear` at a limited acceleration. */
    vec3d center_of_mass;   /* In object space. */
    double volume, radius;  /* `radius` bounds it about `pose.position`. */
    double collider_margin; /* As in a fragment_body. */
} prop_state;

/* A pending break of a prop whose `strength` a collision exceeded. */
typedef struct {
    int prop;
    physics_velocity velocity; /* Before the collision. */
} impact_break;

/* The attacker as a kinematic body. */
typedef struct {
    bool is_present, has_body, is_moving;
    ground_point position, body_position; /* In the latest step, and where its body was last placed. */
    double body_scale;
    physics_body_id body;
} attacker_state;

/* It is zero-initialized until the first body has to move. */
typedef struct {
    physics_world *physics;
    box_index prop_index;
    double min_height, min_strength; /* Bodies stop below `min_height`. */
    shatter_rules rules;             /* Those with which the bodies were made. */
    index_list nearby_props;         /* Scratch. */
    VEC(impact_break) breaks;        /* Of the latest step. */
} rigid_state;

typedef struct {
    int piece_count; /* The target piece count. */
    int object;      /* Index of the current object; earlier ones are complete. */
    voronoi_fracture *fracture;
    uint64_t variant_key; /* Of `fracture`. */
    int pending_count;    /* Objects still to be fractured, including the current one. */
} bake_queue;

struct shatter_world {
    breakable_state *objects;
    int count;
    bake_queue bake;

    shatter_scene scene;
    prop_state *props;
    index_set changed_props;   /* For shatter_pop_changed_prop. */
    index_set disturbed_props; /* Those that are released or not intact. */
    index_set stale_props;     /* Those whose bodies do not match their state. */
    bool is_rigid;
    rigid_state rigid;
    attacker_state attacker;

    bool is_swinging;
    kahan_sum swing_time;
    double swing_power;
    double hit_stop_remaining; /* Seconds. */

    int *hits;
    int hit_count;
    bool are_hits_stale; /* `hits` belongs to a step that has ended. */
};

/* bake.c */

/* Fractures object `index` synchronously into its `current` set. */
void bake_initial_pieces(shatter_world *world, int index, const shatter_settings *settings);
/* Replaces the `current` set with `next`, unless that is empty. */
void bake_promote_pieces(breakable_state *breakable);
/* Returns a set that shares the pieces of `set` and has its own copy of the bodies. */
[[nodiscard]] piece_set piece_set_clone(const piece_set *set);
void piece_set_free(piece_set *set);

/* damage.c */

/* Empties the list of hits if it belongs to an earlier step. */
void damage_clear_stale_hits(shatter_world *world);
/* Loosens all of `object` by a swing about `hit->source`. `swing_sign` is 1 to the left, and -1 to the right. */
void damage_apply_swing(shatter_world *world, const shatter_settings *settings, int object, const shatter_hit *hit,
                        int swing_sign);
void damage_apply_impact(shatter_world *world, const shatter_settings *settings, const impact_break *impact);
/* Loosens the pieces of a damaged, released `object` that are not bonded to its largest part. */
void damage_split_object(shatter_world *world, const shatter_settings *settings, int object);

/* bonds.c */

/* Appends to `unsupported` the attached pieces that have no path of bonds to a support. If the object has no support,
 * its largest part stays. */
void bonds_find_unsupported_pieces(shatter_world *world, int object, index_list *unsupported);

/* exit_direction.c */

/* Returns true if the attached pieces obstruct `piece` far more along `world_direction` than against it. */
bool exit_is_reversed(const breakable_state *breakable, int piece, vec3d world_direction);
/* Returns the seconds that `piece` needs at `world_velocity` to leave the bounds of its object, or 0 if it is too slow.
 */
double exit_compute_duration(const breakable_state *breakable, int piece, vec3d world_velocity);

/* refracture.c */

/* Replaces each of the loose `pieces`, as far as the limits allow, with smaller ones at its pose. On return, `pieces`
 * lists the new pieces and those that were not replaced. */
void refracture_pieces(shatter_world *world, int object, index_list *pieces);

/* prop_motion.c */

/* Records that the pieces or the pose of `prop` changed, and that it needs new bodies. */
void prop_mark_changed(shatter_world *world, int prop);
/* Lets `prop` fall, with everything that it carries, unless it is fixed. */
void prop_release(shatter_world *world, int prop);
/* Releases the props whose contact with `object` its latest batch has disturbed. */
void prop_release_dependents(shatter_world *world, int object);
/* Returns true if the supporter of `support` is still in place. */
bool prop_is_support_present(const shatter_world *world, const prop_support *support);

/* rigid_bodies.c and rigid_step.c. No function has an effect under simple physics. */

/* Gives the loose `piece` a body with the pose and velocities of its fragment_body. */
void rigid_add_piece(shatter_world *world, const shatter_settings *settings, int object, int piece);
/* Removes the body of `piece`, if it has one. */
void rigid_remove_piece(shatter_world *world, int object, int piece);
void rigid_step(shatter_world *world, const shatter_settings *settings, const swing_attacker *attacker, double dt);
[[nodiscard]] rigid_state rigid_clone(const rigid_state *rigid);
void rigid_free(rigid_state *rigid);

/* Returns null if `prop` is not breakable. */
static inline breakable_state *prop_find_breakable(const shatter_world *world, int prop) {
    const int object = world->scene.props[prop].breakable;
    return object < 0 ? nullptr : &world->objects[object];
}

static inline piece_list piece_set_get_pieces(const piece_set *set) {
    return set->extended_pieces.count > 0 ? set->extended_pieces : set->pieces;
}

static inline const shatter_piece *breakable_get_piece(const breakable_state *breakable, int piece) {
    return &piece_set_get_pieces(&breakable->current).items[piece];
}

static inline bool breakable_has_attached_pieces(const breakable_state *breakable) {
    return breakable->state == SHATTER_INTACT || breakable->state == SHATTER_DAMAGED;
}

static inline bool breakable_is_piece_attached(const breakable_state *breakable, int piece) {
    return breakable->state == SHATTER_INTACT || breakable->current.bodies[piece].state == FRAGMENT_ATTACHED;
}

static inline vec3d breakable_transform_to_world(const breakable_state *breakable, vec3d point) {
    return pose_transform_to_world(breakable->pose, point);
}

/* Returns the body of `piece` at its pose in the intact object. */
static inline fragment_body breakable_make_attached_body(const breakable_state *breakable, int piece) {
    return (fragment_body){.position =
                               breakable_transform_to_world(breakable, breakable_get_piece(breakable, piece)->centroid),
                           .rotation = breakable->pose.rotation,
                           .phase = FRAGMENT_ASLEEP};
}

/* Sets the phase of `body`, and keeps the `moving_count` of `breakable`. */
static inline void breakable_set_piece_moving(breakable_state *breakable, fragment_body *body, bool is_moving) {
    breakable->moving_count += is_moving - (body->phase != FRAGMENT_ASLEEP);
    body->phase = is_moving ? FRAGMENT_TUMBLING : FRAGMENT_ASLEEP;
}

/* Returns the world bounds of the oriented box of the solid. */
static inline aabb3d breakable_compute_bounds(const breakable_state *breakable) {
    aabb3d bounds = AABB3D_EMPTY;
    for (int i = 0; i < 8; i++)
        aabb3d_include_point(&bounds,
                             breakable_transform_to_world(breakable, breakable->object.solid->box_vertices[i]));
    return bounds;
}

/* Returns the world bounds that `piece` has in the intact object. */
static inline aabb3d breakable_compute_piece_bounds(const breakable_state *breakable, int piece) {
    const shatter_piece *geometry = breakable_get_piece(breakable, piece);
    aabb3d bounds = AABB3D_EMPTY;
    for (int i = 0; i < geometry->vertex_count; i++)
        aabb3d_include_point(&bounds, breakable_transform_to_world(breakable, piece_get_vertex(geometry, i)));
    return bounds;
}
