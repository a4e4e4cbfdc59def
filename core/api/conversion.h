/* Conversions between the public value types and their internal equivalents. */
#pragma once

#include "core/map/map_grid.h"
#include "core/math/transform.h"
#include "core/math/vec3d.h"

#include <fogsim/geometry.h>

/* Arrays are passed across the API without a copy, which requires equal layouts. */
#define API_ASSERT_SAME_MEMBER(public_type, internal_type, member) \
    static_assert(sizeof(public_type) == sizeof(internal_type) && \
                  offsetof(public_type, member) == offsetof(internal_type, member))

/* Compares constants of different enumerations, which are converted with a cast. */
#define API_IS_SAME_VALUE(public_constant, internal_constant) ((long)(public_constant) == (long)(internal_constant))

static inline ground_point point_from_api(fogsim_point point) {
    return (ground_point){point.x, point.z};
}

static inline fogsim_point point_to_api(ground_point point) {
    return (fogsim_point){point.x, point.z};
}

static inline grid_cell cell_from_api(fogsim_cell cell) {
    return (grid_cell){cell.x, cell.z};
}

static inline cell_rect rect_from_api(fogsim_rect rect) {
    return (cell_rect){rect.x, rect.z, rect.width, rect.height};
}

static inline fogsim_rect rect_to_api(cell_rect rect) {
    return (fogsim_rect){rect.x, rect.z, rect.width, rect.height};
}

static inline map_grid map_from_api(const fogsim_map *map) {
    return (map_grid){rect_from_api(map->bounds), map->walls};
}

static inline vec3s vec3_from_api(fogsim_vec3 vector) {
    return (vec3s){{vector.x, vector.y, vector.z}};
}

static inline fogsim_vec3 vec3_to_api(vec3s vector) {
    return (fogsim_vec3){vector.x, vector.y, vector.z};
}

static inline vec3d vec3d_from_api(fogsim_vec3d vector) {
    return (vec3d){vector.x, vector.y, vector.z};
}

static inline fogsim_vec3d vec3d_to_api(vec3d vector) {
    return (fogsim_vec3d){vector.x, vector.y, vector.z};
}

static inline affine_transform transform_from_api(fogsim_transform transform) {
    return (affine_transform){vec3_from_api(transform.x), vec3_from_api(transform.y), vec3_from_api(transform.z),
                              vec3_from_api(transform.origin)};
}

static inline fogsim_transform transform_to_api(affine_transform transform) {
    return (fogsim_transform){vec3_to_api(transform.x), vec3_to_api(transform.y), vec3_to_api(transform.z),
                              vec3_to_api(transform.origin)};
}
