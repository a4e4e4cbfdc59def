/* The cavity of a `hollow` object. It is cut from the part that breaks; the intact object is drawn without it. */
#pragma once

#include "core/scenario/load/prefab_flattener.h"

/* If `spec` is hollow, replaces a lathe in `breakable->source_part` with an open vessel, or sets
 * `breakable->is_hollow_box`. Returns false after reporting an error. */
[[nodiscard]] bool hollow_parts_apply(prefab_flattener *flattener, const object_spec *spec, const char *id,
                                      scenario_breakable *breakable);
