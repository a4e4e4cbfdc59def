/* The paths that a scenario's snapshots can have in any frame, derived without simulating it. */
#pragma once

#include "core/scenario/scenario.h"

#include <cjson/cJSON.h>

/* Returns the schema of `scenario`, for snapshot_schema_check_path. The caller deletes it. */
cJSON *snapshot_schema_create(const loaded_scenario *scenario, const scenario_invalid_parts *invalid);

/* Sets `error`, without a location, if no snapshot can have the path `expect->value`, or if `min` or `max` is applied
 * to something other than a number. */
bool snapshot_schema_check_path(const cJSON *schema, const expect_spec *expect, error_info *error);

/* Checks the path of every `value` expectation. It is a scenario_value_checker. */
void snapshot_schema_check_expectations(const loaded_scenario *scenario, const scenario_invalid_parts *invalid,
                                        expectation_error_sink sink);
