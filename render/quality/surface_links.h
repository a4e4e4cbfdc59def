/* Finds which neighboring pixels of a geometry buffer show the same smooth surface. Filters stay within those. */
#pragma once

#include "render/quality/thread_pool.h"
#include "render/trace/traced_frame.h"

typedef enum : uint8_t { LINK_RIGHT = 1, LINK_DOWN = 2 } link_direction;

/* The first bit of each two in a byte of `surface_links.extents`. */
enum { EXTENT_LEFT = 0, EXTENT_RIGHT = 2, EXTENT_UP = 4, EXTENT_DOWN = 6 };
constexpr int MAX_EXTENT = INTERLEAVE_SIZE - 1;

/* Zero-initialize it. */
typedef struct {
    VEC(uint8_t) links;     /* For each pixel: the directions in which it is linked. */
    VEC(uint8_t) extents;   /* For each pixel: how many links follow each other in each direction, up to MAX_EXTENT. */
    VEC(aabb) block_bounds; /* Of the surfaces in each block of TRACE_BLOCK_SIZE; empty if it has none. */
} surface_links;

void surface_links_compute(surface_links *links, const traced_frame *frame, thread_pool *threads);
void surface_links_free(surface_links *links);

/* Returns true if the surface of a pixel is too narrow to contain a row and a column of an interleaved pattern. */
static inline bool surface_links_is_narrow(uint8_t extents) {
    return (extents >> EXTENT_LEFT & MAX_EXTENT) + (extents >> EXTENT_RIGHT & MAX_EXTENT) < MAX_EXTENT ||
           (extents >> EXTENT_UP & MAX_EXTENT) + (extents >> EXTENT_DOWN & MAX_EXTENT) < MAX_EXTENT;
}
