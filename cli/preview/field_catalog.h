/* The field tables as JSON, from which the page builds its controls. */
#pragma once

#include <cjson/cJSON.h>

/* Returns `scenario`, the type of a scenario without the fields that a request may not set, and `presets`, the names of
 * the built-in weather presets. page/api.js has the format. The caller deletes it. */
[[nodiscard]] cJSON *field_catalog_create(void);
