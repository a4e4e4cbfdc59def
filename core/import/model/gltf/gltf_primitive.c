/* Triangle lists, strips and fans; vertex attributes; and KHR_draco_mesh_compression. */
#include "core/import/model/gltf/gltf_primitive.h"

#include "core/import/model/gltf/codec_loader.h"
#include "core/import/model/gltf/gltf_accessor.h"
#include "core/import/model/gltf/gltf_buffer.h"

#include <stdio.h>

enum { MODE_TRIANGLES = 4, MODE_TRIANGLE_STRIP, MODE_TRIANGLE_FAN };

static constexpr float MAX_UV = 1e6F;
static constexpr int INFLUENCES_PER_SET = 4;
static constexpr int MAX_INFLUENCE_SETS = 8;

typedef struct {
    gltf_file *file;
    gltf_primitive *primitive;
    const cJSON *attributes;
    mem_arena temporary;
    /* For a compressed primitive. */
    const mesh_codecs *codecs;
    draco_mesh *draco;
    const cJSON *draco_attributes;
} primitive_decoder;

static int count_triangles(int mode, int index_count) {
    if (mode == MODE_TRIANGLES) return index_count / 3;
    return mode == MODE_TRIANGLE_STRIP || mode == MODE_TRIANGLE_FAN ? MAX(index_count - 2, 0) : 0;
}

/* Returns the offset in the index accessor of `vertex`, from 0 to 2, of `triangle`. */
static int locate_index(int mode, int triangle, int vertex) {
    if (mode == MODE_TRIANGLES) return 3 * triangle + vertex;
    if (mode == MODE_TRIANGLE_FAN) return vertex == 2 ? 0 : triangle + 1 + vertex;
    return triangle + (vertex > 0 && triangle % 2 == 1 ? 3 - vertex : vertex);
}

static int get_mode(const gltf_file *file, const cJSON *json) {
    const int mode = gltf_get_integer(file, json, "mode", MODE_TRIANGLES);
    if (mode > MODE_TRIANGLE_FAN) json_report_error(&file->document, json, file->error, "unknown mode %d", mode);
    return mode;
}

gltf_primitive gltf_primitive_describe(const gltf_file *file, const cJSON *json) {
    gltf_primitive primitive = {json, gltf_get_index(file, json, "material", GLTF_MATERIALS),
                                .target_count = cJSON_GetArraySize(gltf_get_object_array(file, json, "targets"))};
    const int positions = gltf_get_index(file, gltf_get_object(file, json, "attributes"), "POSITION", GLTF_ACCESSORS);
    const int indices = gltf_get_index(file, json, "indices", GLTF_ACCESSORS);
    gltf_accessor accessor;
    if (positions != GLTF_NONE && gltf_accessor_describe(file, indices == GLTF_NONE ? positions : indices, &accessor))
        primitive.triangle_count = count_triangles(get_mode(file, json), accessor.count);
    primitive.is_points_or_lines = get_mode(file, json) < MODE_TRIANGLES;
    return primitive;
}

/* Returns a float accessor with the decompressed attribute `id`, and the layout of accessor `index`. */
static const gltf_accessor *decompress_attribute(primitive_decoder *decoder, int index, int id) {
    gltf_accessor *accessor = ARENA_NEW(&decoder->temporary, gltf_accessor, 1);
    if (!gltf_accessor_describe(decoder->file, index, accessor)) return nullptr;
    float *values =
        ARENA_NEW(&decoder->temporary, float, (int64_t)decoder->primitive->element_count * accessor->component_count);
    bool is_integer = false;
    if (!decoder->codecs->read_draco_attribute(decoder->draco, id, accessor->component_count, values, &is_integer)) {
        json_report_error(&decoder->file->document, decoder->draco_attributes, decoder->file->error,
                          "the Draco data has no attribute %d that matches accessor %d", id, index);
        return nullptr;
    }
    accessor->count = decoder->primitive->element_count;
    accessor->component_type = GLTF_FLOAT;
    accessor->elements = (const uint8_t *)values;
    accessor->stride = (size_t)accessor->component_count * sizeof *values;
    if (!is_integer) {
        accessor->integer_max = 1;
        accessor->is_normalized = false;
    }
    return accessor;
}

