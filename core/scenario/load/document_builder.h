/* Builds the JSON tree of a scenario: its bases, its own file, one of its variants and the overrides, in that order. */
#pragma once

#include "core/scenario/load/load_context.h"

/* Returns true if `document`, which is that of `context`, can be read as a scenario. Its tree then has no `extends` and
 * no `variants`. `variant` is a selector, or null. `variant_count` receives the number of variants in the file. */
bool load_build_document(const load_context *context, const scenario_source *source, const char *variant,
                         json_document *document, int *variant_count);
