/* The JSON of a glTF file: its getters, and the checks of its root object. */
#include "core/import/model/gltf/gltf_file.h"

#include "core/base/string_util.h"
#include "core/base/utf8.h"
#include "core/import/model/gltf/gltf_container.h"
#include "core/json/accessors.h"
#include "core/json/source_location.h"

#include <float.h>
#include <limits.h>

static const char *const COLLECTION_KEYS[GLTF_COLLECTION_COUNT] = {"accessors", "animations", "buffers", "bufferViews",
                                                                   "images",    "materials",  "meshes",  "nodes",
                                                                   "samplers",  "scenes",     "skins",   "textures"};

/* A model's lights are not imported, and its material variants have a default, so those two need no code. */
static const char *const SUPPORTED_EXTENSIONS[] = {"EXT_mesh_gpu_instancing",
                                                   "EXT_meshopt_compression",
                                                   "KHR_draco_mesh_compression",
                                                   "KHR_lights_punctual",
                                                   "KHR_materials_emissive_strength",
                                                   "KHR_materials_pbrSpecularGlossiness",
                                                   "KHR_materials_transmission",
                                                   "KHR_materials_unlit",
                                                   "KHR_materials_variants",
                                                   "KHR_mesh_quantization",
                                                   "KHR_node_visibility",
                                                   "KHR_texture_transform",
                                                   nullptr};

static int find_name(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0) return i;
    return GLTF_NONE;
}

const cJSON *gltf_get_member(const cJSON *parent, const char *key) {
    const cJSON *member = json_get_member(parent, key);
    return cJSON_IsNull(member) ? nullptr : member;
}

bool gltf_require_member(const gltf_file *file, const cJSON *parent, const char *key) {
    return gltf_get_member(parent, key) || GLTF_FAIL(file, parent, "the required key \"%s\" is missing", key);
}

/* Returns `value` if `has_type`. Otherwise it returns nullptr, with an error unless `value` is null. */
static const cJSON *check_type(const gltf_file *file, const cJSON *value, bool has_type, const char *expected) {
    if (value && !has_type)
        json_report_error(&file->document, value, file->error, "expected %s, found %s", expected,
                          json_describe_value(value).text);
    return has_type ? value : nullptr;
}

const cJSON *gltf_get_object(const gltf_file *file, const cJSON *parent, const char *key) {
    const cJSON *value = gltf_get_member(parent, key);
    return check_type(file, value, cJSON_IsObject(value), "an object");
}

const cJSON *gltf_get_array(const gltf_file *file, const cJSON *parent, const char *key) {
    const cJSON *value = gltf_get_member(parent, key);
    return check_type(file, value, cJSON_IsArray(value), "a list");
}

const cJSON *gltf_get_object_array(const gltf_file *file, const cJSON *parent, const char *key) {
    const cJSON *array = gltf_get_array(file, parent, key), *element;
    cJSON_ArrayForEach(element, array) {
        if (!check_type(file, element, cJSON_IsObject(element), "an object")) return nullptr;
    }
    return array;
}

const cJSON *gltf_get_extension(const gltf_file *file, const cJSON *parent, const char *name) {
    return gltf_get_object(file, gltf_get_object(file, parent, "extensions"), name);
}

const char *gltf_get_string(const gltf_file *file, const cJSON *parent, const char *key) {
    const cJSON *value = gltf_get_member(parent, key);
    return cJSON_GetStringValue(check_type(file, value, cJSON_IsString(value), "a string"));
}

const char *gltf_copy_name(const gltf_file *file, const cJSON *parent) {
    const char *name = gltf_get_string(file, parent, "name");
    if (!name) return "";
    char *copy = arena_copy_string(file->cache->arena, name);
    utf8_sanitize(copy);
    return copy;
}

bool gltf_get_bool(const gltf_file *file, const cJSON *parent, const char *key, bool default_value) {
    const cJSON *value = gltf_get_member(parent, key);
    return check_type(file, value, cJSON_IsBool(value), "true or false") ? cJSON_IsTrue(value) : default_value;
}

static float convert_float(const gltf_file *file, const cJSON *value, float default_value) {
    const double number = cJSON_GetNumberValue(value);
    return check_type(file, value, fabs(number) <= FLT_MAX, "a finite number") ? (float)number : default_value;
}

float gltf_get_float(const gltf_file *file, const cJSON *parent, const char *key, float default_value) {
    return convert_float(file, gltf_get_member(parent, key), default_value);
}

bool gltf_get_floats(const gltf_file *file, const cJSON *parent, const char *key, float *out, int count) {
    const cJSON *array = gltf_get_array(file, parent, key);
    if (!array) return false;
    if (cJSON_GetArraySize(array) != count)
        return GLTF_FAIL(file, array, "expected a list of %d, found %s", count, json_describe_value(array).text);
    for (const cJSON *element = array->child; element; element = element->next, out++)
        *out = convert_float(file, element, *out);
    return true;
}

