/* Merges a document over its base, as JSON Merge Patch (RFC 7386) does. Every value keeps its source location. */
#pragma once

#include "core/json/document.h"
#include "core/json/field_table.h"

/* Merges the root of `document->base` into that of `document`. Both must be objects of `root_type`. Objects merge by
 * key, and any other value replaces the inherited one. Null removes it, unless null is a value of its field. */
void json_merge_base(json_document *document, const field_type *root_type);
