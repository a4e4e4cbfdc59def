/* One step of rigid physics: updates the bodies, advances them, reads their poses back, and applies `strength`. */
#include "core/shatter/rigid_bodies.h"

static constexpr double HARMLESS_ACCELERATION = 1.5; /* Times gravity. */

static void update_stale_props(shatter_world *world, const shatter_settings *settings) {
    while (world->stale_props.count > 0) {
        const int prop = world->stale_props.members[world->stale_props.count - 1];
        const int object = world->scene.props[prop].breakable;
        if (world->props[prop].is_released && object >= 0 && world->objects[object].state == SHATTER_DAMAGED)
            damage_split_object(world, settings, object);
        index_set_remove(&world->stale_props, prop);
        rigid_update_prop(world, prop);
    }
}

/* Returns INFINITY for a body that a collision cannot move. */
static double get_moving_volume(const shatter_world *world, body_owner owner) {
    if (owner.prop == BODY_NO_PROP) return INFINITY;
    if (owner.piece != BODY_NO_PIECE)
        return breakable_get_piece(&world->objects[world->scene.props[owner.prop].breakable], owner.piece)->volume;
    const prop_state *state = &world->props[owner.prop];
    return state->is_released ? state->volume : (double)INFINITY;
}

static void check_strength(shatter_world *world, int prop, double speed) {
    const double strength = world->scene.props[prop].strength;
    if (strength > 0 && speed >= strength)
        VEC_PUSH(world->rigid.breaks, (impact_break){prop, world->props[prop].velocity});
}

/* The speed that counts is the one that `target` would gain in a free, inelastic collision. */
static void check_impact(shatter_world *world, body_owner target, body_owner other, double approach_speed) {
    if (target.prop == BODY_NO_PROP || target.piece != BODY_NO_PIECE || other.prop == target.prop) return;
    const int object = world->scene.props[target.prop].breakable;
    if (object < 0) return;
    const double mass_ratio = world->objects[object].object.solid->volume / get_moving_volume(world, other);
    check_strength(world, target.prop, approach_speed / (1 + mass_ratio));
}

static void check_impacts(shatter_world *world) {
    const physics_impact_list list = physics_world_get_impacts(world->rigid.physics);
    for (int i = 0; i < list.count; i++) {
        const physics_impact *impact = &list.impacts[i];
        const body_owner first = rigid_get_owner(world, impact->first), second = rigid_get_owner(world, impact->second);
        check_impact(world, first, second, impact->approach_speed);
        check_impact(world, second, first, impact->approach_speed);
    }
}

static void read_piece(shatter_world *world, int object, int piece) {
    const physics_world *physics = world->rigid.physics;
    breakable_state *breakable = &world->objects[object];
    fragment_body *body = &breakable->current.bodies[piece];
    const physics_pose pose = physics_body_get_pose(physics, body->rigid_body);
    const physics_velocity velocity = physics_body_get_velocity(physics, body->rigid_body);
    body->collider_margin -= vec3d_length(vec3d_sub(pose.position, body->position));
    body->position = pose.position;
    body->rotation = pose.rotation;
    body->velocity = velocity.linear;
    body->angular_velocity = velocity.angular;
    breakable_set_piece_moving(breakable, body, physics_body_is_awake(physics, body->rigid_body));
    rigid_create_nearby_colliders(world, pose.position, breakable_get_piece(breakable, piece)->radius, velocity.linear,
                                  &body->collider_margin);
}

/* A prop that lands on rubble, or rides on another prop, stops abruptly without any single hard impact. */
static void check_velocity_change(shatter_world *world, int prop, vec3d velocity, double dt) {
    const shatter_rules *rules = &world->rigid.rules;
    prop_state *state = &world->props[prop];
    const vec3d change = vec3d_sub(velocity, state->lagged_velocity);
    const double speed_change = vec3d_length(change), harmless_change = HARMLESS_ACCELERATION * rules->gravity * dt;
    state->lagged_velocity =
        vec3d_add_scaled(state->lagged_velocity, change, harmless_change / MAX(speed_change, harmless_change));
    check_strength(world, prop, (speed_change - harmless_change) / (1 + rules->bounce));
}

