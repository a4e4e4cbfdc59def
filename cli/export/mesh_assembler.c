#include "cli/export/mesh_assembler.h"

#include "cli/export/skin_attributes.h"
#include "core/base/hash.h"
#include "core/base/string_buffer.h"
#include "core/base/weld.h"
#include "core/math/vec3d.h"
#include "core/snapshot/json_builder.h"
#include "render/geometry/uv_mapping.h"

/* The vertices of a batch, without duplicates. */
typedef struct {
    export_vertex *vertices;
    uint32_t *indices;
    int vertex_count, index_count;
} indexed_mesh;

/* One attribute of a vertex, at `offset` floats from its start. */
typedef struct {
    const char *key;
    int offset, component_count;
} vertex_attribute;

static vec3d compute_edge(const export_vertex *from, const export_vertex *to) {
    return vec3d_sub(vec3d_from_vec3s(to->position), vec3d_from_vec3s(from->position));
}

static triangle_batch *get_batch(mesh_assembler *assembler, const exported_material *material) {
    const uint64_t hash = hash_add(0, (uint64_t)material->index);
    int index = index_map_find(&assembler->batch_indices, hash);
    if (index < 0)
        index = index_map_insert(&assembler->batch_indices, hash,
                                 VEC_PUSH(assembler->batches, (triangle_batch){.material = *material}));
    return &assembler->batches.items[index];
}

float mesh_assembler_intern_extras(mesh_assembler *assembler, const vertex_extras *extras) {
    const uint64_t hash = hash_add_bytes(0, extras, sizeof *extras);
    int index = index_map_find(&assembler->extras_indices, hash);
    if (index < 0) index = index_map_insert(&assembler->extras_indices, hash, VEC_PUSH(assembler->extras, *extras));
    return (float)(1 + index);
}

void mesh_assembler_add_triangle(mesh_assembler *assembler, const exported_material *material,
                                 const export_vertex vertices[3]) {
    triangle_batch *batch = get_batch(assembler, material);
    for (int i = 0; i < 3; i++) {
        export_vertex vertex = vertices[i];
        vec3d normal = vec3d_from_vec3s(vertex.normal);
        if (!isnormal(vec3d_length_squared(normal)))
            normal = vec3d_cross(compute_edge(&vertices[0], &vertices[1]), compute_edge(&vertices[0], &vertices[2]));
        vertex.normal = vec3d_to_vec3s(vec3d_normalize(normal));
        vertex.uv = glms_vec2_div(glms_vec2_sub(vertex.uv, material->uv_origin), material->uv_size);
        if (!isfinite(vertex.uv.x + vertex.uv.y)) vertex.uv = glms_vec2_zero();
        vertex.color = glms_vec3_clamp(vertex.color, 0, 1);
        VEC_PUSH(batch->vertices, vertex);
    }
}

/* Compacts the vertices of `batch` in place. The caller frees the result's `indices`. */
static indexed_mesh weld_batch(const triangle_batch *batch) {
    const int count = batch->vertices.count;
    indexed_mesh mesh = {batch->vertices.items, MEM_NEW(uint32_t, count), 0, count};
    int *first_indices =
        weld_find_duplicates(mesh.vertices, count, sizeof(export_vertex), sizeof(export_vertex) / sizeof(float));
    for (int i = 0; i < count; i++) {
        if (first_indices[i] < i) {
            mesh.indices[i] = mesh.indices[first_indices[i]];
            continue;
        }
        mesh.indices[i] = (uint32_t)mesh.vertex_count;
        mesh.vertices[mesh.vertex_count] = mesh.vertices[i];
        mesh.vertex_count++;
    }
    mem_free(first_indices);
    return mesh;
}

/* The directions in which u and v grow, summed over the triangles of a vertex. */
typedef struct {
    vec3d along_u, along_v;
} tangent_sum;

/* Returns an array with an element for each vertex (Lengyel's method). The caller frees it. */
static tangent_sum *sum_tangents(const indexed_mesh *mesh) {
    tangent_sum *sums = MEM_NEW(tangent_sum, mesh->vertex_count);
    for (int first = 0; first < mesh->index_count; first += 3) {
        const uint32_t *indices = &mesh->indices[first];
        const export_vertex *a = &mesh->vertices[indices[0]], *b = &mesh->vertices[indices[1]],
                            *c = &mesh->vertices[indices[2]];
        const vec2s to_b = glms_vec2_sub(b->uv, a->uv), to_c = glms_vec2_sub(c->uv, a->uv);
        const double orientation = copysign(1, (double)to_b.x * to_c.y - (double)to_b.y * to_c.x);
        const vec3d edge_b = vec3d_scale(compute_edge(a, b), orientation),
                    edge_c = vec3d_scale(compute_edge(a, c), orientation);
        const vec3d along_u = vec3d_add_scaled(vec3d_scale(edge_b, to_c.y), edge_c, -to_b.y),
                    along_v = vec3d_add_scaled(vec3d_scale(edge_c, to_b.x), edge_b, -to_c.x);
        for (int i = 0; i < 3; i++) {
            tangent_sum *sum = &sums[indices[i]];
            *sum = (tangent_sum){vec3d_add(sum->along_u, along_u), vec3d_add(sum->along_v, along_v)};
        }
    }
    return sums;
}

