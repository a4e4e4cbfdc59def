/* Range checks and error formatting. */
#include "core/api/validation.h"

#include "core/base/memory.h"
#include "core/map/map_grid.h"

#include <stdarg.h>
#include <stdio.h>

[[gnu::format(printf, 3, 0)]]
static void format_error(fogsim_error *error, fogsim_result code, const char *format, va_list arguments) {
    if (!error) return;
    error->code = code;
    vsnprintf(error->message, sizeof error->message, format, arguments);
}

fogsim_result api_set_error(fogsim_error *error, fogsim_result code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_error(error, code, format, arguments);
    va_end(arguments);
    return code;
}

bool api_reject_argument(fogsim_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_error(error, FOGSIM_ERROR_INVALID_ARGUMENT, format, arguments);
    va_end(arguments);
    return false;
}

bool api_prefix_array_index(fogsim_error *error, const char *array_name, int index) {
    if (!error) return false;
    const fogsim_error cause = *error;
    api_set_error(error, cause.code, "%s[%d]%s", array_name, index, cause.message);
    return false;
}

static bool check_member(const char *name, const char *member, double value, double min, double max,
                         fogsim_error *error) {
    if (value >= min && value <= max) return true;
    return api_reject_argument(error, "%s%s is %.10g; expected a value from %.10g to %.10g", name, member, value, min,
                               max);
}

static bool check_coordinate(const char *name, const char *member, double value, fogsim_error *error) {
    return check_member(name, member, value, -FOGSIM_MAX_COORDINATE, FOGSIM_MAX_COORDINATE, error);
}

bool api_check_range(const char *name, double value, double min, double max, fogsim_error *error) {
    return check_member(name, "", value, min, max, error);
}

bool api_check_array(const char *name, const void *items, int count, int max_count, fogsim_error *error) {
    return check_member(name, ": the count", count, 0, max_count, error) &&
           (count == 0 || api_check_pointer(name, items, error));
}

bool api_check_angle(const char *name, double degrees, fogsim_error *error) {
    return isfinite(degrees) || api_reject_argument(error, "%s is %g; expected a finite angle", name, degrees);
}

bool api_check_point(const char *name, fogsim_point point, fogsim_error *error) {
    return check_coordinate(name, ".x", point.x, error) && check_coordinate(name, ".z", point.z, error);
}

bool api_check_vec3d(const char *name, fogsim_vec3d vector, fogsim_error *error) {
    return check_coordinate(name, ".x", vector.x, error) && check_coordinate(name, ".y", vector.y, error) &&
           check_coordinate(name, ".z", vector.z, error);
}

bool api_check_vec3(const char *name, fogsim_vec3 vector, fogsim_error *error) {
    return api_check_vec3d(name, (fogsim_vec3d){vector.x, vector.y, vector.z}, error);
}

bool api_check_transform(const char *name, const fogsim_transform *transform, fogsim_error *error) {
    const struct {
        const char *name;
        fogsim_vec3 vector;
    } columns[] = {{"x", transform->x}, {"y", transform->y}, {"z", transform->z}, {"origin", transform->origin}};
    for (int i = 0; i < COUNT_OF(columns); i++) {
        fogsim_error cause;
        if (!api_check_vec3(columns[i].name, columns[i].vector, &cause))
            return api_reject_argument(error, "%s.%s", name, cause.message);
    }
    return true;
}

bool api_check_rect(const char *name, fogsim_rect rect, fogsim_error *error) {
    return api_check_point(name, (fogsim_point){rect.x, rect.z}, error) &&
           check_member(name, ".width", rect.width, 1, MAP_MAX_DIMENSION, error) &&
           check_member(name, ".height", rect.height, 1, MAP_MAX_DIMENSION, error);
}

bool api_check_map(const fogsim_map *map, fogsim_error *error) {
    return API_CHECK_POINTER(map, error) && api_check_rect("map.bounds", map->bounds, error) &&
           api_check_pointer("map.walls", map->walls, error);
}

bool api_check_cell_in_map(fogsim_cell cell, fogsim_rect bounds, fogsim_error *error) {
    return API_CHECK_RANGE(cell.x, bounds.x, bounds.x + bounds.width - 1, error) &&
           API_CHECK_RANGE(cell.z, bounds.z, bounds.z + bounds.height - 1, error);
}