/* Returns nullptr if the primitive has no attribute `name`, and on error. */
static const gltf_accessor *load_attribute(primitive_decoder *decoder, const char *name) {
    const int index = gltf_get_index(decoder->file, decoder->attributes, name, GLTF_ACCESSORS);
    if (index == GLTF_NONE) return nullptr;
    const int id = gltf_get_integer(decoder->file, decoder->draco_attributes, name, GLTF_NONE);
    return id == GLTF_NONE ? gltf_accessor_load(decoder->file, index) : decompress_attribute(decoder, index, id);
}

static const gltf_accessor *load_numbered_attribute(primitive_decoder *decoder, const char *prefix, int number) {
    char name[32];
    snprintf(name, sizeof name, "%s_%d", prefix, number);
    return load_attribute(decoder, name);
}

/* Returns the elements of `accessor` for the vertices of the primitive, or nullptr if it is null or invalid. */
static void *gather_elements(const primitive_decoder *decoder, const gltf_accessor *accessor, int component_count,
                             mem_arena *arena) {
    if (!gltf_accessor_check_shape(decoder->file, accessor, component_count, decoder->primitive->element_count))
        return nullptr;
    const gltf_primitive *primitive = decoder->primitive;
    float *values = ARENA_NEW(arena, float, primitive->vertex_count *component_count);
    for (int i = 0; i < primitive->vertex_count; i++)
        gltf_accessor_read_element(accessor, primitive->file_indices[i], &values[i * component_count]);
    return values;
}

/* Returns false, with an error, if no triangle is valid. */
static bool drop_invalid_triangles(const gltf_file *file, gltf_primitive *primitive, int valid_count) {
    const int invalid_count = primitive->triangle_count - valid_count;
    if (valid_count == 0)
        return GLTF_FAIL(file, primitive->json,
                         "every triangle has a vertex index that is out of range (vertex count %d)",
                         primitive->element_count);
    if (invalid_count > 0)
        asset_cache_report_warning(
            file->cache, "%s: the model is drawn without %s with a vertex index out of range (vertex count %d)",
            file->path, string_buffer_format_count(invalid_count, "triangle").text, primitive->element_count);
    primitive->triangle_count = valid_count;
    return true;
}

/* Renumbers the vertices in order of first use. `indices` is null for a primitive without any. */
static bool read_triangles(primitive_decoder *decoder, const gltf_accessor *indices, int mode) {
    gltf_file *file = decoder->file;
    gltf_primitive *primitive = decoder->primitive;
    const int index_count = 3 * primitive->triangle_count;
    primitive->indices = ARENA_NEW(&file->scratch, int, index_count);
    primitive->file_indices = ARENA_NEW(&file->scratch, int, MIN(index_count, primitive->element_count));
    if (file->vertex_number_count < primitive->element_count) {
        mem_free(file->vertex_numbers);
        file->vertex_number_count = MAX(primitive->element_count, 2 * file->vertex_number_count);
        file->vertex_numbers = MEM_NEW(int, file->vertex_number_count);
    }
    int *numbers = file->vertex_numbers;
    int *output = primitive->indices;
    for (int triangle = 0; triangle < primitive->triangle_count; triangle++) {
        uint32_t elements[3];
        for (int i = 0; i < 3; i++) {
            const int offset = locate_index(mode, triangle, i);
            elements[i] = indices ? gltf_accessor_read_index(indices, offset) : (uint32_t)offset;
        }
        if (MAX(elements[0], MAX(elements[1], elements[2])) >= (uint32_t)primitive->element_count) continue;
        for (int i = 0; i < 3; i++) {
            if (numbers[elements[i]] == 0) {
                primitive->file_indices[primitive->vertex_count++] = (int)elements[i];
                numbers[elements[i]] = primitive->vertex_count;
            }
            *output++ = numbers[elements[i]] - 1;
        }
    }
    for (int i = 0; i < primitive->vertex_count; i++) numbers[primitive->file_indices[i]] = 0;
    return drop_invalid_triangles(file, primitive, (int)(output - primitive->indices) / 3);
}

