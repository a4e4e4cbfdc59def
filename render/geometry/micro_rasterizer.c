#include "render/geometry/micro_rasterizer.h"

#include "render/image/simd.h"

#include <string.h>

typedef int32_t int_span [[gnu::vector_size(4 * MICRO_SPAN_WIDTH)]];
typedef uint32_t unsigned_span [[gnu::vector_size(4 * MICRO_SPAN_WIDTH)]];
typedef float float_span [[gnu::vector_size(4 * MICRO_SPAN_WIDTH)]];

/* Finding the rows of a lower triangle costs more than it saves. */
static constexpr int MIN_CLIPPED_HEIGHT = 12;

/* An edge_function over RASTER_SUBPIXELS. That divides its steps exactly, so its sign is the same at every pixel. */
typedef struct {
    int32_t value, dx, dy;
    int32_t remainder; /* Of `value`. */
} narrow_edge;

static inline narrow_edge make_narrow_edge(const micro_triangle *triangle, int index) {
    const edge_function edge = snapped_triangle_make_edge(triangle->vertices, index, triangle->left, triangle->top);
    return (narrow_edge){(int32_t)(edge.value >> RASTER_SUBPIXEL_BITS), (int32_t)(edge.dx >> RASTER_SUBPIXEL_BITS),
                         (int32_t)(edge.dy >> RASTER_SUBPIXEL_BITS), (int32_t)(edge.value & (RASTER_SUBPIXELS - 1))};
}

/* Narrows `rows` to those in which any of the columns from `left` to `right` may be inside `edge`. */
static inline pixel_range clip_rows(pixel_range rows, narrow_edge edge, int left, int right) {
    const int32_t value = edge.value + (edge.dx > 0 ? right : left) * edge.dx;
    if (edge.dy > 0) rows.first = MAX(rows.first, -value / edge.dy);
    if (edge.dy < 0) rows.end = MIN(rows.end, value / -edge.dy + 1);
    return rows;
}

/* Masks are made from sign bits, because GCC scalarizes a comparison of vectors that are wider than the CPU's. */
static inline void draw_triangle(const micro_triangle *triangle, micro_target target) {
    const narrow_edge a = make_narrow_edge(triangle, 0), b = make_narrow_edge(triangle, 1),
                      c = make_narrow_edge(triangle, 2);
    const snapped_vertex *vertices = triangle->vertices;
    const float scale = (0.5F * RASTER_SUBPIXELS) /
                        (float)snapped_triangle_compute_doubled_area(&vertices[0], &vertices[1], &vertices[2]);
    const float b_slope = (vertices[1].z - vertices[0].z) * scale, c_slope = (vertices[2].z - vertices[0].z) * scale;
    /* `base_depth` is added last, because a depth near 1 has little precision to spare. */
    const float base_depth = 0.5F * vertices[0].z + 0.5F;
    const float offset_depth =
        ((float)b.remainder * b_slope + (float)c.remainder * c_slope) * (1.0F / RASTER_SUBPIXELS);
    const int width = triangle->width, height = triangle->height, stride = target.stride;
    const int32_t id = (int32_t)triangle->id;
    const bool is_large = width > MICRO_SPAN_WIDTH && height >= MIN_CLIPPED_HEIGHT;
    for (int x = 0; x < width; x += MICRO_SPAN_WIDTH) {
        pixel_range rows = {0, height};
        if (is_large) {
            const int right = MIN(x + MICRO_SPAN_WIDTH, width) - 1;
            rows = clip_rows(clip_rows(clip_rows(rows, a, x, right), b, x, right), c, x, right);
            if (rows.first >= rows.end) continue;
        }
        /* Columns past the box repeat its last, which keeps their edge functions in range. */
        const int_span lanes = (int_span){0, 1, 2, 3, 4, 5, 6, 7} + x, remaining = width - 1 - lanes;
        const int_span columns = lanes + (remaining & remaining >> 31);
        int_span a_values = a.value + rows.first * a.dy + columns * a.dx,
                 b_values = b.value + rows.first * b.dy + columns * b.dx,
                 c_values = c.value + rows.first * c.dy + columns * c.dx;
        ptrdiff_t offset = (ptrdiff_t)(triangle->top + rows.first) * stride + triangle->left + x;
        for (int y = rows.first; y < rows.end; y++, offset += stride) {
            /* The bits of floats that are not negative are in the same order as their values. */
            const int_span depths =
                (int_span)(base_depth + (__builtin_convertvector(b_values, float_span) * b_slope +
                                         __builtin_convertvector(c_values, float_span) * c_slope + offset_depth)) &
                INT32_MAX;
            int_span stored;
            memcpy(&stored, &target.depths[offset], sizeof stored);
            /* Past the box, `stored` may have any value, so the difference must be allowed to wrap. */
            const int_span clearances = (int_span)((unsigned_span)stored - (unsigned_span)depths);
            const int_span is_kept = (a_values | b_values | c_values | remaining | clearances) >> 31;
            stored = (stored & is_kept) | (depths & ~is_kept);
            memcpy(&target.depths[offset], &stored, sizeof stored);
            if (target.ids) {
                memcpy(&stored, &target.ids[offset], sizeof stored);
                stored = (stored & is_kept) | (id & ~is_kept);
                memcpy(&target.ids[offset], &stored, sizeof stored);
            }
            a_values += a.dy;
            b_values += b.dy;
            c_values += c.dy;
        }
    }
}

SIMD_TARGET_CLONES void micro_rasterizer_draw(const micro_triangle_list *triangles, const micro_target *target) {
    for (int i = 0; i < triangles->count; i++) draw_triangle(&triangles->items[i], *target);
}
