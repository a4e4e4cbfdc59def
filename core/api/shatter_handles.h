/* The definitions of the fogsim_solid and fogsim_shatter handles. */
#pragma once

#include "core/api/validation.h"
#include "core/shatter/shatter.h"

#include <fogsim/shatter.h>

struct fogsim_solid {
    shatter_solid solid; /* Zero unless `can_break`. */
    bool can_break;
    scene_solid shape;          /* The collision shape. */
    affine_transform transform; /* From `shape` to object space. */
    mem_arena arena;            /* The storage of `shape`. */
    _Atomic int reference_count;
};

struct fogsim_shatter {
    shatter_world *world;
    shatter_settings settings;
    mem_arena arena;           /* The storage of the arrays below. */
    fogsim_solid **solids;     /* One reference for each object. */
    shatter_prop *props;       /* One for each object. */
    bool *are_fixed_colliders; /* For each object: it is unbreakable, with FOGSIM_MOBILITY_FIXED. */
    int object_count;
    int *breakable_objects; /* The object index of each of the world's breakables. */
    int breakable_count;
    int *hit_objects;         /* The world's latest hits, as object indices. */
    int max_focus_site_count; /* The maximum number of sites that expected hits add to the `pieces` parameter on one
                                 object. */
    scene_terrain terrain;
    uint8_t *walls; /* The storage of `terrain.map`; null without a map. */
};

/* shatter_params.c */

[[nodiscard]] bool api_check_shatter_params(const fogsim_shatter_params *params, fogsim_error *error);
void api_apply_shatter_params(shatter_settings *settings, const fogsim_shatter_params *params);

/* The range of a scenario's `radius`, or INFINITY. */
[[nodiscard]] static inline bool api_check_hit_radius(const char *name, double radius, fogsim_error *error) {
    constexpr double MIN_RADIUS = 0.001;
    constexpr double MAX_RADIUS = 10'000;
    return radius == (double)INFINITY || api_check_range(name, radius, MIN_RADIUS, MAX_RADIUS, error);
}

[[nodiscard]] static inline bool api_check_shatter_object(const fogsim_shatter *shatter, int object,
                                                          fogsim_error *error) {
    return API_CHECK_POINTER(shatter, error) && api_check_index("object", object, shatter->object_count, error);
}
