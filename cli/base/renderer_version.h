/* The key that records RENDERER_VERSION in manifests, reports and benchmark results. */
#pragma once

#include "core/json/accessors.h"

#include <limits.h>

#define RENDERER_VERSION_KEY "renderer_version"
/* This renderer wrote no RENDERER_VERSION_KEY. */
constexpr int FIRST_RENDERER_VERSION = 1;

/* Returns FIRST_RENDERER_VERSION if `object` is null, or if its key is absent or out of range. */
static inline int renderer_version_from_json(const cJSON *object) {
    const double version = json_get_number(object, RENDERER_VERSION_KEY);
    return version >= FIRST_RENDERER_VERSION && version <= INT_MAX ? (int)version : FIRST_RENDERER_VERSION;
}
