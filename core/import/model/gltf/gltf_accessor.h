/* Random access to the elements of glTF accessors, of any component type, strided or sparse. */
#pragma once

#include "core/import/model/gltf/gltf_file.h"

constexpr int GLTF_MAX_ELEMENTS = 20000000; /* Of one accessor. */

typedef enum {
    GLTF_NO_COMPONENT_TYPE = 0,
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126
} gltf_component_type;

typedef struct {
    const cJSON *json;
    int count, component_count;
    gltf_component_type component_type;
    float integer_max; /* The component value that normalization maps to 1. */
    bool is_normalized;
    const uint8_t *elements; /* Null if they are all zero. */
    size_t stride;
    int sparse_count;
    gltf_component_type sparse_index_type;
    const uint8_t *sparse_indices, *sparse_values;
} gltf_accessor;

/* Reads the layout of accessor `index`, without its data. */
[[nodiscard]] bool gltf_accessor_describe(const gltf_file *file, int index, gltf_accessor *out);
/* Returns accessor `index` with its data, or nullptr on error. */
const gltf_accessor *gltf_accessor_load(gltf_file *file, int index);
/* Returns false if `accessor` is null; or, with an error, if it has another `component_count` or too few elements. */
bool gltf_accessor_check_shape(const gltf_file *file, const gltf_accessor *accessor, int component_count,
                               int64_t min_count);

/* Writes the `component_count` components of element `index`. */
void gltf_accessor_read_element(const gltf_accessor *accessor, int index, float *out);
/* Writes the first `count` elements. Returns false, with an error, if a component is not finite. */
[[nodiscard]] bool gltf_accessor_read_finite(const gltf_file *file, const gltf_accessor *accessor, int count,
                                             float *out);
/* Returns element `index` of a scalar accessor of an unsigned type. */
uint32_t gltf_accessor_read_index(const gltf_accessor *accessor, int index);
bool gltf_accessor_is_index_type(gltf_component_type type);
