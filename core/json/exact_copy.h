/* Deep copies of JSON values whose printed numbers parse back to the same doubles, which cJSON does not guarantee. */
#pragma once

#include "core/base/memory.h"

#include <cjson/cJSON.h>

/* Returns a copy of `value` in which each number is a raw node. The caller deletes it. */
[[nodiscard]] cJSON *json_copy_exact(const cJSON *value);
/* Returns `value` as compact JSON text in `arena`. */
const char *json_print_exact(const cJSON *value, mem_arena *arena);
