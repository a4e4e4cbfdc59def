/* The scheduled hits, events and weather changes of a scenario, as markers on the page's timeline. */
#pragma once

#include "core/scenario/scenario.h"

#include <cjson/cJSON.h>

/* The timeline is divided into this many buckets, each with at most one marker of each kind. */
constexpr int TIMELINE_MARKER_BUCKETS = 128;

/* Returns a list of objects with a `frame`, a `kind` and a `label`, for frames of `dt` seconds. */
[[nodiscard]] cJSON *timeline_markers_create(const loaded_scenario *scenario, double dt);
