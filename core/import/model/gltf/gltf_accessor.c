/* An accessor is validated once and never expanded, so reading costs only as much as the elements that are used. */
#include "core/import/model/gltf/gltf_accessor.h"

#include "core/import/model/gltf/gltf_buffer.h"

#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "components are read in the byte order of glTF");

/* Returns 0 if `type` is not a component type. */
static size_t get_component_size(int type) {
    if (type == GLTF_BYTE || type == GLTF_UNSIGNED_BYTE) return 1;
    if (type == GLTF_SHORT || type == GLTF_UNSIGNED_SHORT) return 2;
    return type == GLTF_UNSIGNED_INT || type == GLTF_FLOAT ? 4 : 0;
}

static float get_integer_max(gltf_component_type type) {
    switch (type) {
    case GLTF_BYTE: return INT8_MAX;
    case GLTF_UNSIGNED_BYTE: return UINT8_MAX;
    case GLTF_SHORT: return INT16_MAX;
    case GLTF_UNSIGNED_SHORT: return UINT16_MAX;
    case GLTF_UNSIGNED_INT: return (float)UINT32_MAX;
    default: return 1;
    }
}

static size_t get_element_size(const gltf_accessor *accessor) {
    return (size_t)accessor->component_count * get_component_size((int)accessor->component_type);
}

bool gltf_accessor_is_index_type(gltf_component_type type) {
    return type == GLTF_UNSIGNED_BYTE || type == GLTF_UNSIGNED_SHORT || type == GLTF_UNSIGNED_INT;
}