/* Returns glTF's TANGENT: a unit vector perpendicular to `vertex_normal`, and the handedness. */
static vec4s compute_tangent(vec3s vertex_normal, const tangent_sum *sum) {
    const vec3d normal = vec3d_from_vec3s(vertex_normal);
    vec3d bitangent = vec3d_cross(normal, sum->along_u);
    if (!isnormal(vec3d_length_squared(bitangent))) /* The texture coordinates are degenerate. */
        bitangent = vec3d_cross(normal, fabs(normal.x) < fabs(normal.y) ? (vec3d){1, 0, 0} : (vec3d){0, 1, 0});
    const vec3s tangent = vec3d_to_vec3s(vec3d_normalize(vec3d_cross(bitangent, normal)));
    return (vec4s){{tangent.x, tangent.y, tangent.z, vec3d_dot(bitangent, sum->along_v) < 0 ? -1 : 1}};
}

static bool has_vertex_colors(const indexed_mesh *mesh) {
    for (int i = 0; i < mesh->vertex_count; i++)
        if (!glms_vec3_eqv(mesh->vertices[i].color, glms_vec3_one())) return true;
    return false;
}

/* Writes the vertices interleaved, and returns the `attributes` of their primitive. */
static cJSON *add_attributes(glb_writer *glb, const indexed_mesh *mesh, bool has_tangents) {
    constexpr int COLOR_OFFSET = offsetof(export_vertex, color) / sizeof(float);
    const int tangent_offset = COLOR_OFFSET + (has_vertex_colors(mesh) ? 3 : 0);
    const int float_count = tangent_offset + (has_tangents ? 4 : 0);
    const size_t stride = (size_t)float_count * sizeof(float);
    float *values = mem_alloc((size_t)mesh->vertex_count, stride);
    tangent_sum *sums = has_tangents ? sum_tangents(mesh) : nullptr;
    aabb bounds = AABB_EMPTY;
    for (int i = 0; i < mesh->vertex_count; i++) {
        export_vertex vertex = mesh->vertices[i];
        float *output = &values[(size_t)i * (size_t)float_count];
        vertex.uv = uv_mapping_flip_v(vertex.uv);
        memcpy(output, &vertex, (size_t)tangent_offset * sizeof(float));
        if (sums) memcpy(&output[tangent_offset], compute_tangent(vertex.normal, &sums[i]).raw, sizeof(vec4s));
        aabb_include_point(&bounds, vertex.position);
    }
    const int view_index =
        glb_writer_add_view(glb, (glb_view){values, (size_t)mesh->vertex_count * stride, GLB_VERTEX_TARGET, stride});
    mem_free(sums);
    mem_free(values);

    const vertex_attribute attributes[] = {{"POSITION", 0, 3},
                                           {"NORMAL", offsetof(export_vertex, normal) / sizeof(float), 3},
                                           {"TEXCOORD_0", offsetof(export_vertex, uv) / sizeof(float), 2},
                                           {"COLOR_0", COLOR_OFFSET, tangent_offset - COLOR_OFFSET},
                                           {"TANGENT", tangent_offset, float_count - tangent_offset}};
    cJSON *result = cJSON_CreateObject();
    for (int i = 0; i < COUNT_OF(attributes); i++) {
        const vertex_attribute *attribute = &attributes[i];
        if (attribute->component_count == 0) continue;
        const glb_accessor accessor = {
            view_index,         (size_t)attribute->offset * sizeof(float), GLB_FLOAT,     attribute->component_count,
            mesh->vertex_count, i == 0 ? bounds.min.raw : nullptr,         bounds.max.raw};
        cJSON_AddNumberToObject(result, attribute->key, glb_writer_add_accessor(glb, accessor));
    }
    return result;
}

static void replace_attribute(glb_writer *glb, cJSON *attributes, const char *key, const float *values,
                              int component_count, int vertex_count) {
    const size_t stride = (size_t)component_count * sizeof *values;
    const glb_accessor accessor = {
        glb_writer_add_view(glb, (glb_view){values, (size_t)vertex_count * stride, GLB_VERTEX_TARGET, stride}),
        .component_type = GLB_FLOAT, .component_count = component_count, .element_count = vertex_count};
    cJSON_DeleteItemFromObject(attributes, key);
    cJSON_AddNumberToObject(attributes, key, glb_writer_add_accessor(glb, accessor));
}

