/* Support-function queries on the implicit convex hull of a piece, which is its collision shape. */
#pragma once

#include "core/fracture/piece.h"

/* Returns the maximum of dot(vertex - centroid, `direction`) over the vertices of `piece`. */
double hull_compute_support(const shatter_piece *piece, vec3d direction);
/* Returns the normal of the hull face that the ray from the centroid along `direction` hits. `piece` must have a
 * BVH. */
vec3d hull_find_face_normal(const shatter_piece *piece, vec3d direction);
