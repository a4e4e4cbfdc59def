/* Groups the faces of a parsed document into submeshes, and passes their triangles to the mesh builder. */
#include "core/import/model/obj/obj_reader.h"

#include "core/base/text_file.h"
#include "core/import/model/obj/face_triangulator.h"
#include "core/import/model/obj/mtl_conversion.h"
#include "core/import/model/obj/obj_parser.h"

static constexpr float MAX_BYTE_COLOR = 255;

/* The builder's latest vertex for a position, which is reused if the other indices are equal. */
typedef struct {
    int uv, normal;
    int vertex_end; /* 1 + its index in the builder; 0 if there is none. */
} cached_vertex;

typedef struct {
    const obj_document *document;
    mesh_builder *builder;
    float max_color;             /* The value of a full color component in the file. */
    cached_vertex *vertex_cache; /* One for each position. */
    face_triangulator triangulator;
    VEC(int) face_vertices;
    bool has_warned; /* Of an undefined material. */

    /* Of the current submesh. */
    const mtl_material *material;
    char *material_name; /* In the arena of the cache. */
    vec3s default_color; /* Of a vertex that has none. */
    int first_vertex;
} obj_converter;

/* Returns 255 if the vertex colors are bytes, and otherwise 1. */
static float find_max_color(const obj_document *document) {
    bool exceeds_one = false;
    for (int i = 0; i < document->positions.count; i++) {
        for (int channel = 0; channel < 3; channel++) {
            const float value = document->positions.items[i].color.raw[channel];
            if (value != floorf(value)) return 1;
            exceeds_one |= value > 1;
        }
    }
    return exceeds_one ? MAX_BYTE_COLOR : 1;
}

static vec3s convert_color(const obj_converter *converter, const obj_position *position) {
    if (!position->has_color) return converter->default_color;
    vec3s color;
    for (int i = 0; i < 3; i++) {
        const float value = position->color.raw[i] / converter->max_color;
        color.raw[i] = (float)scalar_srgb_to_linear(CLAMP(value, 0, 1));
    }
    return color;
}

/* Appends the vertex of `reference` to the current face. */
static bool add_vertex(obj_converter *converter, obj_reference reference) {
    const obj_document *document = converter->document;
    const obj_position *position = &document->positions.items[reference.position];
    cached_vertex *cached = &converter->vertex_cache[reference.position];
    if (cached->vertex_end <= converter->first_vertex || cached->uv != reference.uv ||
        cached->normal != reference.normal) {
        mesh_builder_vertex vertex = {.vertex.position = position->position,
                                      .color = convert_color(converter, position)};
        if (reference.normal != OBJ_NO_INDEX) vertex.vertex.normal = document->normals.items[reference.normal];
        if (reference.uv != OBJ_NO_INDEX)
            vertex.vertex.uv = mtl_transform_uv(converter->material, document->uvs.items[reference.uv]);
        if (!mesh_builder_add_vertex(converter->builder, vertex, reference.position + 1)) return false;
        *cached = (cached_vertex){reference.uv, reference.normal, converter->builder->vertices.count};
    }
    VEC_PUSH(converter->face_vertices, cached->vertex_end - 1);
    VEC_PUSH(converter->triangulator.positions, vec3d_from_vec3s(position->position));
    return true;
}

static bool add_face(obj_converter *converter, const obj_face *face) {
    mesh_builder *builder = converter->builder;
    converter->face_vertices.count = converter->triangulator.positions.count = 0;
    for (int i = 0; i < face->reference_count; i++)
        if (!add_vertex(converter, converter->document->references.items[face->first_reference + i])) return false;
    if (!face_triangulator_run(&converter->triangulator))
        return error_set(builder->error, ERROR_INPUT,
                         "%s:%d: a concave face of %d vertices is over the limit of 10,000; triangulate it",
                         builder->path, face->line, face->reference_count);
    builder->smoothing_group = face->smoothing_group;
    const int *vertices = converter->face_vertices.items, *indices = converter->triangulator.sweep.triangles.items;
    for (int i = 0; i < converter->triangulator.sweep.triangles.count; i += 3)
        mesh_builder_add_triangle(builder, vertices[indices[i]], vertices[indices[i + 1]], vertices[indices[i + 2]]);
    return true;
}

