/* Builds the JSON and binary chunks of a GLB file, as in the glTF 2.0 specification. An entry is stored as text, which
 * takes a tenth of the memory of its cJSON tree. */
#include "cli/export/glb_writer.h"

#include "cli/output/atomic_file.h"
#include "core/base/hash.h"
#include "core/base/index_map.h"
#include "core/snapshot/json_builder.h"

#include <fogsim/version.h>
#include <string.h>
#include <xxhash.h>

static constexpr uint32_t GLB_MAGIC = 0x46546c67;  /* "glTF" */
static constexpr uint32_t GLB_JSON = 0x4e4f534a;   /* "JSON" */
static constexpr uint32_t GLB_BINARY = 0x004e4942; /* "BIN" */
static constexpr uint32_t GLB_VERSION = 2;
static constexpr size_t GLB_ALIGNMENT = 4;
static constexpr size_t GLB_HEADER_SIZE = 12;
static constexpr size_t CHUNK_HEADER_SIZE = 8;

static const char *const array_keys[GLB_ARRAY_COUNT] = {"nodes",    "cameras",  "meshes", "skins",     "materials",
                                                        "textures", "samplers", "images", "accessors", "bufferViews",
                                                        "channels", "samplers", "lights"};

typedef struct {
    cJSON *items; /* Of raw text. */
    int count;
    index_map shared_indices; /* By the hash of an entry without its name, or of the bytes of a view. */
} entry_array;

typedef struct {
    void *bytes;
    size_t size;
} binary_block;

struct glb_writer {
    cJSON *root, *scene;
    entry_array arrays[GLB_ARRAY_COUNT];
    VEC(binary_block) blocks;
    size_t binary_size, text_size, max_size;
};

glb_writer *glb_writer_create(const char *name, size_t max_size) {
    glb_writer *writer = MEM_NEW(glb_writer, 1);
    writer->max_size = max_size;
    writer->root =
        cJSON_Parse("{\"asset\": {\"version\": \"2.0\", \"generator\": \"fogsim " FOGSIM_VERSION "\"}, \"scene\": 0}");
    writer->scene = json_builder_append_object(cJSON_AddArrayToObject(writer->root, "scenes"));
    cJSON_AddStringToObject(writer->scene, "name", name);
    for (int i = 0; i < GLB_ARRAY_COUNT; i++) writer->arrays[i].items = cJSON_CreateArray();
    return writer;
}

void glb_writer_destroy(glb_writer *writer) {
    for (int i = 0; i < GLB_ARRAY_COUNT; i++) {
        cJSON_Delete(writer->arrays[i].items);
        index_map_free(&writer->arrays[i].shared_indices);
    }
    for (int i = 0; i < writer->blocks.count; i++) mem_free(writer->blocks.items[i].bytes);
    mem_free(writer->blocks.items);
    cJSON_Delete(writer->root);
    mem_free(writer);
}

static char *print_json(const cJSON *json) {
    char *text = cJSON_PrintUnformatted(json);
    if (!text) mem_fail();
    return text;
}

static int append_text(glb_writer *writer, glb_array array, const char *text) {
    cJSON_AddItemToArray(writer->arrays[array].items, cJSON_CreateRaw(text));
    writer->text_size += strlen(text);
    return writer->arrays[array].count++;
}

int glb_writer_add_entry(glb_writer *writer, glb_array array, cJSON *entry) {
    char *text = print_json(entry);
    const int index = append_text(writer, array, text);
    cJSON_free(text);
    cJSON_Delete(entry);
    return index;
}

int glb_writer_add_shared_entry(glb_writer *writer, glb_array array, cJSON *entry, const char *name) {
    index_map *indices = &writer->arrays[array].shared_indices;
    char *text = print_json(entry);
    const uint64_t hash = XXH3_64bits(text, strlen(text));
    int index = index_map_find(indices, hash);
    if (index < 0 && name) {
        cJSON_AddStringToObject(entry, "name", name);
        cJSON_free(text);
        text = print_json(entry);
    }
    if (index < 0) index = index_map_insert(indices, hash, append_text(writer, array, text));
    cJSON_free(text);
    cJSON_Delete(entry);
    return index;
}

static size_t compute_padding(size_t size) {
    return -size % GLB_ALIGNMENT;
}

int glb_writer_add_view(glb_writer *writer, glb_view view) {
    index_map *indices = &writer->arrays[GLB_BUFFER_VIEWS].shared_indices;
    const uint64_t hash = XXH3_64bits_withSeed(view.bytes, view.size, hash_add(view.target, view.stride));
    const int shared_index = index_map_find(indices, hash);
    if (shared_index >= 0) return shared_index;

    cJSON *entry = cJSON_CreateObject();
    cJSON_AddNumberToObject(entry, "buffer", 0);
    cJSON_AddNumberToObject(entry, "byteOffset", (double)writer->binary_size);
    cJSON_AddNumberToObject(entry, "byteLength", (double)view.size);
    if (view.stride > 0) cJSON_AddNumberToObject(entry, "byteStride", (double)view.stride);
    if (view.target != GLB_NO_TARGET) cJSON_AddNumberToObject(entry, "target", view.target);
    writer->binary_size += view.size + compute_padding(view.size);
    /* A file that is over the limit is never written, so its bytes need no memory. */
    if (writer->binary_size <= writer->max_size)
        VEC_PUSH(writer->blocks, (binary_block){mem_copy(view.bytes, view.size, 1), view.size});
    return index_map_insert(indices, hash, glb_writer_add_entry(writer, GLB_BUFFER_VIEWS, entry));
}

