/* The name of one value of a variant. Directories of goldens have these names, so the rule is a stored format. */
#pragma once

#include "core/base/string_buffer.h"

#include <cjson/cJSON.h>

/* Returns "PATH=VALUE", in which each side has only lowercase letters, digits and "._-+". It depends on nothing but its
 * arguments. A side that loses information in that form ends with a hash of the original. */
string_buffer variant_name_format(const char *path, const cJSON *value);
