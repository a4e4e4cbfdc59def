/* The interface of libfogsim_codecs, the module that wraps the C++ libraries Draco and meshoptimizer. It is compiled as
 * C and as C++. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum { MESHOPT_ATTRIBUTES, MESHOPT_TRIANGLES, MESHOPT_INDICES } meshopt_mode;
typedef enum {
    MESHOPT_FILTER_NONE,
    MESHOPT_FILTER_OCTAHEDRAL,
    MESHOPT_FILTER_QUATERNION,
    MESHOPT_FILTER_EXPONENTIAL
} meshopt_filter;

/* A buffer view of EXT_meshopt_compression. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
    int count, stride;
    meshopt_mode mode;
    meshopt_filter filter;
} meshopt_stream;

typedef struct draco_mesh draco_mesh;

typedef struct {
    /* Writes `count` * `stride` bytes. Returns false if the stream is corrupt. */
    bool (*decode_meshopt)(const meshopt_stream *stream, void *output);

    /* Returns nullptr if the data is corrupt. Release the result with `free_draco`. */
    draco_mesh *(*decode_draco)(const uint8_t *bytes, size_t size, uint32_t *vertex_count, uint32_t *triangle_count);
    void (*free_draco)(draco_mesh *mesh);
    void (*read_draco_indices)(const draco_mesh *mesh, uint32_t *output);
    /* Writes `component_count` floats for each vertex, without normalization, and sets `is_integer` by the stored type.
     * Returns false if there is no attribute `id` with that many components. */
    bool (*read_draco_attribute)(draco_mesh *mesh, int id, int component_count, float *output, bool *is_integer);
} mesh_codecs;

/* The module's only export, a mesh_codecs. */
#define MESH_CODECS_SYMBOL "fogsim_mesh_codecs"
