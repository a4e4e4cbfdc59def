/* The error for a name that is not in a set, with the nearest valid name by edit distance. */
#pragma once

#include "core/json/document.h"

typedef struct {
    const char *category; /* Such as "key" or "shape". */
    const char *input;
    const char *const *valid_names;
    int valid_name_count;
} unknown_name;

/* Sets `error` to "unknown CATEGORY "INPUT"", followed by the nearest valid name or else by a list of them. Returns
 * false. */
bool unknown_name_set_error(const unknown_name *name, error_info *error);
/* Reports that error at `node`. The input is omitted if it is the key of `node`, which the location shows. */
bool unknown_name_report(const json_document *document, const cJSON *node, error_info *error, unknown_name name);

/* Returns `names` separated by commas, truncated to a length that suits an error message. */
string_buffer unknown_name_join_names(const char *const *names, int count);
