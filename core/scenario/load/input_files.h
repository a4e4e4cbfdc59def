/* Access to the files that a scenario names. Each is recorded in `context->files`. */
#pragma once

#include "core/scenario/load/load_context.h"

/* Returns the path for the string node `name`. A relative one is resolved against the directory of the
 * file that contains `name`. */
const char *input_files_locate(const load_context *context, const cJSON *name);
/* As input_files_locate, for a node that stays in the tree. It adds `name` to the document's file references. */
const char *input_files_resolve_path(const load_context *context, const cJSON *name);

/* Reads the file that the string node `name` refers to, and adds its contents to the fingerprint. */
[[nodiscard]] bool input_files_read(const load_context *context, json_node_id name, file_contents *out);

/* Adds `size` bytes of input to the fingerprint. */
void input_files_add_to_fingerprint(const load_context *context, const void *bytes, size_t size);
