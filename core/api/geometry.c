/* Implements fogsim/geometry.h: affine transforms, line of sight and the visibility polygon. */
#include "core/api/conversion.h"
#include "core/api/validation.h"
#include "core/fog/visibility_polygon.h"
#include "core/map/raycast.h"

fogsim_transform fogsim_make_transform(fogsim_vec3 origin, double yaw, double pitch, double roll) {
    return transform_to_api(transform_make_from_euler(vec3_from_api(origin), yaw, pitch, roll));
}

fogsim_transform fogsim_scale_transform(fogsim_transform transform, fogsim_vec3 scale) {
    return transform_to_api(transform_scale(transform_from_api(transform), vec3_from_api(scale)));
}

fogsim_vec3 fogsim_transform_point(fogsim_transform transform, fogsim_vec3 point) {
    const affine_transform converted = transform_from_api(transform);
    return vec3_to_api(transform_apply_to_point(&converted, vec3_from_api(point)));
}

fogsim_result fogsim_map_test_line_of_sight(const fogsim_map *map, fogsim_point from, fogsim_point to,
                                            fogsim_line_of_sight *line, fogsim_error *error) {
    if (!api_check_map(map, error) || !api_check_point("from", from, error) || !api_check_point("to", to, error) ||
        !API_CHECK_POINTER(line, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    const map_grid grid = map_from_api(map);
    const double hit_fraction = raycast_compute_hit_fraction(&grid, point_from_api(from), point_from_api(to));
    *line = (fogsim_line_of_sight){hit_fraction == 1, hit_fraction};
    return FOGSIM_OK;
}

fogsim_result fogsim_map_compute_visibility_polygon(const fogsim_map *map, fogsim_point viewer, double radius,
                                                    fogsim_point *vertices, size_t capacity, size_t *vertex_count,
                                                    fogsim_error *error) {
    if (!api_check_map(map, error) || !api_check_point("viewer", viewer, error) ||
        !API_CHECK_RANGE(radius, 0, VISIBILITY_MAX_RADIUS, error) || !API_CHECK_POINTER(vertex_count, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    const map_grid grid = map_from_api(map);
    visibility_polygon polygon = {};
    visibility_polygon_compute(&grid, (fog_viewer){.position = point_from_api(viewer), .radius = radius}, &polygon);
    *vertex_count = (size_t)polygon.count;

    fogsim_result result = FOGSIM_OK;
    if (vertices && capacity < *vertex_count) {
        result = api_set_error(error, FOGSIM_ERROR_BUFFER_TOO_SMALL, "capacity is %zu; the polygon has %zu vertices",
                               capacity, *vertex_count);
    } else if (vertices) {
        for (int i = 0; i < polygon.count; i++) vertices[i] = point_to_api(polygon.items[i]);
    }
    mem_free(polygon.items);
    return result;
}
