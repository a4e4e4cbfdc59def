/* Captures and compares the JSON snapshot of a golden's frame. It does not depend on which systems exist. */
#pragma once

#include "core/base/string_buffer.h"
#include "core/sim/sim.h"

#include <cjson/cJSON.h>

/* Returns the snapshot of `sim` after a round trip through JSON text. The caller deletes the result. */
[[nodiscard]]
cJSON *snapshot_diff_capture_state(const sim_state *sim);

/* Returns text such as "fog: explored_cells 93 → 88", or an empty string if the snapshots match. Both must have the
 * same hash keys. Any other value is compared only if both have it, so that a newer fogsim may add values. */
string_buffer snapshot_diff_format_changes(const cJSON *expected, const cJSON *actual);

/* Returns true if the snapshots agree except for `hash.weather`, which depends on the order of the presets' keys. */
bool snapshot_diff_matches_except_weather_hash(const cJSON *expected, const cJSON *actual);
