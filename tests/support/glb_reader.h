/* A reader and animation player for GLB files, written from the glTF 2.0 specification. It shares no code with the
 * writer, and fails the test on a malformed file. */
#pragma once

#include "core/json/accessors.h"
#include "tests/support/testing.h"

typedef enum { POSE_TRANSLATION, POSE_ROTATION, POSE_SCALE, POSE_PROPERTY_COUNT } pose_property;

/* The elements of an accessor, which are `stride` bytes apart. */
typedef struct {
    const uint8_t *bytes;
    size_t stride;
    int component_type, component_count, count;
} glb_elements;

/* `times.count` is 0 if the property is not animated. */
typedef struct {
    glb_elements times, values;
    bool is_stepped;
} glb_curve;

typedef struct {
    const cJSON *json;
    glb_curve curves[POSE_PROPERTY_COUNT];
} glb_node;

typedef struct {
    uint8_t *bytes;
    const uint8_t *binary;
    size_t binary_size;
    cJSON *json;
    glb_node *nodes;
    int node_count;
} glb_file;

typedef struct {
    double translation[4], rotation[4], scale[4];
} glb_pose;

/* Returns element `index` of the member `key` of `object`, or NaN. */
static inline double glb_get_array_number(const cJSON *object, const char *key, int index) {
    return cJSON_GetNumberValue(cJSON_GetArrayItem(json_get_member(object, key), index));
}

glb_file glb_read_file(const char *path);
void glb_free_file(glb_file *file);

/* Returns the entry of the root's array `array_key` whose index is the member `key` of `owner`. */
const cJSON *glb_get_reference(const glb_file *file, const cJSON *owner, const char *key, const char *array_key);
int glb_count_entries(const glb_file *file, const char *array_key);
/* Reads the accessor whose index is the member `key` of `owner`. */
glb_elements glb_get_elements(const glb_file *file, const cJSON *owner, const char *key);
double glb_get_component(const glb_elements *elements, int index, int component);

/* Returns null if no node has `name`. */
const glb_node *glb_find_node(const glb_file *file, const char *name);
/* As glb_find_node, but fails the test in that case. */
const glb_node *glb_get_node(const glb_file *file, const char *name);
/* Returns the pose of `node` relative to its parent. A rotation is interpolated linearly and normalized. */
glb_pose glb_sample_pose(const glb_node *node, double seconds);
