/* Resolves what a breakable object is made of: its material, fracture pattern, cut faces and cavity. */
#pragma once

#include "core/scenario/load/prefab_flattener.h"

/* Completes `breakable`, which has its `source_part`. `spec` has its inherited BREAK_FIELDS. Returns false after
 * reporting an error. */
[[nodiscard]] bool break_material_resolve(prefab_flattener *flattener, const object_spec *spec, const char *id,
                                          scenario_breakable *breakable);
