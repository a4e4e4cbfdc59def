/* What the page knows of a frame besides its pixels. page/api.js has the format. */
#pragma once

#include "core/base/string_buffer.h"
#include "core/sim/sim.h"

#include <cjson/cJSON.h>

/* Returns the shortest decimal for which --at selects the current frame of `sim`. */
string_buffer frame_metadata_format_time(const sim_state *sim);
/* Returns the pose of `camera`, which belongs to the current frame of `sim`, as angles and a distance. */
[[nodiscard]] cJSON *frame_metadata_describe_camera(const sim_state *sim, const frame_camera *camera);
/* Returns the ids of the first few breakable objects. */
[[nodiscard]] cJSON *frame_metadata_list_breakables(const loaded_scenario *scenario);
