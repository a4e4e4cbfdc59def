/* Read-only queries and the state hash of a shatter world. */
#include "core/shatter/shatter_world.h"

static constexpr double POP_OVERSHOOT = 0.14; /* Fraction of the height, at the animation's midpoint. */
static constexpr double POP_BULGE = 0.25;     /* Relative widening at zero height. */
static constexpr double POP_MIN_HEIGHT = 0.02;

static vec3s compute_pop_scale(const breakable_state *breakable, const shatter_rules *rules) {
    if (!breakable->is_popping || breakable->pop_age.total >= rules->pop_seconds) return vec3_make(1, 1, 1);
    const double progress = breakable->pop_age.total / rules->pop_seconds, remaining = 1 - progress;
    const double height =
        MAX(POP_MIN_HEIGHT, 1 - remaining * remaining * remaining + POP_OVERSHOOT * scalar_sin(progress * TAU / 2));
    const double width = 1 + POP_BULGE * MAX(0, 1 - height);
    return vec3_make(width, height, width);
}

shatter_status shatter_get_status(const shatter_world *world, const shatter_rules *rules, int object) {
    const breakable_state *breakable = &world->objects[object];
    return (shatter_status){.state = breakable->state,
                            .pieces = piece_set_get_pieces(&breakable->current),
                            .replaced_count = breakable->replaced_count,
                            .trim_mask = breakable->trim_mask,
                            .version = breakable->version,
                            .moving_count = breakable->moving_count,
                            .volume = breakable->object.solid->volume,
                            .pop_scale = compute_pop_scale(breakable, rules),
                            .is_broken_by_impact = breakable->is_broken_by_impact,
                            .sparks = breakable->sparks,
                            .dust = &breakable->dust};
}

shatter_state shatter_get_state(const shatter_world *world, int object) {
    return world->objects[object].state;
}

piece_list shatter_get_original_pieces(const shatter_world *world, int object) {
    return world->objects[object].current.pieces;
}

shatter_prop_status shatter_get_prop_status(const shatter_world *world, int prop) {
    const prop_state *state = &world->props[prop];
    return (shatter_prop_status){state->is_released ? state->pose : world->scene.props[prop].pose, state->is_released,
                                 state->is_moving};
}

shatter_fragment shatter_get_fragment(const shatter_world *world, int object, int piece) {
    const breakable_state *breakable = &world->objects[object];
    if (breakable_is_piece_attached(breakable, piece)) {
        const vec3d position = breakable_transform_to_world(breakable, breakable_get_piece(breakable, piece)->centroid);
        return (shatter_fragment){position, breakable->pose.rotation, false, FRAGMENT_ATTACHED};
    }
    const fragment_body *body = &breakable->current.bodies[piece];
    const vec3d position = {body->position.x, body->position.y - breakable->batches.items[body->batch].sink_depth,
                            body->position.z};
    return (shatter_fragment){position, body->rotation, body->phase != FRAGMENT_ASLEEP, body->state};
}

static double get_fragment_scale(const breakable_state *breakable, const shatter_rules *rules, fragment_state state) {
    return state == FRAGMENT_ATTACHED && breakable->state == SHATTER_DAMAGED ? 1 : rules->piece_scale;
}

affine_transform shatter_get_fragment_transform(const shatter_world *world, const shatter_rules *rules, int object,
                                                int piece) {
    const shatter_fragment fragment = shatter_get_fragment(world, object, piece);
    return pose_make_transform((physics_pose){fragment.position, fragment.rotation},
                               get_fragment_scale(&world->objects[object], rules, fragment.state));
}

double shatter_get_fragment_min_height(const shatter_world *world, const shatter_rules *rules, int object, int piece) {
    const breakable_state *breakable = &world->objects[object];
    const shatter_fragment fragment = shatter_get_fragment(world, object, piece);
    const double support = hull_compute_support(breakable_get_piece(breakable, piece),
                                                quat_inverse_rotate_vector(fragment.rotation, DIRECTION_DOWN));
    return fragment.position.y - support * get_fragment_scale(breakable, rules, fragment.state);
}

double shatter_get_swing_time(const shatter_world *world) {
    return world->swing_time.total;
}

shatter_hits shatter_get_latest_hits(const shatter_world *world) {
    return (shatter_hits){world->hits, world->hit_count};
}

/* Three independent hash chains, for instruction-level parallelism. */
static void hash_vector(uint64_t chains[3], vec3d vector) {
    chains[0] = hash_add_number(chains[0], vector.x);
    chains[1] = hash_add_number(chains[1], vector.y);
    chains[2] = hash_add_number(chains[2], vector.z);
}

/* Velocities are omitted: they affect the next step's poses. */
static uint64_t hash_breakable(const breakable_state *breakable) {
    uint64_t chains[3] = {breakable->current.hash, breakable->next.hash, breakable->state};
    hash_vector(chains, breakable->pose.position);
    hash_vector(chains, breakable->pose.rotation.xyz);
    if (breakable->state == SHATTER_INTACT) hash_vector(chains, (vec3d){breakable->pop_age.total, 0, 0});
    for (int i = 0; i < breakable->batches.count; i++) {
        const debris_batch *batch = &breakable->batches.items[i];
        hash_vector(chains, (vec3d){batch->age.total, batch->sink_depth, breakable->moving_count});
    }
    hash_vector(chains, (vec3d){breakable->sparks.age, breakable->sparks.count, breakable->break_count});
    chains[0] = dust_add_to_hash(chains[0], &breakable->dust);
    for (int i = 0; breakable->state != SHATTER_INTACT && i < piece_set_get_pieces(&breakable->current).count; i++) {
        const fragment_body *body = &breakable->current.bodies[i];
        if (body->state != FRAGMENT_LOOSE) continue;
        hash_vector(chains, body->position);
        hash_vector(chains, body->rotation.xyz);
    }
    return hash_add(hash_add(chains[0], chains[1]), chains[2]);
}

uint64_t shatter_compute_hash(const shatter_world *world) {
    uint64_t hash =
        hash_add_number(hash_add_number((uint64_t)shatter_count_pending_pieces(world), world->swing_time.total),
                        world->hit_stop_remaining);
    for (int i = 0; i < world->count; i++) hash = hash_add(hash, hash_breakable(&world->objects[i]));
    return hash;
}

uint64_t shatter_compute_physics_hash(const shatter_world *world) {
    return world->rigid.physics ? physics_world_hash_state(world->rigid.physics, 0) : 0;
}
