#include "render/quality/surface_links.h"

#include "render/image/simd.h"

static constexpr float MIN_NORMAL_COSINE = 0.85F;
/* Pixel widths by which one of two linked points may be off the plane of the other. */
static constexpr float MAX_PLANE_DISTANCE = 0.6F;

typedef struct {
    surface_links *links;
    const traced_frame *frame;
} link_job;

/* Tests each pixel of row `y` against the one `dx` to the right and `dy` below. */
static inline void link_row(const traced_frame *frame, int y, int dx, int dy, link_direction direction,
                            uint8_t *restrict links) {
    const view_frustum view = frame->view;
    const geometry_buffer *geometry = &frame->geometry;
    const int width = geometry->width, step = dy * width + dx;
    const float *depths = &geometry->depths[y * width];
    const uint32_t *normals = &geometry->normals[y * width], *face_normals = &geometry->face_normals[y * width];
    for (int x = 0; x < width - dx; x++) {
        const vec3s offset = glms_vec3_sub(traced_frame_unproject(&view, x + dx, y + dy, depths[x + step]),
                                           traced_frame_unproject(&view, x, y, depths[x]));
        const float distance = MIN(fabsf(glms_vec3_dot(offset, geometry_buffer_unpack_normal(face_normals[x]))),
                                   fabsf(glms_vec3_dot(offset, geometry_buffer_unpack_normal(face_normals[x + step]))));
        const float cosine =
            glms_vec3_dot(geometry_buffer_unpack_normal(normals[x]), geometry_buffer_unpack_normal(normals[x + step]));
        const bool is_linked = (depths[x] > 0) & (depths[x + step] > 0) & (cosine > MIN_NORMAL_COSINE) &
                               (distance < MAX_PLANE_DISTANCE * traced_frame_get_pixel_size(&view, depths[x]));
        links[x] |= is_linked ? direction : 0;
    }
}

/* Returns bounds that contain the part of the view's frustum between the depths of the block at (`left`, `top`). */
static aabb compute_block_bounds(const traced_frame *frame, int left, int top) {
    float min_depth = INFINITY, max_depth = 0;
    for (int y = top; y < top + TRACE_BLOCK_SIZE; y++) {
        for (int x = left; x < left + TRACE_BLOCK_SIZE; x++) {
            const float depth = frame->geometry.depths[y * frame->geometry.width + x];
            min_depth = MIN(min_depth, depth > 0 ? depth : INFINITY);
            max_depth = MAX(max_depth, depth);
        }
    }
    aabb bounds = AABB_EMPTY;
    for (int i = 0; i < 8 && max_depth > 0; i++)
        aabb_include_point(&bounds, frustum_unproject(&frame->view, (float)(left + (i & 1 ? TRACE_BLOCK_SIZE : 0)),
                                                      (float)(top + (i & 2 ? TRACE_BLOCK_SIZE : 0)),
                                                      i & 4 ? max_depth : min_depth));
    return bounds;
}

SIMD_TARGET_CLONES static void link_block_row(void *context, int block_y, int) {
    const link_job *job = context;
    const int width = job->frame->geometry.width, top = block_y * TRACE_BLOCK_SIZE;
    for (int y = top; y < top + TRACE_BLOCK_SIZE; y++) {
        uint8_t *links = &job->links->links.items[y * width];
        memset(links, 0, (size_t)width);
        link_row(job->frame, y, 1, 0, LINK_RIGHT, links);
        if (y + 1 < job->frame->geometry.height) link_row(job->frame, y, 0, 1, LINK_DOWN, links);
    }
    const int column_count = width / TRACE_BLOCK_SIZE;
    for (int column = 0; column < column_count; column++)
        job->links->block_bounds.items[block_y * column_count + column] =
            compute_block_bounds(job->frame, column * TRACE_BLOCK_SIZE, top);
}

/* Adds to `extents` at bit `shift` the length of the chain of links that starts at each of `first`, whose next link is
 * `step` elements further. Only the first `link_count` of its links are in the image. */
static inline void add_extents(const uint8_t *first, int step, int link_count, link_direction direction, int shift,
                               int count, uint8_t *restrict extents) {
    static_assert(MAX_EXTENT == 3);
    if (link_count <= 0) return;
    const uint8_t *second = link_count > 1 ? first + step : first, *third = link_count > 2 ? second + step : first;
    const int second_mask = link_count > 1 ? direction : 0, third_mask = link_count > 2 ? direction : 0;
    for (int i = 0; i < count; i++) {
        const int one = first[i] & direction, two = one & second[i] & second_mask, three = two & third[i] & third_mask;
        extents[i] |= (uint8_t)((one + two + three) / direction << shift);
    }
}

SIMD_TARGET_CLONES static void measure_block_row(void *context, int block_y, int) {
    const link_job *job = context;
    const int width = job->frame->geometry.width, height = job->frame->geometry.height;
    for (int y = block_y * TRACE_BLOCK_SIZE; y < (block_y + 1) * TRACE_BLOCK_SIZE; y++) {
        const uint8_t *links = &job->links->links.items[y * width];
        uint8_t *extents = &job->links->extents.items[y * width];
        memset(extents, 0, (size_t)width);
        add_extents(links, width, height - y, LINK_DOWN, EXTENT_DOWN, width, extents);
        if (y > 0) add_extents(links - width, -width, y, LINK_DOWN, EXTENT_UP, width, extents);
        add_extents(links, 1, MAX_EXTENT, LINK_RIGHT, EXTENT_RIGHT, width - MAX_EXTENT, extents);
        add_extents(&links[MAX_EXTENT - 1], -1, MAX_EXTENT, LINK_RIGHT, EXTENT_LEFT, width - MAX_EXTENT,
                    &extents[MAX_EXTENT]);
        for (int count = 1; count < MAX_EXTENT; count++) {
            add_extents(&links[width - 1 - count], 1, count, LINK_RIGHT, EXTENT_RIGHT, 1, &extents[width - 1 - count]);
            add_extents(&links[count - 1], -1, count, LINK_RIGHT, EXTENT_LEFT, 1, &extents[count]);
        }
    }
}

void surface_links_compute(surface_links *links, const traced_frame *frame, thread_pool *threads) {
    const int pixel_count = frame->geometry.width * frame->geometry.height;
    const int row_count = frame->geometry.height / TRACE_BLOCK_SIZE;
    VEC_RESERVE(links->links, pixel_count);
    VEC_RESERVE(links->extents, pixel_count);
    VEC_RESERVE(links->block_bounds, pixel_count / (TRACE_BLOCK_SIZE * TRACE_BLOCK_SIZE));
    link_job job = {links, frame};
    thread_pool_run_jobs(threads, row_count, link_block_row, &job);
    thread_pool_run_jobs(threads, row_count, measure_block_row, &job);
}

void surface_links_free(surface_links *links) {
    mem_free(links->links.items);
    mem_free(links->extents.items);
    mem_free(links->block_bounds.items);
}
