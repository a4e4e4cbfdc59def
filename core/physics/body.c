/* Adding, removing, reading and moving bodies. */
#include "core/physics/world.h"

/* A body's margin is this fraction of its radius, from this many meters up to BODY_MAX_MARGIN. */
static constexpr float MARGIN_FRACTION = 0.1F;
static constexpr float MIN_MARGIN = 0.002F;
/* The torque that resists rolling is the normal force times this fraction of the mean of the inner and outer radii. */
static constexpr float ROLLING_RESISTANCE = 0.08F;
/* A contact is rarely at the full radius and square to the spin, so contacts allow for this part of the rotation. */
static constexpr float SPIN_TRAVEL_FRACTION = 0.5F;
/* Fat bounds add this fraction of the radius, up to a limit in meters, and this many steps of motion. */
static constexpr float FAT_FRACTION = 0.08F;
static constexpr float MAX_FAT_MARGIN = 0.1F;
static constexpr float FAT_STEP_COUNT = 1;

void body_set_rotation(rigid_body *body, quat rotation) {
    body->rotation = rotation;
    body->basis = quat_make_matrix(rotation);
}

aabb shape_compute_bounds(const physics_kernel *kernel, const physics_shape *shape, const affine_transform *transform) {
    if (shape->kind == SHAPE_HULL) return kernel->compute_bounds(&shape->hull, transform);
    if (shape->kind == SHAPE_MESH) {
        const aabb local_bounds = aabb_from_aabb3d(shape->properties.bounds);
        return aabb_transform(&local_bounds, transform);
    }
    aabb bounds = AABB_EMPTY;
    for (int i = 0; i < shape->child_count; i++) {
        const vec3s offset = transform_apply_to_vector(transform, shape_get_child_origin(shape, i));
        bounds =
            aabb_union(bounds, aabb_translate(kernel->compute_bounds(&shape->children[i]->hull, transform), offset));
    }
    return bounds;
}

static broad_phase *get_index(physics_world *world, const rigid_body *body) {
    return body->type == PHYSICS_STATIC ? &world->static_index : &world->moving_index;
}

void body_index_fat_bounds(physics_world *world, int id) {
    rigid_body *body = &world->bodies.items[id];
    broad_phase_set_bounds(get_index(world, body), id, body->fat_bounds);
    if (!body->needs_pairs) VEC_PUSH(world->unpaired_bodies, id);
    body->needs_pairs = true;
}

/* The expected displacement is limited to the radius, which keeps the number of pairs linear in an explosion. Sweeps
 * cover the rest. */
static void predict_motion(const physics_world *world, rigid_body *body, float dt) {
    const vec3s gravity = body->type == PHYSICS_DYNAMIC ? vec3d_to_vec3s(world->settings.gravity) : (vec3s){};
    const vec3s displacement = glms_vec3_scale(vec3_add_scaled(body->linear_velocity, gravity, dt), dt);
    const float distance = glms_vec3_norm(displacement), linear_speed = glms_vec3_norm(body->linear_velocity),
                spin_speed = glms_vec3_norm(body->angular_velocity) * body->radius;
    body->predicted_time = dt;
    body->speed = linear_speed + spin_speed;
    body->expected_displacement = glms_vec3_scale(displacement, distance > body->radius ? body->radius / distance : 1);
    body->spin_travel = SPIN_TRAVEL_FRACTION * MIN(spin_speed * dt, body->radius);
    body->expected_travel = MIN(linear_speed * dt, body->radius) + body->spin_travel;
}

void body_update_bounds(physics_world *world, int id, float dt) {
    rigid_body *body = &world->bodies.items[id];
    predict_motion(world, body, dt);
    const aabb local_bounds = aabb_sweep(shape_compute_bounds(world->kernel, body->shape, &body->basis),
                                         body->expected_displacement, body->margin / 2 + body->spin_travel);
    body->bounds = aabb_from_aabb3d(aabb3d_make_translated(local_bounds, body->position));
    /* Bounds that were fattened for a fast body would keep too many pairs once it sleeps. */
    if (dt > 0 && aabb_contains(&body->fat_bounds, &body->bounds)) return;
    const bool is_slow = body->expected_travel < body->radius;
    body->fat_bounds =
        aabb_sweep(body->bounds, glms_vec3_scale(body->expected_displacement, is_slow ? FAT_STEP_COUNT : 0),
                   MIN(FAT_FRACTION * body->radius, MAX_FAT_MARGIN));
    body_index_fat_bounds(world, id);
}

static void store_pose(rigid_body *body, physics_pose pose) {
    body_set_rotation(body, pose.rotation);
    body->position = vec3d_add(pose.position, quat_rotate_vector(pose.rotation, body->shape->properties.centroid));
    sleep_restart_rest(body);
}

