/* --set PATH=VALUE: edits the JSON tree before it is read, so that an override is validated as a file value is. */
#pragma once

#include "core/json/document.h"
#include "core/json/field_table.h"

/* Sets the dotted path that is the key of `member` to a copy of `value`. Errors are located at those nodes. */
void override_apply_value(json_document *document, const field_type *root_type, const cJSON *member, const cJSON *value,
                          error_info *error);
/* Parses the VALUE of an override: JSON, or else a string. The caller deletes the result. */
[[nodiscard]] cJSON *override_parse_value(const char *text);

/* Applies `overrides` in order. They must outlive `document`. */
void override_apply_all(json_document *document, const field_type *root_type, const char *const *overrides, int count,
                        error_info *error);