static uint32_t read_unsigned(const uint8_t *bytes, gltf_component_type type) {
    if (type == GLTF_BYTE || type == GLTF_UNSIGNED_BYTE) return bytes[0];
    if (type == GLTF_SHORT || type == GLTF_UNSIGNED_SHORT) return bytes[0] | (uint32_t)bytes[1] << 8;
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static float read_integer(const uint8_t *bytes, gltf_component_type type) {
    const uint32_t bits = read_unsigned(bytes, type);
    if (type == GLTF_BYTE) return (int8_t)bits;
    return type == GLTF_SHORT ? (int16_t)bits : (float)bits;
}

static uint32_t read_sparse_index(const gltf_accessor *accessor, int entry) {
    const gltf_component_type type = accessor->sparse_index_type;
    return read_unsigned(accessor->sparse_indices + (size_t)entry * get_component_size((int)type), type);
}

/* Returns nullptr for an element that is zero. */
static const uint8_t *locate_element(const gltf_accessor *accessor, int index) {
    for (int low = 0, high = accessor->sparse_count; low < high;) {
        const int middle = (low + high) / 2;
        const uint32_t replaced = read_sparse_index(accessor, middle);
        if (replaced == (uint32_t)index) return accessor->sparse_values + (size_t)middle * get_element_size(accessor);
        if (replaced < (uint32_t)index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return accessor->elements ? accessor->elements + (size_t)index * accessor->stride : nullptr;
}

void gltf_accessor_read_element(const gltf_accessor *accessor, int index, float *out) {
    const uint8_t *bytes = locate_element(accessor, index);
    const size_t component_size = get_component_size((int)accessor->component_type);
    for (int i = 0; i < accessor->component_count; i++) {
        out[i] = 0;
        if (!bytes) continue;
        if (accessor->component_type == GLTF_FLOAT) {
            memcpy(&out[i], bytes + (size_t)i * sizeof(float), sizeof(float));
        } else {
            out[i] = read_integer(bytes + (size_t)i * component_size, accessor->component_type);
        }
        if (accessor->is_normalized) out[i] = MAX(out[i] / accessor->integer_max, -1);
    }
}

bool gltf_accessor_read_finite(const gltf_file *file, const gltf_accessor *accessor, int count, float *out) {
    for (int i = 0; i < count; i++) {
        gltf_accessor_read_element(accessor, i, out);
        for (int component = 0; component < accessor->component_count; component++)
            if (!isfinite(*out++)) return GLTF_FAIL(file, accessor->json, "element %d is not a finite number", i);
    }
    return true;
}

uint32_t gltf_accessor_read_index(const gltf_accessor *accessor, int index) {
    const uint8_t *bytes = locate_element(accessor, index);
    return bytes ? read_unsigned(bytes, accessor->component_type) : 0;
}

static gltf_component_type read_component_type(const gltf_file *file, const cJSON *json) {
    const int type = gltf_get_integer(file, json, "componentType", GLTF_FLOAT);
    if (gltf_require_member(file, json, "componentType") && get_component_size(type) > 0)
        return (gltf_component_type)type;
    json_report_error(&file->document, json, file->error, "unknown componentType %d", type);
    return GLTF_FLOAT;
}

bool gltf_accessor_describe(const gltf_file *file, int index, gltf_accessor *out) {
    /* Nothing in a model has the type MAT2 or MAT3. */
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", nullptr};
    static const int component_counts[] = {1, 2, 3, 4, 16};
    const cJSON *json = gltf_get_item(file, GLTF_ACCESSORS, index)->json;
    *out = (gltf_accessor){.json = json};
    out->count = gltf_get_integer(file, json, "count", 0);
    out->component_count = component_counts[gltf_get_enum(file, json, "type", types, 0)];
    out->component_type = read_component_type(file, json);
    out->integer_max = get_integer_max(out->component_type);
    out->is_normalized = gltf_get_bool(file, json, "normalized", false) && out->component_type != GLTF_FLOAT;
    if (out->count > GLTF_MAX_ELEMENTS)
        return GLTF_FAIL(file, json, "the count %d is over the limit of 20 million", out->count);
    return gltf_require_member(file, json, "count") && gltf_require_member(file, json, "type") && gltf_is_valid(file);
}

/* Returns the first of `count` elements, by the `bufferView` and `byteOffset` of `json`; or nullptr on error. If
 * `stride` is null, the elements are packed. */
static const uint8_t *locate_array(gltf_file *file, const cJSON *json, int count, size_t element_size, size_t *stride) {
    const size_t offset = (size_t)gltf_get_integer(file, json, "byteOffset", 0);
    const gltf_buffer_view *view = gltf_buffer_load_view(file, json);
    if (!view) return nullptr;
    const size_t step = stride && view->stride > 0 ? (size_t)view->stride : element_size;
    const size_t end = count > 0 ? offset + step * (size_t)(count - 1) + element_size : offset;
    if (step < element_size)
        json_report_error(&file->document, json, file->error, "an element has %zu bytes, but byteStride is %zu",
                          element_size, step);
    if (end > view->data.size)
        json_report_error(&file->document, json, file->error,
                          "the elements end at byte %zu, but the buffer view has %zu bytes", end, view->data.size);
    if (stride) *stride = step;
    return gltf_is_valid(file) ? view->data.bytes + offset : nullptr;
}

static bool load_sparse(gltf_file *file, const cJSON *sparse, gltf_accessor *accessor) {
    const cJSON *indices = gltf_get_object(file, sparse, "indices"), *values = gltf_get_object(file, sparse, "values");
    const int count = gltf_get_integer(file, sparse, "count", 0);
    if (!gltf_require_member(file, sparse, "count") || !gltf_require_member(file, sparse, "indices") ||
        !gltf_require_member(file, sparse, "values") || !gltf_is_valid(file))
        return false;
    const gltf_component_type index_type = read_component_type(file, indices);
    if (!gltf_accessor_is_index_type(index_type)) return GLTF_FAIL(file, indices, "expected an unsigned componentType");
    accessor->sparse_count = count;
    accessor->sparse_index_type = index_type;
    accessor->sparse_indices = locate_array(file, indices, count, get_component_size((int)index_type), nullptr);
    accessor->sparse_values = locate_array(file, values, count, get_element_size(accessor), nullptr);
    /* Accessors may share their sparse indices, so the cost of this check counts toward the limit on buffers. */
    if (!accessor->sparse_indices || !accessor->sparse_values || !gltf_buffer_count_bytes(file, sparse, count))
        return false;
    for (int i = 0; i < count; i++) {
        const uint32_t index = read_sparse_index(accessor, i);
        if (index >= (uint32_t)accessor->count || (i > 0 && index <= read_sparse_index(accessor, i - 1)))
            return GLTF_FAIL(file, indices, "sparse index %u must exceed the previous one, and be less than %d", index,
                             accessor->count);
    }
    return true;
}

const gltf_accessor *gltf_accessor_load(gltf_file *file, int index) {
    if (!gltf_is_valid(file)) return nullptr;
    gltf_item *item = gltf_get_item(file, GLTF_ACCESSORS, index);
    if (item->parsed) return item->parsed;
    gltf_accessor accessor;
    if (!gltf_accessor_describe(file, index, &accessor)) return nullptr;
    if (gltf_get_member(item->json, "bufferView"))
        accessor.elements =
            locate_array(file, item->json, accessor.count, get_element_size(&accessor), &accessor.stride);
    const cJSON *sparse = gltf_get_object(file, item->json, "sparse");
    if ((!sparse || load_sparse(file, sparse, &accessor)) && gltf_is_valid(file))
        item->parsed = arena_copy(&file->scratch, &accessor, 1, sizeof accessor);
    return item->parsed;
}

bool gltf_accessor_check_shape(const gltf_file *file, const gltf_accessor *accessor, int component_count,
                               int64_t min_count) {
    if (!accessor) return false;
    if (accessor->component_count != component_count)
        return GLTF_FAIL(file, accessor->json, "expected a type with %s, found one with %d",
                         string_buffer_format_count(component_count, "component").text, accessor->component_count);
    return accessor->count >= min_count ||
           GLTF_FAIL(file, accessor->json, "expected a count of %lld, found %d", (long long)min_count, accessor->count);
}
