/* Detects a level's format, and dispatches to its reader. */
#include "core/base/text_file.h"
#include "core/import/level/level_reader.h"

#include <string.h>
#include <strings.h>

/* The types of the values are not tested, so that a file with an invalid one gets the error of its reader. */
const char *level_detect_format(const cJSON *root) {
    const bool has_tiles = json_get_member(root, "tilewidth") != nullptr;
    if (json_get_member(root, "layers") && (has_tiles || json_get_member(root, "width"))) return "a Tiled map";
    if (has_tiles && (json_get_member(root, "tilecount") || level_reader_string_equals(root, "type", "tileset")))
        return "a Tiled tileset";
    if (level_reader_string_equals(root, "type", "template") && json_get_member(root, "object"))
        return "a Tiled template";
    if (json_get_member(root, "jsonVersion") && json_get_member(root, "defs")) return "an LDtk project";
    return json_get_member(root, "layerInstances") ? "an LDtk level" : nullptr;
}

bool level_is_level_file(file_contents file, const char *(*detect_json)(const cJSON *root)) {
    const char *text = text_file_get_content("", file, &(error_info){});
    if (!text) return false;
    const char *start = text + strspn(text, " \t\r\n");
    static const char *const prefixes[] = {"<", "type", "height", "width"};
    for (int i = 0; i < COUNT_OF(prefixes); i++)
        if (strncasecmp(start, prefixes[i], strlen(prefixes[i])) == 0) return true;
    /* The substring search avoids parsing a scenario twice. */
    if (!strstr(text, "\"layers\"") && !strstr(text, "\"tilewidth\"") && !strstr(text, "\"layerInstances\""))
        return false;
    level_document document = {};
    const bool is_level = level_document_parse(&document, "", text, &(error_info){}) && detect_json(document.json.root);
    level_document_free(&document);
    return is_level;
}

static void read_tree(level_reader *reader) {
    const cJSON *root = reader->document->json.root;
    if (json_get_member(root, "layers")) {
        tiled_read_level(reader);
    } else if (json_get_member(root, "levels") || json_get_member(root, "layerInstances")) {
        ldtk_read_level(reader);
    } else {
        const char *format = level_detect_format(root);
        LEVEL_READER_FAIL(reader, root, "expected a Tiled map or an LDtk project, found %s",
                          format ? format : "other JSON");
    }
}

static void read_detected_format(level_reader *reader, level_document *document) {
    const level_source *source = reader->source;
    const char *text = text_file_get_content(source->name, source->file, reader->error);
    if (!text) return;
    const char first = text[strspn(text, " \t\r\n")];
    if (first != '<' && first != '{' && first != '/') { /* The JSON parser has the best error for a leading comment. */
        moving_ai_read_level(reader, text);
    } else if (level_document_parse(document, source->name, text, reader->error)) {
        read_tree(reader);
    }
}

static void copy_objects(const level_reader *reader, imported_level *out) {
    const level_name **layers = ARENA_NEW(reader->arena, const level_name *, reader->layers.count);
    for (int i = 0; i < reader->layers.count; i++) {
        if (reader->layers.items[i].kind != LEVEL_LAYER_OBJECTS) continue;
        layers[out->object_layer_count] = reader->layers.items[i].name;
        out->object_layer_count++;
    }
    out->object_layers = layers;
    out->objects = ARENA_COPY_VEC(reader->arena, reader->objects);
    out->object_count = reader->objects.count;
}

bool level_read(const level_source *source, mem_arena *arena, imported_level *out, error_info *error) {
    level_document document = {.path = ""};
    level_document_cache external_files = {};
    level_reader reader = {source, arena, out, error, &document, .external_files = &external_files};
    *out = (imported_level){};
    read_detected_format(&reader, &document);
    copy_objects(&reader, out);
    mem_free(reader.objects.items);
    mem_free(reader.layers.items);
    level_document_cache_free(&external_files);
    level_document_free(&document);
    return error_is_none(error);
}
