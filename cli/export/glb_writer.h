/* The container of a binary glTF (GLB) file: its JSON arrays and its one buffer. It stores equal entries once. */
#pragma once

#include "core/base/error.h"

#include <cjson/cJSON.h>
#include <stdint.h>

/* The length in the header of a GLB file has 32 bits. */
constexpr size_t GLB_MAX_FILE_SIZE = UINT32_MAX;

/* CHANNELS and ANIMATION_SAMPLERS belong to the file's one animation, and LIGHTS to KHR_lights_punctual. */
typedef enum {
    GLB_NODES,
    GLB_CAMERAS,
    GLB_MESHES,
    GLB_SKINS,
    GLB_MATERIALS,
    GLB_TEXTURES,
    GLB_SAMPLERS,
    GLB_IMAGES,
    GLB_ACCESSORS,
    GLB_BUFFER_VIEWS,
    GLB_CHANNELS,
    GLB_ANIMATION_SAMPLERS,
    GLB_LIGHTS,
    GLB_ARRAY_COUNT
} glb_array;

typedef enum { GLB_UNSIGNED_SHORT = 5123, GLB_UNSIGNED_INT = 5125, GLB_FLOAT = 5126 } glb_component_type;
typedef enum { GLB_NO_TARGET = 0, GLB_VERTEX_TARGET = 34962, GLB_INDEX_TARGET = 34963 } glb_view_target;

typedef struct {
    const void *bytes;
    size_t size;
    glb_view_target target;
    size_t stride; /* Of vertices; otherwise 0. */
} glb_view;

typedef struct {
    int view_index;
    size_t offset;
    glb_component_type component_type;
    int component_count; /* From 1 to 4, or 16 for a matrix. */
    int element_count;
    const float *min, *max; /* Both may be null. */
} glb_accessor;

typedef struct glb_writer glb_writer;

/* `name` is that of the scene and of the animation. A file of over `max_size` bytes is an error. */
glb_writer *glb_writer_create(const char *name, size_t max_size);
void glb_writer_destroy(glb_writer *writer);

/* Appends `entry` to `array`, and returns its index. It takes ownership of `entry`. */
int glb_writer_add_entry(glb_writer *writer, glb_array array, cJSON *entry);
/* As glb_writer_add_entry, unless an earlier call added an equal entry. A new entry gets `name`, which may be null. */
int glb_writer_add_shared_entry(glb_writer *writer, glb_array array, cJSON *entry, const char *name);
/* Copies the bytes of `view`, and returns its index. */
int glb_writer_add_view(glb_writer *writer, glb_view view);
int glb_writer_add_accessor(glb_writer *writer, glb_accessor accessor);
/* Lists `name` in extensionsUsed. */
void glb_writer_use_extension(glb_writer *writer, const char *name);
/* Returns the JSON of the file's one scene, for the caller to fill. */
cJSON *glb_writer_get_scene(const glb_writer *writer);

/* Fails if the file would be over its limit with `pending_size` more bytes. */
bool glb_writer_check_size(const glb_writer *writer, size_t pending_size, error_info *error);
/* Call it once, after everything has been added. */
bool glb_writer_write_file(glb_writer *writer, const char *path, error_info *error);

static inline void glb_add_floats(cJSON *object, const char *key, const float *values, int count) {
    cJSON_AddItemToObject(object, key, cJSON_CreateFloatArray(values, count));
}

/* Adds the object of the extension `name` to `owner`, and returns it. */
static inline cJSON *glb_writer_add_extension(glb_writer *writer, cJSON *owner, const char *name) {
    glb_writer_use_extension(writer, name);
    cJSON *extensions = cJSON_GetObjectItem(owner, "extensions");
    return cJSON_AddObjectToObject(extensions ? extensions : cJSON_AddObjectToObject(owner, "extensions"), name);
}