int glb_writer_add_accessor(glb_writer *writer, glb_accessor accessor) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddNumberToObject(entry, "bufferView", accessor.view_index);
    if (accessor.offset > 0) cJSON_AddNumberToObject(entry, "byteOffset", (double)accessor.offset);
    cJSON_AddNumberToObject(entry, "componentType", accessor.component_type);
    cJSON_AddStringToObject(entry, "type",
                            accessor.component_count <= COUNT_OF(types) ? types[accessor.component_count - 1] : "MAT4");
    cJSON_AddNumberToObject(entry, "count", accessor.element_count);
    if (accessor.min) {
        glb_add_floats(entry, "min", accessor.min, accessor.component_count);
        glb_add_floats(entry, "max", accessor.max, accessor.component_count);
    }
    return glb_writer_add_shared_entry(writer, GLB_ACCESSORS, entry, nullptr);
}

void glb_writer_use_extension(glb_writer *writer, const char *name) {
    cJSON *names = cJSON_GetObjectItem(writer->root, "extensionsUsed");
    if (!names) names = cJSON_AddArrayToObject(writer->root, "extensionsUsed");
    for (const cJSON *item = names->child; item; item = item->next)
        if (strcmp(item->valuestring, name) == 0) return;
    cJSON_AddItemToArray(names, cJSON_CreateString(name));
}

cJSON *glb_writer_get_scene(const glb_writer *writer) {
    return writer->scene;
}

static bool check_file_size(const glb_writer *writer, size_t file_size, error_info *error) {
    /* cJSON prints at most INT_MAX bytes, into a buffer that it doubles. */
    constexpr size_t MAX_TEXT_SIZE = INT_MAX / 2;
    if (file_size <= writer->max_size && writer->text_size <= MAX_TEXT_SIZE) return true;
    return error_set(error, ERROR_INPUT,
                     "the export is over the limit of a GLB file, 4 GB with 1 GB of JSON; use fewer --frames, a larger "
                     "--dt, or fewer pieces and objects");
}

bool glb_writer_check_size(const glb_writer *writer, size_t pending_size, error_info *error) {
    return check_file_size(writer, writer->text_size + writer->binary_size + pending_size, error);
}

/* Moves `array` into `owner`, unless it is empty, which glTF does not allow. */
static void move_array(glb_writer *writer, glb_array array, cJSON *owner) {
    if (writer->arrays[array].count == 0) return;
    cJSON_AddItemToObject(owner, array_keys[array], writer->arrays[array].items);
    writer->arrays[array].items = nullptr;
}

static void complete_root(glb_writer *writer) {
    cJSON *root = writer->root;
    if (writer->arrays[GLB_LIGHTS].count > 0)
        move_array(writer, GLB_LIGHTS, glb_writer_add_extension(writer, root, "KHR_lights_punctual"));
    for (glb_array array = GLB_NODES; array <= GLB_BUFFER_VIEWS; array++) move_array(writer, array, root);
    if (writer->arrays[GLB_CHANNELS].count > 0) {
        cJSON *animation = json_builder_append_object(cJSON_AddArrayToObject(root, "animations"));
        cJSON_AddItemToObject(animation, "name", cJSON_Duplicate(cJSON_GetObjectItem(writer->scene, "name"), false));
        move_array(writer, GLB_CHANNELS, animation);
        move_array(writer, GLB_ANIMATION_SAMPLERS, animation);
    }
    cJSON *buffer = json_builder_append_object(cJSON_AddArrayToObject(root, "buffers"));
    cJSON_AddNumberToObject(buffer, "byteLength", (double)writer->binary_size);
}

static void write_padded(FILE *stream, const void *bytes, size_t size, const char *padding) {
    fwrite(bytes, 1, size, stream);
    fwrite(padding, 1, compute_padding(size), stream);
}

bool glb_writer_write_file(glb_writer *writer, const char *path, error_info *error) {
    if (!glb_writer_check_size(writer, 0, error)) return false;
    complete_root(writer);
    char *json = print_json(writer->root);
    const size_t json_length = strlen(json), json_size = json_length + compute_padding(json_length);
    const size_t file_size = GLB_HEADER_SIZE + 2 * CHUNK_HEADER_SIZE + json_size + writer->binary_size;
    atomic_file file;
    if (check_file_size(writer, file_size, error) && atomic_file_open(&file, path, error)) {
        const uint32_t header[] = {GLB_MAGIC, GLB_VERSION, (uint32_t)file_size, (uint32_t)json_size, GLB_JSON};
        fwrite(header, sizeof header, 1, file.stream);
        write_padded(file.stream, json, json_length, "   ");
        fwrite((uint32_t[]){(uint32_t)writer->binary_size, GLB_BINARY}, CHUNK_HEADER_SIZE, 1, file.stream);
        for (int i = 0; i < writer->blocks.count; i++)
            write_padded(file.stream, writer->blocks.items[i].bytes, writer->blocks.items[i].size, "\0\0\0");
        atomic_file_close(&file, error);
    }
    cJSON_free(json);
    return error_is_none(error);
}
