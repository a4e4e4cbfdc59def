/* A scenario with explicit defaults and absolute paths, which gives the same run from any directory. */
#pragma once

#include "core/scenario/scenario_document.h"

/* Modifies `document`, from which `scenario` was loaded. The caller deletes the result, which is null on an error. */
cJSON *resolved_scenario_to_json(const loaded_scenario *scenario, scenario_document *document, error_info *error);
