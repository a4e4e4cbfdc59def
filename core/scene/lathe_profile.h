/* The profile of a solid of revolution, shared by rendering and fracture. */
#pragma once

#include "core/base/memory.h"
#include "core/math/vec3d.h"
#include "core/scene/scene.h"

/* A polyline from bottom to top, with the interior on its left and no consecutive duplicates. It starts and ends on the
 * axis, or is closed for a ring. */
typedef VEC(profile_point) lathe_profile;

/* `side_count` sets the subdivision of a sphere. Release the result with mem_free(profile.items). */
lathe_profile lathe_profile_create(const scene_solid *solid, int side_count);

/* Returns the signed volume of revolution, divided by pi / 3. */
double lathe_profile_sum_frustum_volumes(const lathe_profile *profile);

/* Returns the bounds of a lathe in its own space or, if `count` is 0, the unit box of any other primitive. */
aabb lathe_profile_compute_bounds(const profile_point *points, int count);

/* Returns the position of `point` in the half-plane of the horizontal unit vector `outward`. */
static inline vec3s lathe_profile_revolve_point(profile_point point, vec3d outward) {
    return vec3d_to_vec3s(vec3d_add_scaled((vec3d){0, point.height, 0}, outward, point.radius));
}
