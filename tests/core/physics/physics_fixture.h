/* Worlds, bodies and measurements for the tests and the benchmark of the rigid-body engine. */
#pragma once

#include "core/base/memory.h"
#include "core/physics/world.h"
#include "tests/support/rng.h"

constexpr double GRAVITY = 9.8;
constexpr double TIME_STEP = 1.0 / 60;
constexpr double DENSITY = 1000;
constexpr physics_material STONE = {.friction = 0.6, .restitution = 0.32};
constexpr quat NO_ROTATION = {.w = 1};

static inline physics_settings make_settings(void) {
    return (physics_settings){.gravity = {0, -GRAVITY, 0},
                              .restitution_threshold = 0.8,
                              .impact_threshold = 0.8,
                              .has_ground = true,
                              .terrain_material = {.friction = STONE.friction}};
}

static inline physics_world *create_world(void) {
    const physics_settings settings = make_settings();
    return physics_world_create(&settings);
}

static inline physics_shape *create_box(double width, double height, double depth) {
    return physics_shape_create_box(
        (aabb3d){{-width / 2, -height / 2, -depth / 2}, {width / 2, height / 2, depth / 2}});
}

/* Returns a uniform point of the cube from -`half_size` to `half_size`. */
static inline vec3d make_random_vector(rng_state *rng, double half_size) {
    vec3d vector;
    vector.x = 2 * rng_next_unit(rng) - 1;
    vector.y = 2 * rng_next_unit(rng) - 1;
    vector.z = 2 * rng_next_unit(rng) - 1;
    return vec3d_scale(vector, half_size);
}

static inline quat make_random_rotation(rng_state *rng) {
    const vec3d axis = make_random_vector(rng, 1);
    return quat_make_normalized(axis, 2 * rng_next_unit(rng) - 1);
}

/* Returns the hull of 12 random points on the ellipsoid with the semi-axes `radii`. */
static inline physics_shape *create_rock(rng_state *rng, vec3d radii) {
    vec3s points[12];
    for (int i = 0; i < COUNT_OF(points); i++) {
        const vec3d direction = vec3d_normalize(make_random_vector(rng, 1));
        points[i] = vec3_make(direction.x * radii.x, direction.y * radii.y, direction.z * radii.z);
    }
    return physics_shape_create_hull(points, COUNT_OF(points));
}

static inline physics_body_definition define_body(physics_body_type type, physics_shape *shape, vec3d position) {
    return (physics_body_definition){.key =
                                         hash_add_numbers(0, (const double[]){position.x, position.y, position.z}, 3),
                                     .type = type,
                                     .shape = shape,
                                     .pose = {position, NO_ROTATION},
                                     .mass = DENSITY * physics_shape_get_properties(shape)->volume,
                                     .material = STONE};
}

/* Takes over the reference to `definition.shape`. */
static inline physics_body_id add_body(physics_world *world, physics_body_definition definition) {
    const physics_body_id id = physics_body_add(world, &definition);
    physics_shape_release(definition.shape);
    return id;
}

/* The body stays at its pose, even unsupported, until something wakes it. */
static inline physics_body_id add_sleeping_body(physics_world *world, physics_body_definition definition) {
    const physics_body_id id = add_body(world, definition);
    sleep_deactivate_body(world, id);
    return id;
}

static inline physics_body_id add_cube(physics_world *world, double size, vec3d position) {
    return add_body(world, define_body(PHYSICS_DYNAMIC, create_box(size, size, size), position));
}

/* Throws up `count` rocks of about 0.3 m from a block of `side` x `side` columns at `origin`. `ids` may be null. */
static inline void add_debris(physics_world *world, uint64_t seed, vec3d origin, int side, int count,
                              physics_body_id *ids) {
    constexpr double PITCH = 0.36;
    rng_state rng = {.seed = seed};
    for (int i = 0; i < count; i++) {
        const int column = i % side, row = i / side % side, layer = i / (side * side);
        const vec3d radii = vec3d_add((vec3d){0.13, 0.13, 0.13}, make_random_vector(&rng, 0.05));
        physics_body_definition rock = define_body(PHYSICS_DYNAMIC, create_rock(&rng, radii),
                                                   vec3d_add_scaled(origin, (vec3d){column, layer + 0.5, row}, PITCH));
        rock.velocity.linear = vec3d_add((vec3d){0, 2, 0}, make_random_vector(&rng, 1));
        rock.velocity.angular = make_random_vector(&rng, 8);
        const physics_body_id id = add_body(world, rock);
        if (ids) ids[i] = id;
    }
}

static inline void advance_world(physics_world *world, double seconds) {
    for (int step = 0; step < (int)(seconds / TIME_STEP + 0.5); step++) physics_world_step(world, TIME_STEP);
}

static inline vec3d get_position(const physics_world *world, physics_body_id id) {
    return physics_body_get_pose(world, id).position;
}

static inline double get_speed(const physics_world *world, physics_body_id id) {
    return vec3d_length(physics_body_get_velocity(world, id).linear);
}

static inline void set_linear_velocity(physics_world *world, physics_body_id id, vec3d velocity) {
    physics_body_set_velocity(world, id, (physics_velocity){.linear = velocity});
}

static inline int count_awake_bodies(const physics_world *world) {
    return world->awake_bodies.count;
}
