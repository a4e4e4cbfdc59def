/* Props: the solid objects of a scene, which debris collides with and which may fall. This is immutable input. */
#pragma once

#include "core/fracture/box_index.h"
#include "core/physics/physics.h"
#include "core/scene/scene.h"

typedef enum : uint8_t {
    PROP_FIXED,
    PROP_SUPPORTED, /* Fixed until one of its supports breaks or is released. */
    PROP_FREE       /* Simulated from the start. */
} prop_mobility;

constexpr int PROP_TERRAIN = -1;

/* A contact through which one prop carries another. */
typedef struct {
    int supporter;      /* A prop, or PROP_TERRAIN. */
    int dependent;      /* The prop that is carried. */
    bool is_persistent; /* It involves the supporter's `persistent_model`. */
    aabb3d bounds;      /* Of the contact, in world space. */
} prop_support;

constexpr int PROP_MAX_TRIM_COUNT = 64;

/* The parts of a breakable prop that vanish, as one model each. On a damaged prop, a part remains while the pieces
 * within its bounds are attached. */
typedef struct {
    const scene_model *models;
    int count;
} prop_trim;

/* The geometry is in world space, at the initial pose. A breakable prop without a model collides as its pieces. */
typedef struct {
    uint32_t key;                        /* Unique, and independent of the other props. It orders the contacts. */
    const scene_model *model;            /* The parts that exist until it is hit. May be null. */
    const scene_model *persistent_model; /* The parts that always exist. May be null. */
    prop_trim trim;
    cell_rect floor_cells; /* If not empty, the prop is the terrain's ground in these cells. */
    physics_pose pose;     /* Of the center of its base. */
    aabb3d bounds;
    int breakable;    /* The index of its shatter_object, or -1. */
    double strength;  /* The impact speed that breaks it, in m/s; 0 for none. */
    bool is_disabled; /* Initially. */
    prop_mobility mobility;
    const prop_support *supports, *dependents; /* The contacts that carry it, and those through which it carries. */
    int support_count, dependent_count;
} shatter_prop;

typedef struct {
    const shatter_prop *props;
    int prop_count;
    const scene_solid *solids; /* Those that the parts of the props refer to. */
    const scene_terrain *terrain;
    bool has_ground_plane; /* False if there is no ground, or if props with `floor_cells` provide it. */
} shatter_scene;

static inline int prop_count_parts(const shatter_prop *prop) {
    return (prop->model ? prop->model->part_count : 0) +
           (prop->persistent_model ? prop->persistent_model->part_count : 0);
}

/* Returns the bounds of the parts of `prop`. Those of a model include its lights, which are not solid. */
static inline aabb3d prop_compute_bounds(const shatter_prop *prop, const scene_solid *solids) {
    aabb3d bounds = AABB3D_EMPTY;
    const scene_model *const models[] = {prop->model, prop->persistent_model};
    for (int i = 0; i < COUNT_OF(models); i++) {
        for (int index = 0; models[i] && index < models[i]->part_count; index++) {
            const scene_part *part = &models[i]->parts[index];
            bounds =
                aabb3d_union(bounds, aabb3d_from_aabb(aabb_transform(&solids[part->solid].bounds, &part->transform)));
        }
    }
    return prop_count_parts(prop) > 0 ? bounds : aabb3d_make_from_sphere(prop->pose.position, 0);
}

/* Returns an index of the initial bounds of `props`, whose `count` is at least 1. */
[[nodiscard]] static inline box_index prop_index_create(const shatter_prop *props, int count) {
    aabb3d *boxes = MEM_NEW(aabb3d, count);
    for (int i = 0; i < count; i++) boxes[i] = props[i].bounds;
    const box_index index = box_index_create(boxes, count);
    mem_free(boxes);
    return index;
}
