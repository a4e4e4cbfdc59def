/* Exports the pieces of one breakable object, assembled as the intact object. */
#pragma once

#include "core/scenario/scenario.h"
#include "render/shading/kernel.h"

/* `breakable` belongs to `scenario`, and `pieces` are its own. */
bool piece_export_write_file(const loaded_scenario *scenario, const scenario_breakable *breakable, piece_list pieces,
                             const shading_kernel *kernel, const char *path, error_info *error);
