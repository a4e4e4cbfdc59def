/* Argument validation for the public API. Each check returns true for a valid argument. Otherwise it stores
 * FOGSIM_ERROR_INVALID_ARGUMENT and a message in `error`, which may be null. */
#pragma once

#include "core/base/error.h"

#include <fogsim/geometry.h>

/* Stores `code` and the formatted message in `error` unless that is null, and returns `code`. */
PRINTF_LIKE(3) fogsim_result api_set_error(fogsim_error *error, fogsim_result code, const char *format, ...);
/* Stores an invalid-argument error, and returns false. */
PRINTF_LIKE(2) bool api_reject_argument(fogsim_error *error, const char *format, ...);
/* Rewrites the message of a failed check on an array element, whose name starts with "." for a member, to start with
 * `array_name[index]`. Returns false. */
bool api_prefix_array_index(fogsim_error *error, const char *array_name, int index);

[[nodiscard]] static inline bool api_check_pointer(const char *name, const void *pointer, fogsim_error *error) {
    if (!pointer) api_reject_argument(error, "%s is NULL", name);
    return pointer != nullptr;
}
#define API_CHECK_POINTER(pointer, error) api_check_pointer(#pointer, pointer, error)

/* The range is inclusive, and rejects NaN. */
[[nodiscard]] bool api_check_range(const char *name, double value, double min, double max, fogsim_error *error);
#define API_CHECK_RANGE(value, min, max, error) api_check_range(#value, value, min, max, error)
/* The X of a rule table, as in FOG_RULES(API_CHECK_RULE, params) true. It requires a variable named `error`. */
#define API_CHECK_RULE(params, name, default_value, min, max, help) \
    api_check_range(#params "." #name, (params)->name, min, max, error) &&

[[nodiscard]] static inline bool api_check_index(const char *name, int index, int count, fogsim_error *error) {
    if (index >= 0 && index < count) return true;
    api_reject_argument(error, "%s is %d; expected a non-negative index below %d", name, index, count);
    return false;
}

/* Checks that `count` is from 0 to `max_count`, and that `items` is null only if `count` is 0. */
[[nodiscard]] bool api_check_array(const char *name, const void *items, int count, int max_count, fogsim_error *error);
[[nodiscard]] bool api_check_angle(const char *name, double degrees, fogsim_error *error);

/* These check each coordinate against FOGSIM_MAX_COORDINATE. */
[[nodiscard]] bool api_check_point(const char *name, fogsim_point point, fogsim_error *error);
[[nodiscard]] bool api_check_vec3(const char *name, fogsim_vec3 vector, fogsim_error *error);
[[nodiscard]] bool api_check_vec3d(const char *name, fogsim_vec3d vector, fogsim_error *error);
[[nodiscard]] bool api_check_transform(const char *name, const fogsim_transform *transform, fogsim_error *error);
/* Also checks that the width and the height are from 1 to MAP_MAX_DIMENSION. */
[[nodiscard]] bool api_check_rect(const char *name, fogsim_rect rect, fogsim_error *error);

[[nodiscard]] bool api_check_map(const fogsim_map *map, fogsim_error *error);
[[nodiscard]] bool api_check_cell_in_map(fogsim_cell cell, fogsim_rect bounds, fogsim_error *error);