static bool read_plain_triangles(primitive_decoder *decoder) {
    gltf_file *file = decoder->file;
    const cJSON *json = decoder->primitive->json;
    const gltf_accessor *positions = load_attribute(decoder, "POSITION");
    const int index = gltf_get_index(file, json, "indices", GLTF_ACCESSORS);
    const gltf_accessor *indices = index == GLTF_NONE ? nullptr : gltf_accessor_load(file, index);
    if (!positions || !gltf_is_valid(file)) return false;
    if (indices && (indices->component_count != 1 || !gltf_accessor_is_index_type(indices->component_type)))
        return GLTF_FAIL(file, indices->json, "expected unsigned integers of the type SCALAR, as vertex indices");
    decoder->primitive->element_count = positions->count;
    return read_triangles(decoder, indices, get_mode(file, json));
}

static bool read_draco_triangles(primitive_decoder *decoder, const cJSON *extension) {
    gltf_file *file = decoder->file;
    const gltf_buffer_view *view = gltf_buffer_load_view(file, extension);
    decoder->draco_attributes = gltf_get_object(file, extension, "attributes");
    if (!view || !gltf_require_member(file, extension, "attributes") || !gltf_is_valid(file)) return false;
    decoder->codecs = codec_loader_get_codecs(file->path, file->error);
    if (!decoder->codecs) return false;
    uint32_t vertex_count, triangle_count;
    decoder->draco = decoder->codecs->decode_draco(view->data.bytes, view->data.size, &vertex_count, &triangle_count);
    if (!decoder->draco || triangle_count == 0) return GLTF_FAIL(file, extension, "the Draco data is corrupt");
    if (vertex_count > GLTF_MAX_ELEMENTS)
        return GLTF_FAIL(file, extension, "the vertex count %u is over the limit of 20 million", vertex_count);
    const int64_t decoded_size = (int64_t)sizeof(vec3s) * ((int64_t)vertex_count + triangle_count);
    if (!asset_cache_check_triangle_count(file->path, triangle_count, file->error) ||
        !gltf_buffer_count_bytes(file, extension, decoded_size))
        return false;
    uint32_t *values = ARENA_NEW(&decoder->temporary, uint32_t, 3 * triangle_count);
    decoder->codecs->read_draco_indices(decoder->draco, values);
    decoder->primitive->element_count = (int)vertex_count;
    decoder->primitive->triangle_count = (int)triangle_count;
    const gltf_accessor indices = {
        .component_type = GLTF_UNSIGNED_INT, .elements = (const uint8_t *)values, .stride = sizeof *values};
    return read_triangles(decoder, &indices, MODE_TRIANGLES);
}

static void read_colors(primitive_decoder *decoder) {
    const gltf_accessor *source = load_attribute(decoder, "COLOR_0");
    if (!source) return;
    gltf_accessor accessor = *source;
    accessor.is_normalized = true; /* Some exporters omit the flag. */
    const int component_count = accessor.component_count == 4 ? 4 : 3;
    float *values = gather_elements(decoder, &accessor, component_count, &decoder->temporary);
    if (!values) return;
    gltf_primitive *primitive = decoder->primitive;
    for (int i = 0; i < primitive->vertex_count * component_count; i++) values[i] = CLAMP(values[i], 0, 1);
    const material_details *details = primitive->material->submesh.details;
    const bool uses_alpha = component_count == 4 && details && details->alpha_mode != ALPHA_OPAQUE;
    primitive->colors = ARENA_NEW(&decoder->file->scratch, vec3s, primitive->vertex_count);
    float *alphas = uses_alpha ? ARENA_NEW(&decoder->file->scratch, float, primitive->vertex_count) : nullptr;
    for (int i = 0; i < primitive->vertex_count; i++, values += component_count) {
        primitive->colors[i] = (vec3s){{values[0], values[1], values[2]}};
        if (!alphas) continue;
        alphas[i] = values[3];
        if (alphas[i] < 1) primitive->alphas = alphas;
    }
}

