/* The output of `inspect --seen-from`. */
#pragma once

#include "core/scenario/scenario.h"

#include <cjson/cJSON.h>

/* Returns the reachable and the unreachable floor cells from which `fog.seen_from` is seen. The caller deletes it. */
[[nodiscard]] cJSON *seen_from_to_json(const loaded_scenario *scenario);
