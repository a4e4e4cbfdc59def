/* The JSON tree from which a scenario was loaded: an optional, separate result of loading. */
#pragma once

#include "core/json/document.h"
#include "core/scenario/scenario.h"

/* A string of the document that names a file. */
typedef struct {
    const cJSON *node;
    const char *path; /* Absolute, or relative to the working directory. The loaded scenario owns it. */
} file_reference;

typedef VEC(file_reference) file_reference_list;

struct scenario_document {
    json_document json; /* With the overrides applied. */
    file_reference_list file_references;
};

void scenario_document_free(scenario_document *document);

/* Hashes the values at and below `node`, independently of formatting and key order. */
uint64_t scenario_compute_json_hash(const cJSON *node);

/* Returns an error message if the dotted `path`, which may end with "=VALUE", is one that takes effect before variants
 * and overrides do. Otherwise returns null. */
const char *scenario_check_override_path(const char *path);

/* Returns "a Tiled map" or the like if `root` is a map editor's file without any scenario key, and otherwise null. */
const char *scenario_detect_level_format(const cJSON *root);
