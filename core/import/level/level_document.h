/* A file of a level as a JSON tree, whether it was saved as JSON or as Tiled's XML. */
#pragma once

#include "core/base/index_map.h"
#include "core/import/level/level.h"

typedef struct {
    json_document json;
    const char *text;          /* The source of a JSON file, including the tile arrays that `json` omits. */
    char *xml_text;            /* The tile data of an XML file, to which `json` refers. Its source is then borrowed. */
    const char *path;          /* Relative to the map; empty for the map itself. */
    const char *error_message; /* Why an external file has no tree. */
} level_document;

/* The tilesets, templates and levels that a map refers to. Zero-initialize it. */
typedef struct {
    mem_arena arena;
    VEC(level_document *) documents;
    index_map indices; /* By the hash of the path. */
    size_t total_size;
} level_document_cache;

/* `name` and `text` must outlive `document`. Call level_document_free, even after an error. */
bool level_document_parse(level_document *document, const char *name, const char *text, error_info *error);
void level_document_free(level_document *document);

/* Returns `path`, which is relative to the file `referrer`, relative to the map. `cache` owns the result. */
const char *level_document_resolve_path(level_document_cache *cache, const level_document *referrer, const char *path);
/* Returns the file at `path` from `referrer`, which is read once. If that fails, it has an `error_message`. */
const level_document *level_document_load(level_document_cache *cache, const level_source *source,
                                          const level_document *referrer, const char *path);
void level_document_cache_free(level_document_cache *cache);
