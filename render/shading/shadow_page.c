#include "render/shading/shadow_page.h"

#include "render/image/simd.h"

static constexpr int BLOCK_SIZE = SHADOW_FILTER_TAPS;

void shadow_page_free(shadow_page *page) {
    mem_free(page->depths);
    mem_free(page->bounds);
}

void shadow_page_begin(shadow_page *page, triangle_culler *culler, raster_target target) {
    const int size = page->view.width;
    if (size != page->size) {
        shadow_page_free(page);
        page->size = size;
        page->depths = MEM_NEW(float, size *size + MICRO_SPAN_WIDTH);
        page->bounds = MEM_NEW(depth_bounds, size / BLOCK_SIZE * (size / BLOCK_SIZE));
    }
    rasterizer_begin(culler->rasterizer, target, size, size);
    triangle_culler_begin(culler, &page->view);
}

/* The window depth of the ground, which is linear in a texel's position under both kinds of projection. */
typedef struct {
    float center_depth;
    vec2s slope;
} ground_plane;

/* Unless `view` sees the ground from above, the result is behind every texel. */
static ground_plane compute_ground_plane(const view_frustum *view) {
    const bool is_lit_from_above = view->is_orthographic ? view->forward.y < 0 : view->position.y > 0;
    if (!is_lit_from_above) return (ground_plane){INFINITY, {}};
    const float depth_span = view->far - view->near;
    const float depth_per_height =
        view->is_orthographic ? -1 / (view->forward.y * depth_span) : view->near / view->position.y;
    const float center_depth = view->is_orthographic ? view->position.y * depth_per_height - view->near / depth_span
                                                     : 1 + view->forward.y * depth_per_height;
    return (ground_plane){
        center_depth,
        {{depth_per_height * view->right.y / view->focal_length, -depth_per_height * view->up.y / view->focal_length}}};
}

/* The ground reads the page at a depth slightly below itself, where a buried caster would shadow it. */
static void erase_buried_casters(const shadow_page *page, ground_plane ground, int y) {
    const int size = page->size;
    float *depths = &page->depths[y * size];
    const float first_depth = ground.center_depth + ground.slope.y * ((float)y + 0.5F - page->view.center.y) +
                              ground.slope.x * (0.5F - page->view.center.x);
    for (int x = 0; x < size; x++) depths[x] = depths[x] > first_depth + ground.slope.x * (float)x ? 1 : depths[x];
}

/* Sets `bounds` to those of the blocks in SHADOW_PAGE_SIZE_MULTIPLE columns from texel (`left`, `top`). */
static inline void compute_block_bounds(const shadow_page *page, int left, int top, depth_bounds *restrict bounds) {
    const float *restrict texels = &page->depths[top * page->size + left];
    const ptrdiff_t stride = page->size;
    const vec2s slope = page->ground_slope;
    depth_bounds columns[SHADOW_PAGE_SIZE_MULTIPLE];
    float (*values)[4] = (float (*)[4])columns;
    for (int x = 0; x < SHADOW_PAGE_SIZE_MULTIPLE; x++) {
        float min = INFINITY, max = -INFINITY, relative_min = INFINITY, relative_max = -INFINITY;
#pragma GCC unroll 4
        for (int y = 0; y < BLOCK_SIZE; y++) {
            const float texel = texels[y * stride + x], depth = texel < 1 ? texel : INFINITY;
            const float relative = depth - slope.y * (float)(top + y);
            min = MIN(min, depth);
            max = MAX(max, depth);
            relative_min = MIN(relative_min, relative);
            relative_max = MAX(relative_max, relative);
        }
        const float offset = slope.x * (float)(left + x);
        values[x][BOUND_DEPTH] = min;
        values[x][BOUND_NEGATED_DEPTH] = -max;
        values[x][BOUND_RELATIVE_DEPTH] = relative_min - offset;
        values[x][BOUND_NEGATED_RELATIVE_DEPTH] = offset - relative_max;
    }
    for (int x = 0; x < SHADOW_PAGE_SIZE_MULTIPLE; x += BLOCK_SIZE)
        bounds[x / BLOCK_SIZE] = depth_bounds_merge(depth_bounds_merge(columns[x], columns[x + 1]),
                                                    depth_bounds_merge(columns[x + 2], columns[x + 3]));
}

SIMD_TARGET_CLONES void shadow_page_end(shadow_page *page, const geometry_pass *pass) {
    triangle_culler_end(pass->culler, &(micro_target){nullptr, page->depths, page->size});
    const ground_plane ground = compute_ground_plane(&page->view);
    const bool has_ground = pass->kind == PASS_SHADOW && pass->frame->terrain->ground != GROUND_NONE;
    page->is_empty = false;
    page->ground_slope = ground.slope;
    const int block_count = page->size / BLOCK_SIZE;
    for (int row = 0; row < block_count; row++) {
        for (int y = 0; has_ground && y < BLOCK_SIZE; y++) erase_buried_casters(page, ground, row * BLOCK_SIZE + y);
        depth_bounds *bounds = &page->bounds[row * block_count];
        for (int x = 0; x < page->size; x += SHADOW_PAGE_SIZE_MULTIPLE)
            compute_block_bounds(page, x, row * BLOCK_SIZE, &bounds[x / BLOCK_SIZE]);
        for (int i = 0; i + 1 < block_count; i++) bounds[i] = depth_bounds_merge(bounds[i], bounds[i + 1]);
        for (int i = 0; row > 0 && i < block_count; i++)
            bounds[i - block_count] = depth_bounds_merge(bounds[i - block_count], bounds[i]);
    }
}