static void store_velocity(physics_world *world, int id, physics_velocity velocity) {
    rigid_body *body = &world->bodies.items[id];
    body->linear_velocity = vec3d_to_vec3s(velocity.linear);
    body->angular_velocity = vec3d_to_vec3s(velocity.angular);
    const bool is_still = vec3d_length_squared(velocity.linear) + vec3d_length_squared(velocity.angular) == 0;
    if (body->type == PHYSICS_KINEMATIC && is_still)
        sleep_deactivate_body(world, id);
    else
        sleep_disturb_body(world, id);
}

physics_body_id physics_body_add(physics_world *world, const physics_body_definition *definition) {
    const int id = world->free_bodies.count > 0 ? world->free_bodies.items[--world->free_bodies.count]
                                                : VEC_PUSH(world->bodies, (rigid_body){});
    rigid_body *body = &world->bodies.items[id];
    const bool is_dynamic = definition->type == PHYSICS_DYNAMIC;
    const float radius = definition->shape->radius;
    *body = (rigid_body){.margin = is_dynamic ? CLAMP(MARGIN_FRACTION * radius, MIN_MARGIN, BODY_MAX_MARGIN)
                                              : BODY_MAX_MARGIN,
                         .type = definition->type,
                         .needs_pairs = body->needs_pairs, /* A reused slot may still be listed. */
                         .radius = radius,
                         .shape = physics_shape_retain(definition->shape),
                         .key = definition->key,
                         .mass = is_dynamic ? (float)definition->mass : 0,
                         .inverse_mass = is_dynamic ? (float)(1 / definition->mass) : 0,
                         .friction_root = (float)sqrt(definition->material.friction),
                         .restitution = (float)definition->material.restitution,
                         .rolling_radius = ROLLING_RESISTANCE * sqrtf(radius * definition->shape->inner_radius),
                         .categories = definition->categories,
                         .ignored_categories = definition->ignored_categories,
                         .user_data = definition->user_data};
    store_pose(body, definition->pose);
    body_update_bounds(world, id, 0);
    if (definition->type != PHYSICS_STATIC) store_velocity(world, id, definition->velocity);
    return id;
}

static void destroy_pairs(physics_world *world, const rigid_body *body) {
    while (body->links.count > 0) pair_destroy(world, body->links.items[body->links.count - 1].pair);
}

void physics_body_remove(physics_world *world, physics_body_id id) {
    rigid_body *body = &world->bodies.items[id];
    wake_touching_bodies(world, id);
    destroy_pairs(world, body);
    sleep_deactivate_body(world, id);
    broad_phase_remove(get_index(world, body), id);
    physics_shape_release(body->shape);
    mem_free(body->links.items);
    *body = (rigid_body){.needs_pairs = body->needs_pairs};
    VEC_PUSH(world->free_bodies, id);
}

physics_pose physics_body_get_pose(const physics_world *world, physics_body_id id) {
    const rigid_body *body = &world->bodies.items[id];
    return (physics_pose){
        vec3d_sub(body->position, quat_rotate_vector(body->rotation, body->shape->properties.centroid)),
        body->rotation};
}

physics_velocity physics_body_get_velocity(const physics_world *world, physics_body_id id) {
    const rigid_body *body = &world->bodies.items[id];
    return (physics_velocity){vec3d_from_vec3s(body->linear_velocity), vec3d_from_vec3s(body->angular_velocity)};
}

aabb3d physics_body_compute_bounds(const physics_world *world, physics_body_id id) {
    const rigid_body *body = &world->bodies.items[id];
    return aabb3d_make_translated(shape_compute_bounds(world->kernel, body->shape, &body->basis), body->position);
}

int64_t physics_body_get_user_data(const physics_world *world, physics_body_id id) {
    return world->bodies.items[id].user_data;
}

bool physics_body_is_awake(const physics_world *world, physics_body_id id) {
    return world->bodies.items[id].is_awake;
}

void physics_body_set_pose(physics_world *world, physics_body_id id, physics_pose pose) {
    rigid_body *body = &world->bodies.items[id];
    wake_touching_bodies(world, id);
    destroy_pairs(world, body);
    store_pose(body, pose);
    body_update_bounds(world, id, 0);
    wake_touching_bodies(world, id);
    physics_body_wake(world, id);
}

void physics_body_set_velocity(physics_world *world, physics_body_id id, physics_velocity velocity) {
    if (world->bodies.items[id].type != PHYSICS_STATIC) store_velocity(world, id, velocity);
}

void physics_body_wake(physics_world *world, physics_body_id id) {
    if (world->bodies.items[id].type == PHYSICS_DYNAMIC) sleep_disturb_body(world, id);
}
