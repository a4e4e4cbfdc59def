/* A square depth map, with the range of depths under each position of the filter. */
#pragma once

#include "render/geometry/geometry_pass.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <arm_neon.h>
#endif

/* The percentage-closer filter is a box 3 texels wide, which touches 4 x 4 texels. */
constexpr int SHADOW_FILTER_WIDTH = 3;
constexpr int SHADOW_FILTER_TAPS = 4;
/* Texels at each edge of a page that only the filter reads. */
constexpr int SHADOW_PAGE_BORDER = 2;
constexpr int SHADOW_PAGE_SIZE_MULTIPLE = 32;

/* Lower bounds on four values of the texels in a region, so that one minimum merges two regions. A texel's relative
 * depth is its depth minus the dot product of the page's `ground_slope` and its position. That is constant over a
 * horizontal surface. A texel without a caster counts as infinitely deep. */
typedef float depth_bounds [[gnu::vector_size(16)]];
enum { BOUND_DEPTH, BOUND_NEGATED_DEPTH, BOUND_RELATIVE_DEPTH, BOUND_NEGATED_RELATIVE_DEPTH };

static inline depth_bounds depth_bounds_merge(depth_bounds a, depth_bounds b) {
#ifdef __x86_64__
    return _mm_min_ps(a, b);
#else
    return vminq_f32(a, b);
#endif
}

/* Zero-initialize it. */
typedef struct {
    view_frustum view;
    bool is_empty;      /* It has no casters, and its arrays are not valid. */
    int size;           /* A multiple of SHADOW_PAGE_SIZE_MULTIPLE. */
    float *depths;      /* GL's window depths: 1 where there is no caster. */
    vec2s ground_slope; /* The change in the window depth of the ground plane per texel. */
    /* For each block of 4 x 4 texels, the bounds over every filter footprint that starts in it. */
    depth_bounds *bounds;
} shadow_page;

/* Clears `target`, and points `culler` at `page->view`. */
void shadow_page_begin(shadow_page *page, triangle_culler *culler, raster_target target);
/* Reads back what has been submitted since shadow_page_begin. */
void shadow_page_end(shadow_page *page, const geometry_pass *pass);
void shadow_page_free(shadow_page *page);
