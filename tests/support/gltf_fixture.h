/* Writes small glTF files and textures, for tests of materials. */
#pragma once

#include "tests/support/sandbox.h"

/* The square from (-0.5, 0) to (0.5, 1) in a plane of constant z. Its front is +z. */
typedef struct {
    float z;
    float left, top, right, bottom; /* TEXCOORD_0 at its edges, with v pointing down. TEXCOORD_1 is twice that. */
} gltf_quad;

constexpr gltf_quad GLTF_UNIT_QUAD = {.right = 1, .bottom = 1};

/* Writes `path` and `path`.bin, in the working directory. Quad i has material i. `members` is JSON with single quotes
 * that defines `materials`, and whatever they refer to. */
void write_quads_gltf(const char *path, const gltf_quad *quads, int quad_count, const char *members);
/* Writes a PNG file. `texels` are 0xRRGGBBAA, in rows from the top. */
void write_rgba_png(const char *path, int width, int height, const uint32_t *texels);

/* The data of one accessor. One of size 0 has no buffer view. */
typedef struct {
    const char *layout; /* Its JSON members, other than `bufferView`. */
    const void *bytes;
    size_t size;
} gltf_array;

#define GLTF_ARRAY(element_type, layout, ...) \
    ((gltf_array){layout, (const element_type[]){__VA_ARGS__}, sizeof((const element_type[]){__VA_ARGS__})})
#define GLTF_FLOATS(type, count, ...) \
    GLTF_ARRAY(float, "'componentType': 5126, 'type': '" type "', 'count': " #count, __VA_ARGS__)
#define GLTF_BYTES(type, count, ...) \
    GLTF_ARRAY(uint8_t, "'componentType': 5121, 'type': '" type "', 'count': " #count, __VA_ARGS__)

/* Writes `path` and `path`.bin. Accessor i and buffer view i have array i. `members` is the rest of the JSON, with
 * single quotes. */
void write_arrays_gltf(const char *path, const gltf_array *arrays, int array_count, const char *members);