static void read_prop(shatter_world *world, int prop, double dt) {
    const physics_world *physics = world->rigid.physics;
    prop_state *state = &world->props[prop];
    const physics_pose pose = physics_body_get_pose(physics, state->bodies[0]);
    const physics_velocity velocity = physics_body_get_velocity(physics, state->bodies[0]);
    check_velocity_change(world, prop, velocity.linear, dt);
    state->collider_margin -= vec3d_length(vec3d_sub(pose.position, state->pose.position));
    state->pose = pose;
    state->velocity = velocity;
    state->is_moving = physics_body_is_awake(physics, state->bodies[0]);
    if (world->scene.props[prop].breakable >= 0) world->objects[world->scene.props[prop].breakable].pose = pose;
    index_set_insert(&world->changed_props, prop);
    rigid_create_nearby_colliders(world, pose.position, state->radius, velocity.linear, &state->collider_margin);
}

/* Stops simulating a body that has fallen far below the scene, or a sinking piece that has come to rest. */
static void remove_if_finished(shatter_world *world, body_owner owner) {
    if (owner.piece == BODY_NO_PIECE) {
        if (world->props[owner.prop].pose.position.y < world->rigid.min_height) rigid_remove_prop(world, owner.prop);
        return;
    }
    const int object = world->scene.props[owner.prop].breakable;
    breakable_state *breakable = &world->objects[object];
    fragment_body *body = &breakable->current.bodies[owner.piece];
    const bool is_sinking = breakable->batches.items[body->batch].state == SHATTER_SINKING;
    if (body->position.y >= world->rigid.min_height && !(is_sinking && body->phase == FRAGMENT_ASLEEP)) return;
    rigid_remove_piece(world, object, owner.piece);
    breakable_set_piece_moving(breakable, body, false);
}

/* Replaces the body of a piece that has left its hole with one that collides with everything. */
static void update_exit(shatter_world *world, const shatter_settings *settings, body_owner owner, double dt) {
    const int object = world->scene.props[owner.prop].breakable;
    fragment_body *body = &world->objects[object].current.bodies[owner.piece];
    if (body->exit_seconds <= 0 || !body->has_rigid_body) return;
    body->exit_seconds = body->phase == FRAGMENT_ASLEEP ? 0 : body->exit_seconds - dt;
    if (body->exit_seconds > 0) return;
    rigid_remove_piece(world, object, owner.piece);
    rigid_add_piece(world, settings, object, owner.piece);
}

/* A removal wakes other bodies, so all are read first. */
static void read_bodies(shatter_world *world, const shatter_settings *settings, double dt) {
    const physics_body_list moved = physics_world_get_moved_bodies(world->rigid.physics);
    for (int i = 0; i < moved.count; i++) {
        const body_owner owner = rigid_get_owner(world, moved.ids[i]);
        if (owner.piece != BODY_NO_PIECE) {
            read_piece(world, world->scene.props[owner.prop].breakable, owner.piece);
        } else if (owner.prop != BODY_NO_PROP) {
            read_prop(world, owner.prop, dt);
        }
    }
    for (int i = 0; i < moved.count; i++) {
        const body_owner owner = rigid_get_owner(world, moved.ids[i]);
        if (owner.prop != BODY_NO_PROP) remove_if_finished(world, owner);
        if (owner.piece != BODY_NO_PIECE) update_exit(world, settings, owner, dt);
    }
}

void rigid_step(shatter_world *world, const shatter_settings *settings, const swing_attacker *attacker, double dt) {
    rigid_state *rigid = &world->rigid;
    if (world->stale_props.count > 0) rigid_start_physics(world, settings);
    if (!rigid->physics || dt <= 0) return;
    dt = MIN(dt, PHYSICS_MAX_TIME_STEP);
    rigid_apply_settings(world, settings);
    update_stale_props(world, settings);
    rigid_move_attacker(world, attacker, dt);
    physics_world_step(rigid->physics, dt);
    rigid->breaks.count = 0;
    check_impacts(world);
    read_bodies(world, settings, dt);
    for (int i = 0; i < rigid->breaks.count; i++) damage_apply_impact(world, settings, &rigid->breaks.items[i]);
}
