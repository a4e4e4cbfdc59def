/* Integration of velocities and poses, with precession and speed limits. */
#include "core/physics/world.h"

/* In m/s and rad/s. */
static constexpr float MAX_LINEAR_SPEED = 1000;
static constexpr float MAX_ANGULAR_SPEED = 60;
/* A much heavier body could squeeze a light one out at any speed. The light one gains at most this much in a step,
 * beyond a bounce off its fastest neighbor. */
static constexpr float MAX_EJECTION_SPEED = 0.5F;
static constexpr float OUTWEIGHED_RATIO = 50;
/* In rad/s. A body with contacts that spins more slowly does not precess. */
static constexpr float MIN_PRECESSION_SPEED = 1;
static constexpr int GYROSCOPIC_ITERATIONS = 2;

static vec3s limit_length(vec3s vector, float max_length) {
    const float squared_length = glms_vec3_norm2(vector);
    return squared_length > max_length * max_length ? glms_vec3_scale(vector, max_length / sqrtf(squared_length))
                                                    : vector;
}

/* Advances the angular velocity of a body by Euler's equations, and returns its mean over the step.
 * The implicit midpoint rule conserves energy and angular momentum; a final scaling makes up for its few iterations. */
static vec3s precess_body(rigid_body *body, float dt) {
    const factored_tensor *tensor = &body->shape->inverse_inertia;
    const vec3s local_velocity = transform_apply_transpose(&body->basis, body->angular_velocity);
    const vec3s initial = transform_apply_transpose(&tensor->inverse_root, local_velocity);
    const float energy = glms_vec3_norm2(initial);
    if (energy == 0) return body->angular_velocity;
    vec3s midpoint = initial;
    for (int i = 0; i < GYROSCOPIC_ITERATIONS; i++) {
        const vec3s torque = glms_vec3_cross(transform_apply_to_vector(&tensor->inverse_root, midpoint),
                                             transform_apply_transpose(&tensor->root, midpoint));
        midpoint = vec3_add_scaled(initial, transform_apply_to_vector(&tensor->root, torque), dt / 2);
    }
    const vec3s final = glms_vec3_sub(glms_vec3_scale(midpoint, 2), initial);
    const float final_energy = glms_vec3_norm2(final);
    const vec3s scaled = glms_vec3_scale(final, final_energy > 0 ? sqrtf(energy / final_energy) : 0);
    body->angular_velocity = transform_apply_to_vector(&body->basis, transform_apply_transpose(&tensor->root, scaled));
    return transform_apply_to_vector(&body->basis, transform_apply_transpose(&tensor->root, midpoint));
}

/* Rotates `body` by the rotation vector `angle`. A dynamic body's angular velocity turns with it, so its kinetic energy
 * does not change. */
static void rotate_body(rigid_body *body, vec3s angle) {
    const vec3d half_angle = vec3d_scale(vec3d_from_vec3s(angle), 0.5);
    const double square = vec3d_length_squared(half_angle);
    if (square == 0) return;
    const double tangent_ratio = 1 + square * (1.0 / 3 + square * (2.0 / 15)); /* The series of tan(x) / x. */
    const vec3s local_velocity = transform_apply_transpose(&body->basis, body->angular_velocity);
    body_set_rotation(body, quat_concatenate(body->rotation, (quat){vec3d_scale(half_angle, tangent_ratio), 1}));
    if (body->type == PHYSICS_DYNAMIC) body->angular_velocity = transform_apply_to_vector(&body->basis, local_velocity);
}

/* Updates the velocities of `body`, and returns its displacement and rotation vector. */
static solver_motion integrate_velocity(const physics_world *world, rigid_body *body, float dt) {
    if (body->type == PHYSICS_KINEMATIC)
        return (solver_motion){.linear = glms_vec3_scale(body->linear_velocity, dt),
                               .angular = glms_vec3_scale(body->angular_velocity, dt)};
    solver_motion motion;
    if (body->solver_index) {
        const solver_inertia *inertia = &world->inertias.items[body->solver_index];
        const affine_transform scale = {.x = inertia->x, .y = inertia->y, .z = inertia->z};
        const solver_motion *velocity = &world->velocities.items[body->solver_index];
        body->linear_velocity = velocity->linear;
        body->angular_velocity = limit_length(transform_apply_transpose(&scale, velocity->angular), MAX_ANGULAR_SPEED);
        if (glms_vec3_norm2(body->angular_velocity) > MIN_PRECESSION_SPEED * MIN_PRECESSION_SPEED)
            precess_body(body, dt);
        motion = world->displacements.items[body->solver_index];
        motion.angular = transform_apply_transpose(&scale, motion.angular);
    } else {
        const vec3s gravity = vec3d_to_vec3s(world->settings.gravity);
        motion =
            (solver_motion){.linear = glms_vec3_scale(vec3_add_scaled(body->linear_velocity, gravity, dt / 2), dt)};
        body->linear_velocity = vec3_add_scaled(body->linear_velocity, gravity, dt);
        body->angular_velocity = limit_length(body->angular_velocity, MAX_ANGULAR_SPEED);
        motion.angular = glms_vec3_scale(precess_body(body, dt), dt);
    }
    const bool is_outweighed = body->contacts.neighbor_mass > OUTWEIGHED_RATIO * body->mass;
    const float ejection_speed =
        is_outweighed ? MAX(body->speed, 2 * body->contacts.neighbor_speed) + MAX_EJECTION_SPEED : INFINITY;
    const float max_speed = MIN(ejection_speed, MAX_LINEAR_SPEED),
                max_spin = MIN(ejection_speed / body->radius, MAX_ANGULAR_SPEED);
    body->linear_velocity = limit_length(body->linear_velocity, max_speed);
    body->angular_velocity = limit_length(body->angular_velocity, max_spin);
    return (solver_motion){.linear = limit_length(motion.linear, max_speed * dt),
                           .angular = limit_length(motion.angular, max_spin * dt)};
}

static void integrate_body(physics_world *world, int id, float dt) {
    rigid_body *body = &world->bodies.items[id];
    const solver_motion motion = integrate_velocity(world, body, dt);
    rotate_body(body, motion.angular);
    const float distance = glms_vec3_norm(motion.linear);
    body->step_distance = distance + glms_vec3_norm(motion.angular) * body->radius;
    body->travel += body->step_distance;
    /* The centers of the hulls are at least this far from static surfaces. */
    const float clearance = body->shape->inner_radius - body->contacts.static_depth;
    body->contacts = (contact_summary){};
    if (body->type == PHYSICS_DYNAMIC && distance > clearance / 2) {
        body->is_fast = distance > body->radius;
        VEC_PUSH(world->sweeps, (body_sweep){id, motion.linear});
    } else {
        body->position = vec3d_add(body->position, vec3d_from_vec3s(motion.linear));
    }
}

void integration_advance_bodies(physics_world *world, float dt) {
    world->sweeps.count = 0;
    VEC_RESIZE(world->moved_bodies, world->awake_bodies.count);
    for (int i = 0; i < world->awake_bodies.count; i++) {
        world->moved_bodies.items[i] = world->awake_bodies.items[i];
        integrate_body(world, world->awake_bodies.items[i], dt);
    }
}
