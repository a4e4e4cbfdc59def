#include "tests/support/gltf_fixture.h"

#include <stdio.h>

static constexpr int QUAD_VERTEX_COUNT = 6;

typedef struct {
    float position[3], uv_sets[2][2];
} quad_vertex;

static void write_vertex_buffer(const char *path, const gltf_quad *quads, int quad_count) {
    static const bool is_right[] = {false, true, true, false, true, false};
    static const bool is_top[] = {false, false, true, false, true, true};
    quad_vertex *vertices = MEM_NEW(quad_vertex, quad_count * QUAD_VERTEX_COUNT);
    for (int i = 0; i < quad_count * QUAD_VERTEX_COUNT; i++) {
        const gltf_quad *quad = &quads[i / QUAD_VERTEX_COUNT];
        const int index = i % QUAD_VERTEX_COUNT;
        const float u = is_right[index] ? quad->right : quad->left, v = is_top[index] ? quad->top : quad->bottom;
        vertices[i] =
            (quad_vertex){{is_right[index] ? 0.5F : -0.5F, is_top[index] ? 1 : 0, quad->z}, {{u, v}, {2 * u, 2 * v}}};
    }
    write_file(path, vertices, (size_t)(quad_count * QUAD_VERTEX_COUNT) * sizeof *vertices);
    mem_free(vertices);
}

void write_quads_gltf(const char *path, const gltf_quad *quads, int quad_count, const char *members) {
    constexpr int ATTRIBUTE_COUNT = 3;
    constexpr size_t QUAD_SIZE = QUAD_VERTEX_COUNT * sizeof(quad_vertex);
    const size_t offsets[] = {0, offsetof(quad_vertex, uv_sets[0]), offsetof(quad_vertex, uv_sets[1])};
    const size_t buffer_size = (size_t)quad_count * QUAD_SIZE;
    write_vertex_buffer(path_format("%s.bin", path).text, quads, quad_count);
    char *json;
    size_t json_size;
    FILE *stream = open_memstream(&json, &json_size);
    assert_non_null(stream);
    fprintf(stream,
            "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}], %s, "
            "'buffers': [{'uri': '%s.bin', 'byteLength': %zu}], 'bufferViews': [{'buffer': 0, 'byteLength': %zu, "
            "'byteStride': %zu}], 'accessors': [",
            members, path, buffer_size, buffer_size, sizeof(quad_vertex));
    for (int i = 0; i < ATTRIBUTE_COUNT * quad_count; i++)
        fprintf(stream, "%s{'bufferView': 0, 'byteOffset': %zu, 'componentType': 5126, 'count': %d, 'type': '%s'}",
                i ? ", " : "", (size_t)(i / ATTRIBUTE_COUNT) * QUAD_SIZE + offsets[i % ATTRIBUTE_COUNT],
                QUAD_VERTEX_COUNT, i % ATTRIBUTE_COUNT ? "VEC2" : "VEC3");
    fputs("], 'meshes': [{'primitives': [", stream);
    for (int i = 0; i < quad_count; i++)
        fprintf(stream, "%s{'material': %d, 'attributes': {'POSITION': %d, 'TEXCOORD_0': %d, 'TEXCOORD_1': %d}}",
                i ? ", " : "", i, ATTRIBUTE_COUNT * i, ATTRIBUTE_COUNT * i + 1, ATTRIBUTE_COUNT * i + 2);
    fputs("]}]}", stream);
    fclose(stream);
    write_json(path, json);
    free(json);
}

void write_rgba_png(const char *path, int width, int height, const uint32_t *texels) {
    image_buffer image = image_create(width, height, 4);
    for (int i = 0; i < 4 * width * height; i++) image.pixels[i] = (uint8_t)(texels[i / 4] >> (24 - 8 * (i % 4)));
    write_png(path, &image);
    image_free(&image);
}

void write_arrays_gltf(const char *path, const gltf_array *arrays, int array_count, const char *members) {
    char *json, *binary;
    size_t json_size, binary_size;
    FILE *stream = open_memstream(&json, &json_size), *binary_stream = open_memstream(&binary, &binary_size);
    assert_true(stream && binary_stream);
    fprintf(stream, "{'asset': {'version': '2.0'}, %s, 'bufferViews': [", members);
    for (int i = 0; i < array_count; i++) {
        fprintf(stream, "%s{'buffer': 0, 'byteOffset': %ld, 'byteLength': %zu}", i ? ", " : "", ftell(binary_stream),
                arrays[i].size);
        fwrite(arrays[i].bytes, 1, arrays[i].size, binary_stream);
    }
    fclose(binary_stream);
    fprintf(stream, "], 'buffers': [{'uri': '%s.bin', 'byteLength': %zu}], 'accessors': [", path, binary_size);
    for (int i = 0; i < array_count; i++) {
        fprintf(stream, "%s{%s", i ? ", " : "", arrays[i].layout);
        fprintf(stream, arrays[i].size > 0 ? ", 'bufferView': %d}" : "}", i);
    }
    fputs("]}", stream);
    fclose(stream);
    write_file(path_format("%s.bin", path).text, binary, binary_size);
    write_json(path, json);
    free(binary);
    free(json);
}
