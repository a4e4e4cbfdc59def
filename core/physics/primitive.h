/* The convex parts of a body: hulls, triangles, and cells of the terrain. */
#pragma once

#include "core/physics/world.h"

/* A hull of body B beside a convex part of body A. Directions are in the frame of A. */
typedef struct {
    hull_pair hulls;
    vec3s center_b;                 /* The origin of hull B, relative to the center of mass of body B. */
    const shape_triangle *triangle; /* Null unless A is a mesh. */
    /* For a cell of the grid, bits 0 to 3 tell which sides adjoin a wall: -x, +x, -z and +z. */
    unsigned closed_sides;
    bool is_cell;
} primitive_pair;

typedef void primitive_callback(void *context, const primitive_pair *pair);

/* Calls `callback` for each hull of `b` and each part of body `a` that its bounds come within `margin` of, as it moves
 * by the world-space `displacement`. The order depends only on the two bodies. */
void primitive_visit_pairs(physics_world *world, int a, const rigid_body *b, vec3s displacement, float margin,
                           primitive_callback *callback, void *context);

/* Computes the contact points of `pair` that are at most `margin` apart, in the frame of hull A. A contact that would
 * catch on an edge between two triangles or cells is replaced by one with the surface. */
void primitive_compute_patch(const physics_kernel *kernel, const primitive_pair *pair, const closest_features *features,
                             float margin, contact_patch *patch);
