/* The message of a failed expectation that has `"route": "any"`. */
#pragma once

#include "core/base/string_buffer.h"
#include "core/scenario/scenario.h"

/* Returns why the cells of `check` are not unknown on every route, with a position and a path; empty if they are. */
string_buffer sighting_describe_any_route_failure(const loaded_scenario *scenario, const scenario_expectation *check);
