/* Dotted paths into JSON, such as hero.position.0. A key may itself contain dots, so paths are never split. */
#pragma once

#include "core/json/document.h"

typedef struct {
    const cJSON *node;     /* The deepest node that the path resolves to. */
    const char *remainder; /* The unresolved suffix of the path; null if `node` is its target. */
} json_path_result;

json_path_result json_path_resolve(const cJSON *root, const char *path);

/* Returns the suffix of `path` after its leading `key` and dot ("" if it equals `key`), or null on a mismatch. */
const char *json_path_strip_key(const char *path, const char *key);

/* Sets `error` to say that `path` resolves only as far as `result`. `description` describes `result.node`, and is used
 * if that is not an object. Returns false. */
bool json_path_set_unresolved_error(const char *path, json_path_result result, const char *description,
                                    error_info *error);
