/* Builds, steps and reads worlds of boxes through the public API. */
#pragma once

#include "tests/core/api/api_assertions.h"

static constexpr double DT = 1.0 / 60;

/* Returns a breakable box whose base is at `position`. create_world releases its solid. */
static inline fogsim_shatter_object create_box(fogsim_vec3 size, fogsim_vec3 position) {
    fogsim_solid_params params = fogsim_solid_get_default_params();
    params.transform = fogsim_scale_transform(params.transform, size);
    fogsim_shatter_object object = fogsim_shatter_get_default_object();
    object.solid = fogsim_solid_create(&params, nullptr);
    assert_non_null(object.solid);
    object.transform.origin = position;
    return object;
}

static inline fogsim_shatter_object create_unbreakable_box(fogsim_vec3 size, fogsim_vec3 position,
                                                           fogsim_mobility mobility) {
    fogsim_shatter_object object = create_box(size, position);
    object.is_breakable = false;
    object.mobility = mobility;
    return object;
}

/* Returns the default parameters, except that debris does not sink. */
static inline fogsim_shatter_params make_params(void) {
    fogsim_shatter_params params = fogsim_shatter_get_default_params();
    params.lifetime = INFINITY;
    return params;
}

/* Releases the caller's references to the solids, so every test relies on the world's own. */
static inline fogsim_shatter *create_world(const fogsim_shatter_object *objects, int count,
                                           const fogsim_shatter_environment *environment,
                                           fogsim_shatter_params params) {
    fogsim_error error = {};
    fogsim_shatter *shatter = fogsim_shatter_create(objects, count, environment, &params, &error);
    if (!shatter) fail_msg("%s", error.message);
    for (int i = 0; i < count; i++) fogsim_solid_destroy(objects[i].solid);
    return shatter;
}

static inline void advance_world(fogsim_shatter *shatter, int step_count) {
    for (int i = 0; i < step_count; i++) assert_ok(fogsim_shatter_step(shatter, nullptr, DT, &error));
}

static inline fogsim_shatter_status get_status(const fogsim_shatter *shatter, int object) {
    fogsim_shatter_status status;
    assert_ok(fogsim_shatter_get_status(shatter, object, &status, &error));
    return status;
}

static inline fogsim_object_pose get_pose(const fogsim_shatter *shatter, int object) {
    fogsim_object_pose pose;
    assert_ok(fogsim_shatter_get_object_pose(shatter, object, &pose, &error));
    return pose;
}

static inline fogsim_fragment get_fragment(const fogsim_shatter *shatter, int object, int index) {
    fogsim_fragment fragment;
    assert_ok(fogsim_shatter_get_fragment(shatter, object, index, &fragment, &error));
    return fragment;
}

static inline void apply_hit(fogsim_shatter *shatter, int object, fogsim_vec3d point, double radius) {
    fogsim_hit hit = fogsim_shatter_get_default_hit();
    hit.object = object;
    hit.point = point;
    hit.radius = radius;
    assert_ok(fogsim_shatter_apply_hit(shatter, &hit, &error));
}
