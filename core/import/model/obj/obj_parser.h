/* Parses the polygonal geometry of an OBJ file. Private to core/import/model/obj. */
#pragma once

#include "core/import/model/mesh_builder.h"
#include "core/import/model/obj/mtl_library.h"

constexpr int OBJ_NO_INDEX = -1;

typedef struct {
    vec3s position;
    vec3s color; /* As in the file; zero without `has_color`. */
    bool has_color;
} obj_position;

/* A vertex of a face. The indices are zero-based, and `uv` and `normal` may be OBJ_NO_INDEX. */
typedef struct {
    int position, uv, normal;
} obj_reference;

typedef struct {
    int first_reference, reference_count;
    int material, smoothing_group;
    int line;
    bool has_colors, has_uvs;
} obj_face;

typedef struct {
    VEC(obj_position) positions;
    VEC(vec2s) uvs;
    VEC(vec3s) normals;
    VEC(obj_reference) references;
    VEC(obj_face) faces;
    int triangle_count;
    mtl_library library;
} obj_document;

/* Parses `text` and its material libraries into `document`, whose indices are then valid. `builder` supplies the cache,
 * the path, the error and the triangle limit. Call obj_document_free even on failure. */
[[nodiscard]] bool obj_parse_document(const char *text, const mesh_builder *builder, obj_document *document);
void obj_document_free(obj_document *document);
