/* The symbol table of shapes: primitives, built-in prefabs and the scenario's custom prefabs. */
#pragma once

#include "core/scenario/load/assets.h"

typedef struct shape_library shape_library;

/* Reads the built-in prefabs and validates those of `spec`, loading the files that they name into `cache`. Returns null
 * if the built-in prefabs have an error. */
[[nodiscard]] shape_library *shape_library_create(const load_context *context, const scenario_spec *spec,
                                                  asset_cache *cache);
void shape_library_destroy(shape_library *library);

/* Returns true if `spec` can be flattened. Adds its objects and parts to `*total_count`, which has a limit. */
bool shape_library_validate_object(shape_library *library, const object_spec *spec, int *total_count);

typedef struct {
    const object_spec *prefab; /* Null for a primitive. */
    bool is_builtin;
    solid_kind primitive;
} resolved_shape;

/* `name` must have been validated, or come from a built-in prefab. */
resolved_shape shape_library_resolve_name(const shape_library *library, const char *name, bool builtin_only);