static void read_uv_set(primitive_decoder *decoder, int set) {
    gltf_primitive *primitive = decoder->primitive;
    const gltf_uv_mapping *mapping = &primitive->material->uv_mappings[set];
    const gltf_accessor *accessor = load_numbered_attribute(decoder, "TEXCOORD", mapping->attribute_index);
    vec2s *uvs = gather_elements(decoder, accessor, 2, &decoder->file->scratch);
    const double angle = fmod(mapping->rotation, TAU), cosine = angle == 0 ? 1 : scalar_cos(angle),
                 sine = angle == 0 ? 0 : scalar_sin(angle);
    for (int i = 0; uvs && i < primitive->vertex_count; i++) {
        const double x = (double)uvs[i].x * mapping->scale[0], y = (double)uvs[i].y * mapping->scale[1];
        const double u = mapping->offset[0] + cosine * x + sine * y,
                     v = 1 - (mapping->offset[1] - sine * x + cosine * y);
        if (!(fabs(u) <= MAX_UV && fabs(v) <= MAX_UV)) {
            json_report_error(&decoder->file->document, accessor->json, decoder->file->error,
                              "the uv of vertex %d is not in the range -1e6 to 1e6", primitive->file_indices[i]);
            return;
        }
        uvs[i] = (vec2s){{(float)u, (float)v}};
    }
    primitive->uv_sets[set] = uvs;
}

static bool read_influence_set(primitive_decoder *decoder, int set) {
    gltf_primitive *primitive = decoder->primitive;
    const float *joints = gather_elements(decoder, load_numbered_attribute(decoder, "JOINTS", set), INFLUENCES_PER_SET,
                                          &decoder->temporary);
    const float *weights = gather_elements(decoder, load_numbered_attribute(decoder, "WEIGHTS", set),
                                           INFLUENCES_PER_SET, &decoder->temporary);
    if (!joints || !weights)
        return GLTF_FAIL(decoder->file, decoder->attributes, "JOINTS_%d needs WEIGHTS_%d", set, set);
    for (int i = 0; i < INFLUENCES_PER_SET * primitive->vertex_count; i++) {
        const int vertex = i / INFLUENCES_PER_SET;
        if (isfinite(weights[i]) && weights[i] <= 0) continue;
        if (!isfinite(weights[i]) || !(joints[i] >= 0 && joints[i] <= UINT16_MAX))
            return GLTF_FAIL(decoder->file, decoder->attributes, "vertex %d has the invalid joint %g or weight %g",
                             primitive->file_indices[vertex], joints[i], weights[i]);
        const int offset = vertex * primitive->influence_count + set * INFLUENCES_PER_SET + i % INFLUENCES_PER_SET;
        primitive->influences[offset] = (rig_influence){(int)joints[i], weights[i]};
        primitive->max_joint = MAX(primitive->max_joint, (int)joints[i]);
    }
    return true;
}

/* A vertex without any weight follows joint 0. */
static void normalize_weights(rig_influence *influences, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += influences[i].weight;
    for (int i = 0; i < count; i++) influences[i].weight = sum > 0 ? (float)(influences[i].weight / sum) : i == 0;
}

static void read_influences(primitive_decoder *decoder, mem_arena *arena) {
    gltf_file *file = decoder->file;
    gltf_primitive *primitive = decoder->primitive;
    int set_count = 0;
    while (set_count <= MAX_INFLUENCE_SETS &&
           gltf_get_member(decoder->attributes, string_buffer_format("JOINTS_%d", set_count).text))
        set_count++;
    if (set_count > MAX_INFLUENCE_SETS)
        json_report_error(&file->document, decoder->attributes, file->error,
                          "the joint count of a vertex is over the limit of %d",
                          INFLUENCES_PER_SET * MAX_INFLUENCE_SETS);
    const int count = INFLUENCES_PER_SET * set_count;
    const int64_t total = (int64_t)count * primitive->vertex_count;
    if (count == 0 || !gltf_buffer_count_bytes(file, primitive->json, total * (int64_t)sizeof(rig_influence))) return;
    primitive->influence_count = count;
    primitive->influences = ARENA_NEW(arena, rig_influence, total);
    for (int set = 0; set < set_count; set++)
        if (!read_influence_set(decoder, set)) return;
    for (int i = 0; i < primitive->vertex_count; i++) normalize_weights(&primitive->influences[i * count], count);
}

