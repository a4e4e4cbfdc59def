/* A half-space rasterizer for small triangles. llvmpipe spends as long on setting up one triangle as this
 * spends on a few hundred pixels, so each pass queues its small triangles, and rasterizes them here against
 * the ids and depths that OpenGL wrote for the large ones. */
#pragma once

#include "core/base/memory.h"
#include "render/geometry/snapped_triangle.h"

/* Each row of a triangle is rasterized in spans of this many pixels. */
constexpr int MICRO_SPAN_WIDTH = 8;

typedef struct {
    snapped_vertex vertices[3]; /* In the order that gives a positive area. */
    uint32_t id;
    uint16_t left, top; /* The pixel centers to test, within its bounding box and the target. */
    uint16_t width, height;
} micro_triangle;

typedef VEC(micro_triangle) micro_triangle_list;

/* Both arrays have MICRO_SPAN_WIDTH elements of padding after their last row. */
typedef struct {
    uint32_t *ids; /* Null for a shadow map. */
    float *depths; /* Window depths, from 0 to 1. */
    int stride;
} micro_target;

/* Returns true if a triangle with the bounding `box`, of which `pixels` is in the target, is to be rasterized here. */
static inline bool micro_rasterizer_accepts(pixel_rect box, pixel_rect pixels) {
    constexpr int MAX_PIXEL_COUNT = 32768;
    /* An edge function is at most the area of the box times RASTER_SUBPIXELS, which must fit in 32 bits. The margins
     * cover the vertices beyond the outermost pixel centers, and the step past the last row. */
    constexpr int MAX_BOX_AREA = INT32_MAX / RASTER_SUBPIXELS;
    return (pixel_rect_get_area(pixels) <= MAX_PIXEL_COUNT) & ((box.width + 1) * (box.height + 2) <= MAX_BOX_AREA);
}

/* A pixel center on an edge is covered, so that no fill rule of OpenGL leaves a crack beside these triangles. */
void micro_rasterizer_draw(const micro_triangle_list *triangles, const micro_target *target);