/* Vertex colors replace `Kd`, and multiply a texture. */
static bool begin_submesh(obj_converter *converter, const obj_face *face) {
    mesh_builder *builder = converter->builder;
    const mtl_material *material = &converter->document->library.materials.items[face->material];
    if (material->name != converter->material->name) {
        converter->material_name = arena_copy_string(builder->cache->arena, material->name);
        utf8_sanitize(converter->material_name);
    }
    converter->material = material;
    converter->first_vertex = builder->vertices.count;
    const bool is_undefined = face->material != MTL_DEFAULT_MATERIAL && !material->library_path;
    if (is_undefined && converter->document->library.statement_count > 0 && !converter->has_warned) {
        asset_cache_report_warning(
            builder->cache, "%s:%d: no readable material library defines \"%.60s\"; undefined materials are gray",
            builder->path, face->line, converter->material_name);
        converter->has_warned = true;
    }
    scene_submesh submesh;
    if (!mtl_convert_material(builder->cache, builder->path, converter->material, &submesh, builder->error))
        return false;
    converter->default_color = face->has_colors ? submesh.color : GLMS_VEC3_ONE;
    if (face->has_colors) submesh.color = GLMS_VEC3_ONE;
    submesh.material_name = converter->material_name;
    submesh.has_uvs = face->has_uvs;
    builder->has_colors |= face->has_colors;
    mesh_builder_begin_submesh(builder, submesh);
    return true;
}

/* Faces that compare equal share a submesh. */
static int compare_submeshes(const obj_face *first, const obj_face *second) {
    if (first->material != second->material) return THREE_WAY_COMPARE(first->material, second->material);
    if (first->has_colors != second->has_colors) return THREE_WAY_COMPARE(first->has_colors, second->has_colors);
    return THREE_WAY_COMPARE(second->has_uvs, first->has_uvs);
}

static int compare_faces(const void *left, const void *right) {
    const obj_face *first = left, *second = right;
    const int order = compare_submeshes(first, second);
    return order ? order : THREE_WAY_COMPARE(first->first_reference, second->first_reference);
}

static void convert_document(obj_document *document, mesh_builder *builder) {
    const obj_face *faces = document->faces.items;
    bool is_sorted = true;
    for (int i = 1; i < document->faces.count && is_sorted; i++)
        is_sorted = compare_submeshes(&faces[i - 1], &faces[i]) <= 0;
    if (!is_sorted) VEC_SORT(document->faces, compare_faces);
    obj_converter converter = {.document = document,
                               .builder = builder,
                               .material = &document->library.materials.items[MTL_DEFAULT_MATERIAL],
                               .max_color = find_max_color(document),
                               .vertex_cache = MEM_NEW(cached_vertex, document->positions.count)};
    for (int i = 0; i < document->faces.count; i++) {
        const bool starts_submesh = i == 0 || compare_submeshes(&faces[i - 1], &faces[i]) != 0;
        if ((starts_submesh && !begin_submesh(&converter, &faces[i])) || !add_face(&converter, &faces[i])) break;
    }
    face_triangulator_free(&converter.triangulator);
    mem_free(converter.face_vertices.items);
    mem_free(converter.vertex_cache);
}

const scene_mesh *obj_read_model(mesh_builder *builder) {
    file_contents file;
    if (!asset_cache_read_file(builder->cache, builder->path, &file, builder->error)) return nullptr;
    obj_document document = {};
    const char *text = text_file_get_content(builder->path, file, builder->error);
    const bool is_parsed = text && obj_parse_document(text, builder, &document);
    mem_free(file.bytes);
    if (is_parsed) convert_document(&document, builder);
    obj_document_free(&document);
    return mesh_builder_finish(builder);
}
