/* The rule that no request names a file, applied to an override before the loader sees it. */
#pragma once

#include "core/base/error.h"
#include "core/json/field_table.h"

/* Returns true if no value of `type` is accepted: it is a file name, or JSON that the field tables do not describe. */
static inline bool override_guard_forbids_type(const field_type *type) {
    return type->is_file_name || type->kind == FIELD_JSON;
}

/* Accepts the override PATH=VALUE only if the field tables show that no string in it is a file name. Whatever they do
 * not describe, such as an unknown key, is rejected. */
[[nodiscard]] bool override_guard_check(const char *override, error_info *error);
