/* An open glTF 2.0 file: its container, its JSON, and typed access to that JSON. Private to core/import/model.
 *
 * A getter that finds an invalid value records an error and returns its default, so a caller can read several members
 * and then test gltf_is_valid once. `parent` may be null, and a JSON null counts as an absent member. */
#pragma once

#include "core/import/asset_cache.h"
#include "core/json/document.h"

constexpr int GLTF_NONE = -1; /* An absent index. */

/* The top-level arrays. */
typedef enum {
    GLTF_ACCESSORS,
    GLTF_ANIMATIONS,
    GLTF_BUFFERS,
    GLTF_BUFFER_VIEWS,
    GLTF_IMAGES,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_SKINS,
    GLTF_TEXTURES,
    GLTF_COLLECTION_COUNT
} gltf_collection;

typedef struct {
    const uint8_t *bytes; /* Null after an error. */
    size_t size;
} byte_range;

typedef struct {
    const cJSON *json;
    void *parsed; /* A cache that belongs to the module that reads this collection; initially null. */
} gltf_item;

typedef struct {
    gltf_item *items;
    int count;
} gltf_item_list;

typedef struct {
    asset_cache *cache;
    const char *path;
    error_info *error;
    json_document document;
    gltf_item_list collections[GLTF_COLLECTION_COUNT];
    byte_range binary_chunk;   /* Of a GLB file. */
    mem_arena scratch;         /* Freed with the file. */
    VEC(char *) loaded_files;  /* Likewise. */
    int64_t buffer_byte_count; /* Read or decompressed so far. */
    int *vertex_numbers;       /* A table that all primitives share to renumber their vertices; zero between uses. */
    int vertex_number_count;
} gltf_file;

/* Parses the file, and checks its version and required extensions. Set `cache`, `path` and `error` first, and call
 * gltf_file_close even if it fails. */
[[nodiscard]] bool gltf_file_open(gltf_file *file);
void gltf_file_close(gltf_file *file);

static inline bool gltf_is_valid(const gltf_file *file) {
    return error_is_none(file->error);
}

/* Records an error at the JSON value `node`, which must not be null, and evaluates to false. */
#define GLTF_FAIL(file, node, ...) (json_report_error(&(file)->document, node, (file)->error, __VA_ARGS__), false)

static inline gltf_item *gltf_get_item(const gltf_file *file, gltf_collection collection, int index) {
    return &file->collections[collection].items[index];
}

const cJSON *gltf_get_member(const cJSON *parent, const char *key);
/* Records an error and returns false if `parent` lacks `key`. */
bool gltf_require_member(const gltf_file *file, const cJSON *parent, const char *key);

const cJSON *gltf_get_object(const gltf_file *file, const cJSON *parent, const char *key);
const cJSON *gltf_get_array(const gltf_file *file, const cJSON *parent, const char *key);
/* As gltf_get_array, for an array in which every element must be an object. */
const cJSON *gltf_get_object_array(const gltf_file *file, const cJSON *parent, const char *key);
const cJSON *gltf_get_extension(const gltf_file *file, const cJSON *parent, const char *name);
const char *gltf_get_string(const gltf_file *file, const cJSON *parent, const char *key);
/* Returns `name` as valid UTF-8 in the cache's arena, or "". */
const char *gltf_copy_name(const gltf_file *file, const cJSON *parent);
bool gltf_get_bool(const gltf_file *file, const cJSON *parent, const char *key, bool default_value);
float gltf_get_float(const gltf_file *file, const cJSON *parent, const char *key, float default_value);
/* Reads an array of exactly `count` numbers. Returns false, with `out` unchanged, if there is none. */
bool gltf_get_floats(const gltf_file *file, const cJSON *parent, const char *key, float *out, int count);
/* Reads an integer from 0 to INT_MAX. */
int gltf_get_integer(const gltf_file *file, const cJSON *parent, const char *key, int default_value);
/* Returns the index of a string in the null-terminated `names`. */
int gltf_get_enum(const gltf_file *file, const cJSON *parent, const char *key, const char *const *names,
                  int default_value);

/* Return an index into `collection`, or GLTF_NONE. */
int gltf_resolve_index(const gltf_file *file, const cJSON *value, gltf_collection collection);
int gltf_get_index(const gltf_file *file, const cJSON *parent, const char *key, gltf_collection collection);
int gltf_require_index(const gltf_file *file, const cJSON *parent, const char *key, gltf_collection collection);
