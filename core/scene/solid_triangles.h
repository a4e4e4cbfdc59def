/* The surface of a solid as a triangle list without attributes, for collision geometry. */
#pragma once

#include "core/base/memory.h"
#include "core/scene/scene.h"

/* Every 3 consecutive vertices are a triangle. */
typedef VEC(vec3s) triangle_list;

/* Appends the triangles of `solid` under `transform`. A smooth solid of revolution gets `smooth_side_count` sides. */
void solid_append_triangles(const scene_solid *solid, const affine_transform *transform, int smooth_side_count,
                            triangle_list *triangles);
