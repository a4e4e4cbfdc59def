/* An A-buffer: for each pixel, the translucent triangles that cover it, sorted by depth. It orders translucent surfaces
 * exactly, however they intersect, and holds one square bin of the image at a time. */
#pragma once

#include "core/base/memory.h"
#include "render/geometry/snapped_triangle.h"

constexpr int A_BUFFER_SIZE = 64;
constexpr int A_BUFFER_MAX_LAYERS = 32; /* A pixel keeps the nearest. */

typedef struct {
    snapped_vertex vertices[3]; /* In either winding, and within the culler's guard band. */
    uint32_t id;
} translucent_triangle;

typedef VEC(translucent_triangle) translucent_triangle_list;

/* Receives one layer of the bin `rect`. `ids` has A_BUFFER_SIZE rows of A_BUFFER_SIZE, with 0 for no surface. */
typedef void layer_consumer(pixel_rect rect, const uint32_t *ids, const void *context);

/* Rasterizes `triangles` into an image of `width` x `height`, and passes on the layers of each bin from back to front.
 * Of two surfaces at the same depth, the later one is in front. */
void a_buffer_resolve_layers(const translucent_triangle_list *triangles, int width, int height, layer_consumer *consume,
                             const void *context);