/* A normal that is not finite becomes zero, which selects flat shading. */
static vec3s *gather_normals(const primitive_decoder *decoder, const gltf_accessor *accessor, mem_arena *arena) {
    vec3s *normals = gather_elements(decoder, accessor, 3, arena);
    for (int i = 0; normals && i < decoder->primitive->vertex_count; i++)
        if (!isfinite(glms_vec3_norm2(normals[i]))) normals[i] = glms_vec3_zero();
    return normals;
}

/* A file may also have uncompressed data, for readers that lack Draco. */
static const cJSON *find_required_compression(const primitive_decoder *decoder) {
    const gltf_file *file = decoder->file;
    const int index = gltf_get_index(file, decoder->attributes, "POSITION", GLTF_ACCESSORS);
    if (gltf_get_member(gltf_get_item(file, GLTF_ACCESSORS, index)->json, "bufferView")) return nullptr;
    return gltf_get_extension(file, decoder->primitive->json, "KHR_draco_mesh_compression");
}

bool gltf_primitive_decode(gltf_file *file, gltf_primitive *primitive, mem_arena *rig_arena) {
    if (primitive->material) return true;
    primitive->material = gltf_material_load(file, primitive->material_index);
    if (!primitive->material) return false;
    primitive_decoder decoder = {file, primitive, .attributes = gltf_get_member(primitive->json, "attributes")};
    const cJSON *compression = find_required_compression(&decoder);
    if (compression ? read_draco_triangles(&decoder, compression) : read_plain_triangles(&decoder)) {
        primitive->positions = gather_elements(&decoder, load_attribute(&decoder, "POSITION"), 3, rig_arena);
        primitive->normals = gather_normals(&decoder, load_attribute(&decoder, "NORMAL"), rig_arena);
        read_colors(&decoder);
        for (int set = 0; set < primitive->material->uv_set_count; set++) read_uv_set(&decoder, set);
        read_influences(&decoder, rig_arena);
    }
    if (decoder.draco) decoder.codecs->free_draco(decoder.draco);
    arena_free(&decoder.temporary);
    return gltf_is_valid(file);
}

static bool check_displacements(const primitive_decoder *decoder, const vec3s *displacements) {
    for (int i = 0; displacements && i < decoder->primitive->vertex_count; i++)
        if (!isfinite(glms_vec3_norm2(displacements[i])))
            return GLTF_FAIL(decoder->file, decoder->attributes, "the displacement of vertex %d is not finite",
                             decoder->primitive->file_indices[i]);
    return gltf_is_valid(decoder->file);
}

bool gltf_primitive_decode_targets(gltf_file *file, gltf_primitive *primitive, int target_count, mem_arena *rig_arena) {
    if (primitive->targets || target_count == 0) return true;
    const int64_t size_per_target = (int64_t)sizeof(rig_morph_target) +
                                    (primitive->normals ? 2 : 1) * (int64_t)sizeof(vec3s) * primitive->vertex_count;
    if (!gltf_buffer_count_bytes(file, primitive->json, size_per_target * target_count)) return false;
    primitive->targets = ARENA_NEW(rig_arena, rig_morph_target, target_count);
    rig_morph_target *target = primitive->targets;
    const cJSON *targets = gltf_get_member(primitive->json, "targets"), *json;
    cJSON_ArrayForEach(json, targets) {
        primitive_decoder decoder = {file, primitive, .attributes = json};
        target->positions = gather_elements(&decoder, load_attribute(&decoder, "POSITION"), 3, rig_arena);
        if (primitive->normals)
            target->normals = gather_normals(&decoder, load_attribute(&decoder, "NORMAL"), rig_arena);
        if (!check_displacements(&decoder, target->positions)) return false;
        target++;
    }
    return true;
}
