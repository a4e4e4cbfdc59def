/* The representation of collision shapes. */
#pragma once

#include "core/physics/hull.h"
#include "core/physics/wide_bvh.h"

#include <stdatomic.h>

typedef enum : uint8_t { SHAPE_HULL, SHAPE_COMPOUND, SHAPE_MESH } shape_kind;

typedef struct {
    vec3s vertices[3];
    /* For the edge from vertex i to vertex i + 1, the unit vector that is perpendicular to it and points into the
     * neighboring triangle. It is zero if there is none. */
    vec3s neighbor_directions[3];
} shape_triangle;

/* A symmetric tensor in factored form: it is the product of the transpose of `root` and `root`. */
typedef struct {
    affine_transform root, inverse_root;
} factored_tensor;

/* Hull vertices, tree bounds and triangles are relative to `properties.centroid`. */
struct physics_shape {
    physics_shape_properties properties;
    factored_tensor inverse_inertia; /* For a mass of 1. */
    atomic_int reference_count;
    float radius;       /* Of the bounding sphere about the centroid. */
    float inner_radius; /* The minimum among the hulls. */
    int child_count;
    wide_bvh tree; /* Of the children or the triangles. */
    physics_shape **children;
    shape_triangle *triangles;
    shape_kind kind;
    convex_hull hull;
};

/* A hull is its own only child. A mesh has none. */
static inline const physics_shape *shape_get_child(const physics_shape *shape, int child) {
    return shape->kind == SHAPE_HULL ? shape : shape->children[child];
}

/* Returns the origin of a child's hull, relative to the centroid of `shape`. */
static inline vec3s shape_get_child_origin(const physics_shape *shape, int child) {
    if (shape->kind == SHAPE_HULL) return (vec3s){};
    return vec3d_to_vec3s(vec3d_sub(shape->children[child]->properties.centroid, shape->properties.centroid));
}
