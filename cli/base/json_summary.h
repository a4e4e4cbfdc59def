/* One-line summaries of JSON values, for messages. */
#pragma once

#include "core/base/string_buffer.h"

#include <cjson/cJSON.h>

/* Formats `value` as JSON with numbers rounded to `significant_digits`. Long arrays and objects are truncated. */
string_buffer json_summary_format(const cJSON *value, int significant_digits);
