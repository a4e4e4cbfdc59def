/* The life cycle and the settings of a world. */
#include "core/physics/world.h"

#include "core/base/hash.h"
#include "core/math/instruction_set.h"

static const physics_kernel *select_kernel(void) {
#ifdef __x86_64__
    instruction_set set;
    if (instruction_set_select(&set) && set >= INSTRUCTION_SET_AVX2) return &physics_kernel_avx2;
#endif
    return &physics_kernel_baseline;
}

static void store_settings(physics_world *world, const physics_settings *settings) {
    world->settings = *settings;
    for (int id = 0; id < TERRAIN_BODY_COUNT; id++) {
        world->bodies.items[id].friction_root = (float)sqrt(settings->terrain_material.friction);
        world->bodies.items[id].restitution = (float)settings->terrain_material.restitution;
    }
}

/* Gives the ground and the grid bounds that have nothing above them, or none if they are absent. */
static void update_terrain_bounds(physics_world *world) {
    const bool is_present[TERRAIN_BODY_COUNT] = {world->settings.has_ground, world->grid.walls != nullptr};
    const double heights[TERRAIN_BODY_COUNT] = {world->settings.ground_height, world->grid.height};
    constexpr float EXTENT = 1e30F;
    for (int id = 0; id < TERRAIN_BODY_COUNT; id++) {
        rigid_body *body = &world->bodies.items[id];
        const float top = is_present[id] ? (float)heights[id] + body->margin : -EXTENT;
        if (top == body->bounds.max.y) continue;
        body->bounds = (aabb){{{-EXTENT, -EXTENT, -EXTENT}}, {{EXTENT, top, EXTENT}}};
        body->fat_bounds = body->bounds;
        body_index_fat_bounds(world, id);
    }
}

physics_world *physics_world_create(const physics_settings *settings) {
    physics_world *world = MEM_NEW(physics_world, 1);
    world->kernel = select_kernel();
    world->terrain_box =
        physics_shape_create_box((aabb3d){{-0.5, -TERRAIN_BOX_DEPTH / 2, -0.5}, {0.5, TERRAIN_BOX_DEPTH / 2, 0.5}});
    for (int id = 0; id < TERRAIN_BODY_COUNT; id++)
        VEC_PUSH(world->bodies, (rigid_body){.margin = BODY_MAX_MARGIN,
                                             .bounds = AABB_EMPTY,
                                             .basis = TRANSFORM_IDENTITY,
                                             .key = hash_add(0, (uint64_t)id)});
    VEC_PUSH(world->manifolds, (contact_manifold){});
    store_settings(world, settings);
    update_terrain_bounds(world);
    return world;
}

physics_world *physics_world_clone(const physics_world *world) {
    physics_world *clone = MEM_COPY(world, 1);
#define CLONE_ARRAY(type, name) clone->name = VEC_CLONE(clone->name);
#define CLEAR_ARRAY(type, name) clone->name = (typeof(clone->name)){};
    PHYSICS_STATE_ARRAYS(CLONE_ARRAY)
    PHYSICS_SCRATCH_ARRAYS(CLEAR_ARRAY)
#undef CLONE_ARRAY
#undef CLEAR_ARRAY
    clone->static_index = broad_phase_clone(&world->static_index);
    clone->moving_index = broad_phase_clone(&world->moving_index);
    physics_shape_retain(clone->terrain_box);
    for (rigid_body *body = clone->bodies.items; body < clone->bodies.items + clone->bodies.count; body++) {
        body->links = VEC_CLONE(body->links);
        if (body->shape) physics_shape_retain(body->shape);
    }
    return clone;
}

void physics_world_free(physics_world *world) {
    if (!world) return;
    for (int id = 0; id < world->bodies.count; id++) {
        mem_free(world->bodies.items[id].links.items);
        physics_shape_release(world->bodies.items[id].shape);
    }
#define FREE_ARRAY(type, name) mem_free(world->name.items);
    PHYSICS_STATE_ARRAYS(FREE_ARRAY)
    PHYSICS_SCRATCH_ARRAYS(FREE_ARRAY)
#undef FREE_ARRAY
    broad_phase_free(&world->static_index);
    broad_phase_free(&world->moving_index);
    physics_shape_release(world->terrain_box);
    mem_free(world);
}

void physics_world_set_settings(physics_world *world, const physics_settings *settings) {
    const physics_settings previous = world->settings;
    store_settings(world, settings);
    update_terrain_bounds(world);
    if (vec3d_length_squared(vec3d_sub(settings->gravity, previous.gravity)) == 0 &&
        settings->has_ground == previous.has_ground && settings->ground_height == previous.ground_height)
        return;
    for (int id = 0; id < world->bodies.count; id++) physics_body_wake(world, id);
}

void physics_world_set_grid(physics_world *world, const physics_grid *grid) {
    world->grid = *grid;
    update_terrain_bounds(world);
}

static uint64_t hash_add_vec3d(uint64_t hash, vec3d vector) {
    return hash_add_numbers(hash, (const double[]){vector.x, vector.y, vector.z}, 3);
}

/* The sum does not depend on the ids. */
uint64_t physics_world_hash_state(const physics_world *world, uint64_t hash) {
    uint64_t sum = 0;
    for (const rigid_body *body = world->bodies.items; body < world->bodies.items + world->bodies.count; body++) {
        if (!body->shape) continue;
        uint64_t body_hash = hash_add_vec3d(hash_add(body->key, body->is_awake), body->position);
        body_hash = hash_add_number(hash_add_vec3d(body_hash, body->rotation.xyz), body->rotation.w);
        body_hash = hash_add_vec3d(body_hash, vec3d_from_vec3s(body->linear_velocity));
        sum += hash_add_vec3d(body_hash, vec3d_from_vec3s(body->angular_velocity));
    }
    return hash_add(hash, sum);
}

physics_impact_list physics_world_get_impacts(const physics_world *world) {
    return (physics_impact_list){world->impacts.items, world->impacts.count};
}

physics_body_list physics_world_get_moved_bodies(const physics_world *world) {
    return (physics_body_list){world->moved_bodies.items, world->moved_bodies.count};
}
