/* Projects, culls and clips triangles, and batches those that remain for the rasterizer. A triangle costs llvmpipe
 * about forty times what it costs to test here, so small ones go to the micro rasterizer instead. */
#pragma once

#include "render/geometry/a_buffer.h"
#include "render/geometry/raster_bands.h"

constexpr int CULLER_BATCH_VERTICES = 3 * 1024;

typedef enum { CULL_BACK, CULL_FRONT, CULL_NONE } cull_mode;

typedef struct {
    snapped_vertex position;
    int32_t needs_clipping; /* 0 or 1. As wide as the others, so that projection vectorizes. */
} projected_vertex;

/* A strided array of vertices, each of which starts with its position. */
typedef struct {
    const void *positions;
    const void *uvs; /* Null unless a mask is in use. Has the same stride. */
    size_t stride;
    int count;
} vertex_stream;

/* Zero-initialize it, and set `rasterizer`. */
typedef struct {
    gl_rasterizer *rasterizer;
    const view_frustum *view;
    raster_discard discard;
    bool is_translucent; /* Triangles go to `translucent_triangles`, until the next triangle_culler_set_discard. */

    vertex_stream stream;        /* Of the current mesh. */
    const vertex_extras *extras; /* For the alpha of a mask. triangle_culler_set_mesh resets it to null. */
    affine_transform to_screen;
    VEC(projected_vertex) vertices;

    raster_vertex batch[CULLER_BATCH_VERTICES];
    raster_attributes batch_attributes[CULLER_BATCH_VERTICES];
    int batch_count;

    raster_bands bands;
    translucent_triangle_list translucent_triangles; /* They outlast a pass. The caller empties the list. */
} triangle_culler;

void triangle_culler_free(triangle_culler *culler);

/* Starts a pass into the rasterizer's current target, which triangle_culler_end must finish. `view` must stay valid
 * until then. */
void triangle_culler_begin(triangle_culler *culler, const view_frustum *view);
void triangle_culler_flush(triangle_culler *culler);
/* Finishes the pass, and copies the rasterizer's target to `target`, which has the same size. If `target` has ids, its
 * depths are only scratch space. */
void triangle_culler_end(triangle_culler *culler, const micro_target *target);
void triangle_culler_set_discard(triangle_culler *culler, raster_discard discard);
/* Projects the vertices that the following triangles index. `transform` maps them to the world. */
void triangle_culler_set_mesh(triangle_culler *culler, vertex_stream stream, const affine_transform *transform);

/* Returns false if the triangle faces the way that `mode` culls, or cannot cover a pixel center. */
bool triangle_culler_test(const triangle_culler *culler, const int indices[3], cull_mode mode);
/* Writes the indices of those of `triangle_count` triangles that pass that test to `survivors`, and returns their
 * count. */
int triangle_culler_select(const triangle_culler *culler, const int *indices, int triangle_count, cull_mode mode,
                           int *survivors);
void triangle_culler_draw(triangle_culler *culler, const int indices[3], uint32_t id);