static int convert_integer(const gltf_file *file, const cJSON *value, int default_value) {
    const double number = cJSON_GetNumberValue(value);
    const bool is_integer = number >= 0 && number <= INT_MAX && number == floor(number);
    return check_type(file, value, is_integer, "an integer from 0 to 2147483647") ? (int)number : default_value;
}

int gltf_get_integer(const gltf_file *file, const cJSON *parent, const char *key, int default_value) {
    return convert_integer(file, gltf_get_member(parent, key), default_value);
}

int gltf_get_enum(const gltf_file *file, const cJSON *parent, const char *key, const char *const *names,
                  int default_value) {
    const char *name = gltf_get_string(file, parent, key);
    const int index = name ? find_name(names, name) : default_value;
    if (!name || index != GLTF_NONE) return index;
    string_buffer expected = {};
    for (int i = 0; names[i]; i++) string_buffer_append(&expected, names[i + 1] ? ", " : " or ", "%s", names[i]);
    check_type(file, gltf_get_member(parent, key), false, expected.text);
    return default_value;
}

int gltf_resolve_index(const gltf_file *file, const cJSON *value, gltf_collection collection) {
    const int index = convert_integer(file, value, GLTF_NONE), count = file->collections[collection].count;
    if (index < count) return index;
    json_report_error(&file->document, value, file->error, "index %d is out of range (\"%s\" has %d)", index,
                      COLLECTION_KEYS[collection], count);
    return GLTF_NONE;
}

int gltf_get_index(const gltf_file *file, const cJSON *parent, const char *key, gltf_collection collection) {
    return gltf_resolve_index(file, gltf_get_member(parent, key), collection);
}

int gltf_require_index(const gltf_file *file, const cJSON *parent, const char *key, gltf_collection collection) {
    return gltf_require_member(file, parent, key) ? gltf_get_index(file, parent, key, collection) : GLTF_NONE;
}

/* Unlike json_read, it accepts what exporters write in practice: repeated keys, names that are not UTF-8, and padding
 * with null bytes. */
static bool parse_json(gltf_file *file) {
    json_document *document = &file->document;
    const char *text = json_get_text_start(document), *parse_end = text;
    lexer_error syntax_error = lexer_validate_text(text);
    if (!syntax_error.position) {
        document->root = cJSON_ParseWithOpts(text, &parse_end, true);
        syntax_error = (lexer_error){.position = parse_end, .message = "this is not valid JSON"};
    }
    if (!document->root)
        return json_report_syntax_error(document, syntax_error.position,
                                        string_buffer_format("not a glTF 2 file: %s", syntax_error.message).text,
                                        file->error);
    json_record_source_locations(document);
    return true;
}

static bool check_version(const gltf_file *file) {
    const cJSON *asset = json_get_member(file->document.root, "asset");
    const char *version = json_get_string(asset, "version"), *min_version = json_get_string(asset, "minVersion");
    if (strcmp(version, "2") != 0 && !string_starts_with(version, "2."))
        return error_set(file->error, ERROR_INPUT, "%s: not a glTF 2 file: asset.version is \"%.20s\"", file->path,
                         version);
    return strcmp(min_version, "2.0") <= 0 ||
           GLTF_FAIL(file, asset, "the minVersion %.20s is not supported; export the model as glTF 2.0", min_version);
}

static bool check_extensions(const gltf_file *file) {
    const cJSON *names = gltf_get_array(file, file->document.root, "extensionsRequired"), *name;
    cJSON_ArrayForEach(name, names) {
        if (!check_type(file, name, cJSON_IsString(name), "a string")) return false;
        if (find_name(SUPPORTED_EXTENSIONS, name->valuestring) == GLTF_NONE)
            return error_set(file->error, ERROR_INPUT,
                             "%s: the required extension %.60s is not supported; export the model without it",
                             file->path, name->valuestring);
    }
    return gltf_is_valid(file);
}

static bool index_collections(gltf_file *file) {
    for (int i = 0; i < GLTF_COLLECTION_COUNT; i++) {
        const cJSON *array = gltf_get_object_array(file, file->document.root, COLLECTION_KEYS[i]), *element;
        gltf_item_list *list = &file->collections[i];
        list->items = ARENA_NEW(&file->scratch, gltf_item, cJSON_GetArraySize(array));
        cJSON_ArrayForEach(element, array) list->items[list->count++].json = element;
    }
    return gltf_is_valid(file);
}

bool gltf_file_open(gltf_file *file) {
    file->document.name = file->path;
    return gltf_container_read(file) && parse_json(file) && check_version(file) && check_extensions(file) &&
           index_collections(file);
}

void gltf_file_close(gltf_file *file) {
    json_free(&file->document);
    arena_free(&file->scratch);
    for (int i = 0; i < file->loaded_files.count; i++) mem_free(file->loaded_files.items[i]);
    mem_free(file->loaded_files.items);
    mem_free(file->vertex_numbers);
}
