/* Describes a model file as JSON: the output of `inspect MODEL`. */
#pragma once

#include "core/scene/mesh.h"

#include <cjson/cJSON.h>

constexpr int MODEL_SUMMARY_VERSION = 1;

/* It repairs a copy of `mesh`, to find whether that can break. The caller deletes the result. */
cJSON *model_summary_to_json(const scene_mesh *mesh);
