/* The bounding box and the edge functions of a triangle whose vertices are snapped to the rasterizer's subpixels. */
#pragma once

#include "render/geometry/view_frustum.h"
#include "render/gl/rasterizer.h"

typedef struct {
    int32_t x, y; /* Subpixels from the center of pixel 0. */
    float z;      /* In normalized device coordinates. */
} snapped_vertex;

/* Twice the area that an edge spans with a pixel center: at one pixel, and its change per pixel. */
typedef struct {
    int64_t value, dx, dy;
} edge_function;

/* With y downward, a triangle that is counterclockwise for the viewer has a negative area. */
static inline int64_t snapped_triangle_compute_doubled_area(const snapped_vertex *a, const snapped_vertex *b,
                                                            const snapped_vertex *c) {
    return (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(b->y - a->y) * (c->x - a->x);
}

/* Returns the pixel centers in the bounding box. */
static inline pixel_rect snapped_triangle_compute_box(const snapped_vertex *a, const snapped_vertex *b,
                                                      const snapped_vertex *c) {
    const int left = (MIN(a->x, MIN(b->x, c->x)) + RASTER_SUBPIXELS - 1) >> RASTER_SUBPIXEL_BITS;
    const int top = (MIN(a->y, MIN(b->y, c->y)) + RASTER_SUBPIXELS - 1) >> RASTER_SUBPIXEL_BITS;
    const int right = MAX(a->x, MAX(b->x, c->x)) >> RASTER_SUBPIXEL_BITS;
    const int bottom = MAX(a->y, MAX(b->y, c->y)) >> RASTER_SUBPIXEL_BITS;
    return (pixel_rect){left, top, right - left + 1, bottom - top + 1};
}

/* Returns the function of the edge that is opposite vertex `index`, with its value at pixel (`x`, `y`). */
static inline edge_function snapped_triangle_make_edge(const snapped_vertex vertices[3], int index, int x, int y) {
    const snapped_vertex *from = &vertices[(index + 1) % 3], *to = &vertices[(index + 2) % 3];
    const int64_t run = to->x - from->x, rise = to->y - from->y;
    return (edge_function){run * (y * RASTER_SUBPIXELS - from->y) - rise * (x * RASTER_SUBPIXELS - from->x),
                           -rise * RASTER_SUBPIXELS, run * RASTER_SUBPIXELS};
}
