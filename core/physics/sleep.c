/* Bodies sleep one by one, not by island, so one moving piece does not keep a pile awake. An awake body treats a
 * sleeping one as immovable, and wakes it unless it is at rest itself. */
#include "core/physics/world.h"

/* A body is at rest once no point has moved by REST_DISTANCE meters for REST_TIME seconds, while it is slower than
 * REST_SPEED m/s. One that is jammed, and only vibrates or creeps, has JAM_DISTANCE and JAM_TIME instead. */
static constexpr float REST_DISTANCE = 0.003F;
static constexpr float REST_TIME = 0.3F;
static constexpr float REST_SPEED = 0.03F;
static constexpr float JAM_DISTANCE = 0.012F;
static constexpr float JAM_TIME = 1;
static constexpr int DISTURBANCE_DEPTH = 64;

void sleep_wake_body(physics_world *world, int id, int depth) {
    rigid_body *body = &world->bodies.items[id];
    body->wake_depth = (int16_t)MAX(depth, body->wake_depth);
    if (body->is_awake) return;
    body->is_awake = true;
    body->awake_index = VEC_PUSH(world->awake_bodies, id);
}

void sleep_deactivate_body(physics_world *world, int id) {
    rigid_body *body = &world->bodies.items[id];
    if (!body->is_awake) return;
    const int last = world->awake_bodies.items[--world->awake_bodies.count];
    world->awake_bodies.items[body->awake_index] = last;
    world->bodies.items[last].awake_index = body->awake_index;
    body->is_awake = false;
    body->wake_depth = 0;
    body->linear_velocity = (vec3s){};
    body->angular_velocity = (vec3s){};
    body->expected_displacement = (vec3s){};
    body->speed = 0;
    body->expected_travel = 0;
    body->spin_travel = 0;
}

static rest_anchor make_anchor(const rigid_body *body) {
    return (rest_anchor){body->position, vec3d_to_vec3s(body->rotation.xyz), (float)body->rotation.w, 0};
}

void sleep_restart_rest(rigid_body *body) {
    for (int i = 0; i < REST_ANCHOR_COUNT; i++) body->rest_anchors[i] = make_anchor(body);
    body->is_resting = false;
}

void sleep_disturb_body(physics_world *world, int id) {
    rigid_body *body = &world->bodies.items[id];
    if (body->type == PHYSICS_STATIC) return;
    sleep_restart_rest(body);
    body->travel += body->margin;
    body->predicted_time = 0;
    sleep_wake_body(world, id, DISTURBANCE_DEPTH);
}

/* Returns the time for which `body` has stayed within `max_distance` of `anchor`, which follows it otherwise. */
static float update_anchor(rest_anchor *anchor, const rigid_body *body, float max_distance, float dt) {
    const rest_anchor now = make_anchor(body);
    const float w_change = now.rotation_w - anchor->rotation_w;
    const float angle = 2 * sqrtf(glms_vec3_distance2(now.rotation_xyz, anchor->rotation_xyz) + w_change * w_change);
    const float distance = glms_vec3_norm(vec3d_to_vec3s(vec3d_sub(now.position, anchor->position)));
    anchor->time += dt;
    if (distance + angle * body->radius > max_distance) *anchor = now;
    return anchor->time;
}

static void update_rest(rigid_body *body, bool has_gravity, float dt) {
    const bool is_falling = has_gravity && body->solver_index == 0;
    if (is_falling || body->type == PHYSICS_KINEMATIC) {
        sleep_restart_rest(body);
        return;
    }
    const float rest_time = update_anchor(&body->rest_anchors[0], body, REST_DISTANCE, dt),
                jam_time = update_anchor(&body->rest_anchors[1], body, JAM_DISTANCE, dt);
    body->is_resting = (rest_time >= REST_TIME && body->step_distance < REST_SPEED * dt) || jam_time >= JAM_TIME;
}

void sleep_update_bodies(physics_world *world, float dt) {
    rigid_body *bodies = world->bodies.items;
    const bool has_gravity = vec3d_length_squared(world->settings.gravity) > 0;
    for (int i = 0; i < world->awake_bodies.count; i++) {
        rigid_body *body = &bodies[world->awake_bodies.items[i]];
        update_rest(body, has_gravity, dt);
        body->solver_index = 0;
        body->wake_depth = 0;
    }
    world->candidates.count = 0;
    for (int i = 0; i < world->awake_bodies.count; i++) {
        const rigid_body *body = &bodies[world->awake_bodies.items[i]];
        bool can_sleep = body->is_resting;
        for (int j = 0; can_sleep && j < body->links.count; j++) {
            const pair_link link = body->links.items[j];
            can_sleep = !bodies[link.other].is_awake || bodies[link.other].is_resting ||
                        !world->pairs.items[link.pair].is_touching;
        }
        if (can_sleep) VEC_PUSH(world->candidates, world->awake_bodies.items[i]);
    }
    for (int i = 0; i < world->candidates.count; i++) {
        sleep_deactivate_body(world, world->candidates.items[i]);
        body_update_bounds(world, world->candidates.items[i], 0);
    }
}
