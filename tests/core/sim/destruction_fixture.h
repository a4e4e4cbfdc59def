/* Queries on a simulation's objects, for the tests of destruction. */
#pragma once

#include "tests/support/testing.h"

static inline int find_object(const sim_state *sim, const char *id) {
    for (int i = 0; i < sim->scenario->objects.count; i++)
        if (strcmp(sim->scenario->objects.items[i].id, id) == 0) return i;
    fail_msg("no object has the id %s", id);
    return -1;
}

static inline int find_breakable(const sim_state *sim, const char *id) {
    return sim->scenario->objects.items[find_object(sim, id)].breakable;
}

static inline shatter_status get_breakable_status(const sim_state *sim, int breakable) {
    const shatter_rules rules = sim_make_shatter_settings(sim).rules;
    return shatter_get_status(sim->shatter, &rules, breakable);
}

static inline shatter_status get_status(const sim_state *sim, const char *id) {
    return get_breakable_status(sim, find_breakable(sim, id));
}

static inline shatter_fragment get_fragment(const sim_state *sim, const char *id, int piece) {
    return shatter_get_fragment(sim->shatter, find_breakable(sim, id), piece);
}

static inline physics_pose get_pose(const sim_state *sim, const char *id) {
    return shatter_get_prop_status(sim->shatter, find_object(sim, id)).pose;
}

static inline int count_fragments(const sim_state *sim, const char *id, fragment_state state) {
    int count = 0;
    for (int i = 0; i < get_status(sim, id).pieces.count; i++) count += get_fragment(sim, id, i).state == state;
    return count;
}

/* Returns the world bounds of the vertices of one piece, as it is drawn. */
static inline aabb3d compute_piece_bounds(const sim_state *sim, const char *id, int piece) {
    const shatter_rules rules = sim_make_shatter_settings(sim).rules;
    const affine_transform transform =
        shatter_get_fragment_transform(sim->shatter, &rules, find_breakable(sim, id), piece);
    const shatter_piece *geometry = &get_status(sim, id).pieces.items[piece];
    aabb3d bounds = AABB3D_EMPTY;
    for (int i = 0; i < geometry->vertex_count; i++)
        aabb3d_include_point(&bounds, vec3d_from_vec3s(transform_apply_to_point(&transform, geometry->vertices[i])));
    return bounds;
}

/* Returns the world bounds of the loose pieces. */
static inline aabb3d compute_debris_bounds(const sim_state *sim, const char *id) {
    aabb3d bounds = AABB3D_EMPTY;
    for (int i = 0; i < get_status(sim, id).pieces.count; i++)
        if (get_fragment(sim, id, i).state == FRAGMENT_LOOSE)
            bounds = aabb3d_union(bounds, compute_piece_bounds(sim, id, i));
    return bounds;
}

static inline void advance_to_time(sim_state *sim, double seconds) {
    advance_simulation(sim, (int)round(seconds * 60) - sim->frame);
}

static inline sim_state *run_to_time(const char *json, double seconds) {
    return run_simulation(json, (int)round(seconds * 60));
}

static inline void assert_load_error(const char *json, const char *expected_message) {
    error_info error = {};
    assert_null(try_load_scenario(json, nullptr, &error));
    assert_contains(error.message, expected_message);
}
