/* Dispatch between the JSON and XML parsers, and a cache of external files. */
#include "core/import/level/level_document.h"

#include "core/base/hash.h"
#include "core/base/resolved_path.h"
#include "core/base/text_file.h"
#include "core/import/level/tile_array.h"
#include "core/import/level/tiled_xml.h"

static constexpr int MAX_EXTERNAL_FILES = 10'000;

bool level_document_parse(level_document *document, const char *name, const char *text, error_info *error) {
    document->text = text;
    if (text[strspn(text, " \t\r\n")] == '<') return tiled_xml_parse(document, name, text, error);
    char *without_tiles = tile_array_strip_all(text);
    json_parse(&document->json, name, without_tiles, error);
    mem_free(without_tiles);
    return error_is_none(error);
}

void level_document_free(level_document *document) {
    if (document->xml_text) document->json.source = (file_contents){};
    json_free(&document->json);
    mem_free(document->xml_text);
    document->xml_text = nullptr;
}

const char *level_document_resolve_path(level_document_cache *cache, const level_document *referrer, const char *path) {
    return arena_copy_string(&cache->arena, path_resolve_reference(referrer->path, path).text);
}

static void read_document(level_document_cache *cache, const level_source *source, level_document *document,
                          error_info *error) {
    file_contents file = {};
    if (!source->read_relative_file) {
        error_set(error, ERROR_INPUT, "%.100s: the map has no directory to resolve this path against", document->path);
    } else if (cache->total_size > (size_t)FILE_MAX_MIB << 20) {
        error_set(error, ERROR_INPUT, "%.100s: the map's other files are over the limit of %d MiB in all",
                  document->path, FILE_MAX_MIB);
    } else if (source->read_relative_file(source->context, document->path, &file, error)) {
        cache->total_size += file.size;
        const char *text = text_file_get_content(document->path, file, error);
        if (text) level_document_parse(document, document->path, arena_copy_string(&cache->arena, text), error);
        mem_free(file.bytes);
    }
}

const level_document *level_document_load(level_document_cache *cache, const level_source *source,
                                          const level_document *referrer, const char *path) {
    static const level_document over_limit = {.path = "",
                                              .error_message = "the map refers to more files than the limit of 10,000"};
    const resolved_path joined = path_resolve_reference(referrer->path, path);
    const uint64_t key = hash_add_string(0, joined.text);
    const int index = index_map_find(&cache->indices, key);
    if (index >= 0) return cache->documents.items[index];
    if (cache->documents.count == MAX_EXTERNAL_FILES) return &over_limit;

    level_document *document = ARENA_NEW(&cache->arena, level_document, 1);
    document->path = arena_copy_string(&cache->arena, joined.text);
    index_map_insert(&cache->indices, key, VEC_PUSH(cache->documents, document));
    error_info cause = {};
    read_document(cache, source, document, &cause);
    if (error_is_none(&cause)) return document;
    level_document_free(document);
    document->error_message = arena_copy_string(&cache->arena, cause.message);
    return document;
}

void level_document_cache_free(level_document_cache *cache) {
    for (int i = 0; i < cache->documents.count; i++) level_document_free(cache->documents.items[i]);
    mem_free(cache->documents.items);
    index_map_free(&cache->indices);
    arena_free(&cache->arena);
}