static vertex_extras get_extras(const mesh_assembler *assembler, const export_vertex *vertex) {
    return vertex->extras_number > 0 ? assembler->extras.items[(int)vertex->extras_number - 1]
                                     : (vertex_extras){.alpha = 1};
}

/* Adds the further UV sets, and an alpha to the colors if any is below 1. */
static void add_extra_attributes(const mesh_assembler *assembler, const indexed_mesh *mesh, int uv_set_count,
                                 cJSON *attributes) {
    constexpr int RGBA_SIZE = 4;
    float *values = MEM_NEW(float, RGBA_SIZE * mesh->vertex_count);
    bool has_alpha = false;
    for (int i = 0; i < mesh->vertex_count; i++) {
        const float alpha = glm_clamp_zo(get_extras(assembler, &mesh->vertices[i]).alpha);
        memcpy(&values[RGBA_SIZE * i], mesh->vertices[i].color.raw, sizeof(vec3s));
        values[RGBA_SIZE * i + 3] = alpha;
        has_alpha |= alpha < 1;
    }
    if (has_alpha) replace_attribute(assembler->glb, attributes, "COLOR_0", values, RGBA_SIZE, mesh->vertex_count);
    for (int set = 0; set < uv_set_count; set++) {
        for (int i = 0; i < mesh->vertex_count; i++)
            memcpy(&values[2 * i], uv_mapping_flip_v(get_extras(assembler, &mesh->vertices[i]).uvs[set]).raw,
                   sizeof(vec2s));
        replace_attribute(assembler->glb, attributes, string_buffer_format("TEXCOORD_%d", set + 1).text, values, 2,
                          mesh->vertex_count);
    }
    mem_free(values);
}

/* Returns the index of the accessor. */
static int add_indices(glb_writer *glb, const indexed_mesh *mesh) {
    const size_t count = (size_t)mesh->index_count;
    glb_view view = {mesh->indices, count * sizeof(uint32_t), .target = GLB_INDEX_TARGET};
    uint16_t *short_indices = nullptr;
    if (mesh->vertex_count <= UINT16_MAX) { /* The index UINT16_MAX is reserved. */
        short_indices = MEM_NEW(uint16_t, count);
        for (size_t i = 0; i < count; i++) short_indices[i] = (uint16_t)mesh->indices[i];
        view.bytes = short_indices;
        view.size = count * sizeof(uint16_t);
    }
    const glb_accessor accessor = {glb_writer_add_view(glb, view),
                                   .component_type = short_indices ? GLB_UNSIGNED_SHORT : GLB_UNSIGNED_INT,
                                   .component_count = 1, .element_count = mesh->index_count};
    mem_free(short_indices);
    return glb_writer_add_accessor(glb, accessor);
}

static void add_skin(const mesh_assembler *assembler, const indexed_mesh *mesh, cJSON *primitive) {
    int *indices = MEM_NEW(int, mesh->vertex_count);
    for (int i = 0; i < mesh->vertex_count; i++) indices[i] = (int)mesh->vertices[i].bind_vertex;
    skin_attributes_add(assembler->glb, primitive, assembler->skin, indices, mesh->vertex_count);
    mem_free(indices);
}

int mesh_assembler_finish_mesh(mesh_assembler *assembler, const char *name) {
    if (assembler->batches.count == 0) return -1;
    glb_writer *glb = assembler->glb;
    cJSON *entry = cJSON_CreateObject(), *primitives = cJSON_AddArrayToObject(entry, "primitives");
    for (int i = 0; i < assembler->batches.count; i++) {
        const triangle_batch *batch = &assembler->batches.items[i];
        const indexed_mesh mesh = weld_batch(batch);
        cJSON *primitive = json_builder_append_object(primitives);
        cJSON_AddItemToObject(primitive, "attributes", add_attributes(glb, &mesh, batch->material.has_normal_map));
        if (assembler->extras.count > 0)
            add_extra_attributes(assembler, &mesh, batch->material.extra_uv_set_count,
                                 cJSON_GetObjectItem(primitive, "attributes"));
        cJSON_AddNumberToObject(primitive, "indices", add_indices(glb, &mesh));
        cJSON_AddNumberToObject(primitive, "material", batch->material.index);
        if (assembler->skin) add_skin(assembler, &mesh, primitive);
        mem_free(mesh.indices);
        mem_free(batch->vertices.items);
    }
    mem_free(assembler->batches.items);
    mem_free(assembler->extras.items);
    index_map_free(&assembler->batch_indices);
    index_map_free(&assembler->extras_indices);
    *assembler = (mesh_assembler){.glb = glb};
    return glb_writer_add_shared_entry(glb, GLB_MESHES, entry, name);
}
