#include "tests/support/glb_reader.h"

#include <stdio.h>

static constexpr int UNSIGNED_SHORT = 5123;
static constexpr int FLOAT = 5126;
static constexpr size_t JSON_OFFSET = 20;
static constexpr size_t CHUNK_HEADER_SIZE = 8;

static const char *const property_keys[POSE_PROPERTY_COUNT] = {"translation", "rotation", "scale"};

static uint32_t read_u32(const uint8_t *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static size_t get_size(const cJSON *object, const char *key) {
    return json_get_member(object, key) ? (size_t)json_get_number(object, key) : 0;
}

const cJSON *glb_get_reference(const glb_file *file, const cJSON *owner, const char *key, const char *array_key) {
    if (!json_get_member(owner, key)) fail_msg("the member \"%s\" is missing", key);
    const cJSON *entry = cJSON_GetArrayItem(json_get_member(file->json, array_key), (int)get_size(owner, key));
    assert_non_null(entry);
    return entry;
}

int glb_count_entries(const glb_file *file, const char *array_key) {
    return cJSON_GetArraySize(json_get_member(file->json, array_key));
}

glb_elements glb_get_elements(const glb_file *file, const cJSON *owner, const char *key) {
    const cJSON *accessor = glb_get_reference(file, owner, key, "accessors");
    const cJSON *view = glb_get_reference(file, accessor, "bufferView", "bufferViews");
    const char *type = json_get_string(accessor, "type");
    glb_elements elements = {file->binary + get_size(view, "byteOffset") + get_size(accessor, "byteOffset"),
                             get_size(view, "byteStride"), (int)get_size(accessor, "componentType"),
                             strncmp(type, "VEC", 3) == 0 ? type[3] - '0' : 1, (int)get_size(accessor, "count")};
    const size_t element_size = (size_t)elements.component_count * (elements.component_type == UNSIGNED_SHORT ? 2 : 4);
    if (elements.stride == 0) elements.stride = element_size;
    assert_true(elements.count > 0);
    assert_true(get_size(accessor, "byteOffset") + (size_t)(elements.count - 1) * elements.stride + element_size <=
                get_size(view, "byteLength"));
    assert_true(get_size(view, "byteOffset") + get_size(view, "byteLength") <= file->binary_size);
    return elements;
}

double glb_get_component(const glb_elements *elements, int index, int component) {
    assert_true(index < elements->count && component < elements->component_count);
    const uint8_t *element = elements->bytes + (size_t)index * elements->stride;
    if (elements->component_type == UNSIGNED_SHORT) return element[2 * component] | element[2 * component + 1] << 8;
    if (elements->component_type != FLOAT) return read_u32(element + 4 * component);
    float value;
    memcpy(&value, element + 4 * component, sizeof value);
    return value;
}

static void read_channel(const glb_file *file, const cJSON *animation, const cJSON *channel) {
    const cJSON *target = json_get_member(channel, "target");
    const cJSON *sampler =
        cJSON_GetArrayItem(json_get_member(animation, "samplers"), (int)get_size(channel, "sampler"));
    const glb_curve curve = {glb_get_elements(file, sampler, "input"), glb_get_elements(file, sampler, "output"),
                             strcmp(json_get_string(sampler, "interpolation"), "STEP") == 0};
    assert_int_equal(curve.times.count, curve.values.count);
    for (int i = 1; i < curve.times.count; i++)
        assert_true(glb_get_component(&curve.times, i, 0) > glb_get_component(&curve.times, i - 1, 0));
    assert_true(get_size(target, "node") < (size_t)file->node_count);
    for (int i = 0; i < POSE_PROPERTY_COUNT; i++)
        if (strcmp(json_get_string(target, "path"), property_keys[i]) == 0)
            file->nodes[get_size(target, "node")].curves[i] = curve;
}

glb_file glb_read_file(const char *path) {
    FILE *stream = fopen(path, "rb");
    if (!stream) abort();
    fseek(stream, 0, SEEK_END);
    const size_t size = (size_t)ftell(stream);
    glb_file file = {.bytes = MEM_NEW(uint8_t, size)};
    fseek(stream, 0, SEEK_SET);
    assert_int_equal(fread(file.bytes, 1, size, stream), size);
    fclose(stream);

    assert_memory_equal(file.bytes, "glTF\2\0\0\0", 8);
    assert_int_equal(read_u32(file.bytes + 8), size);
    assert_memory_equal(file.bytes + 16, "JSON", 4);
    const size_t json_size = read_u32(file.bytes + 12);
    assert_int_equal(json_size % 4, 0);
    file.json = cJSON_ParseWithLength((const char *)file.bytes + JSON_OFFSET, json_size);
    assert_non_null(file.json);
    const uint8_t *chunk = file.bytes + JSON_OFFSET + json_size;
    file.binary_size = read_u32(chunk);
    file.binary = chunk + CHUNK_HEADER_SIZE;
    assert_memory_equal(chunk + 4, "BIN", 4);
    assert_ptr_equal(file.binary + file.binary_size, file.bytes + size);

    file.nodes = MEM_NEW(glb_node, glb_count_entries(&file, "nodes"));
    const cJSON *item;
    cJSON_ArrayForEach(item, json_get_member(file.json, "nodes")) file.nodes[file.node_count++].json = item;
    const cJSON *animation = cJSON_GetArrayItem(json_get_member(file.json, "animations"), 0);
    cJSON_ArrayForEach(item, json_get_member(animation, "channels")) read_channel(&file, animation, item);
    return file;
}

void glb_free_file(glb_file *file) {
    mem_free(file->nodes);
    cJSON_Delete(file->json);
    mem_free(file->bytes);
}

const glb_node *glb_find_node(const glb_file *file, const char *name) {
    for (int i = 0; i < file->node_count; i++)
        if (strcmp(json_get_string(file->nodes[i].json, "name"), name) == 0) return &file->nodes[i];
    return nullptr;
}

const glb_node *glb_get_node(const glb_file *file, const char *name) {
    const glb_node *node = glb_find_node(file, name);
    if (node) return node;
    fail_msg("no node is named \"%s\"", name);
    abort();
}

static void sample_curve(const glb_curve *curve, double seconds, double values[4]) {
    int key = 0;
    while (key + 1 < curve->times.count && glb_get_component(&curve->times, key + 1, 0) <= seconds) key++;
    const int next_key = curve->is_stepped ? key : MIN(key + 1, curve->times.count - 1);
    const double start = glb_get_component(&curve->times, key, 0), end = glb_get_component(&curve->times, next_key, 0);
    const double fraction = end > start ? MAX(seconds - start, 0) / (end - start) : 0;
    for (int i = 0; i < curve->values.component_count; i++)
        values[i] = (1 - fraction) * glb_get_component(&curve->values, key, i) +
                    fraction * glb_get_component(&curve->values, next_key, i);
}

glb_pose glb_sample_pose(const glb_node *node, double seconds) {
    glb_pose pose = {{}, {0, 0, 0, 1}, {1, 1, 1}};
    double *const properties[POSE_PROPERTY_COUNT] = {pose.translation, pose.rotation, pose.scale};
    for (int i = 0; i < POSE_PROPERTY_COUNT; i++) {
        const cJSON *values = json_get_member(node->json, property_keys[i]);
        for (int k = 0; k < cJSON_GetArraySize(values); k++)
            properties[i][k] = cJSON_GetArrayItem(values, k)->valuedouble;
        if (node->curves[i].times.count > 0) sample_curve(&node->curves[i], seconds, properties[i]);
    }
    const double *rotation = pose.rotation;
    const double length = hypot(hypot(rotation[0], rotation[1]), hypot(rotation[2], rotation[3]));
    for (int k = 0; k < 4; k++) pose.rotation[k] /= length;
    return pose;
}
