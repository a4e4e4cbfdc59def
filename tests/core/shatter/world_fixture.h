/* Shatter worlds of free-standing objects, under simple physics. */
#pragma once

#include "core/shatter/shatter.h"
#include "tests/core/fracture/mesh_fixtures.h"

constexpr double STEP = 1.0 / 60;

/* The impact comes from -x. */
static inline shatter_object make_object(const shatter_solid *solid, double x, double z, uint64_t seed) {
    return (shatter_object){.solid = solid,
                            .transform = transform_make_from_euler(vec3_make(x, 0, z), 0, 0, 0),
                            .seed = seed,
                            .hit_radius = 0.5,
                            .impact_direction = {-1, 0, 0}};
}

/* Object i is prop i. The props are never freed, since they must outlive the world and its clones. */
static inline shatter_world *create_world(const shatter_object *objects, int count, const shatter_settings *settings) {
    static mem_arena arena;
    static const scene_terrain terrain = {};
    shatter_prop *props = ARENA_NEW(&arena, shatter_prop, count);
    for (int i = 0; i < count; i++)
        props[i] =
            (shatter_prop){.key = (uint32_t)i, .pose = pose_from_transform(&objects[i].transform), .breakable = i};
    return shatter_create(objects, count, &(shatter_scene){props, count, nullptr, &terrain, true}, settings);
}

/* Loosens all of `object`, away from `source`. Returns false if it has no attached piece. */
static inline bool hit_object(shatter_world *world, const shatter_settings *settings, int object, ground_point source,
                              double power) {
    return shatter_apply_hit(world, settings, object, &(shatter_hit){.source = source, .power = power});
}

/* Steps without an attacker. */
static inline void run_steps(shatter_world *world, const shatter_settings *settings, int step_count) {
    for (int i = 0; i < step_count; i++) {
        shatter_bake(world, settings);
        shatter_step(world, settings, nullptr, STEP);
    }
}

static inline shatter_status get_status(const shatter_world *world, int object) {
    return shatter_get_status(world, &SHATTER_DEFAULT_RULES, object);
}
