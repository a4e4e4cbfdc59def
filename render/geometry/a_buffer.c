/* Binning by bounding box, and half-space rasterization with a fill rule, so that no pixel of a shared edge is blended
 * twice. */
#include "render/geometry/a_buffer.h"

#include <string.h>

static constexpr int PIXEL_COUNT = A_BUFFER_SIZE * A_BUFFER_SIZE;

/* Layer 0 is the nearest. Between bins, `ids` and `counts` are zero. */
typedef struct {
    uint32_t ids[A_BUFFER_MAX_LAYERS][PIXEL_COUNT];
    float depths[A_BUFFER_MAX_LAYERS][PIXEL_COUNT];
    uint8_t counts[PIXEL_COUNT];
    int layer_count;
} bin_buffer;

typedef VEC(int) triangle_index_list;

/* Returns the pixel centers in the bounding box of `triangle` that are also in `bounds`. */
static pixel_rect find_pixels(const translucent_triangle *triangle, pixel_rect bounds) {
    const snapped_vertex *vertices = triangle->vertices;
    return pixel_rect_intersect(snapped_triangle_compute_box(&vertices[0], &vertices[1], &vertices[2]), bounds);
}

static void insert_surface(bin_buffer *buffer, int pixel, float depth, uint32_t id) {
    int layer = buffer->counts[pixel];
    if (layer < A_BUFFER_MAX_LAYERS) {
        buffer->counts[pixel]++;
        buffer->layer_count = MAX(buffer->layer_count, layer + 1);
    } else if (depth > buffer->depths[--layer][pixel]) {
        return;
    }
    for (; layer > 0 && depth <= buffer->depths[layer - 1][pixel]; layer--) {
        buffer->depths[layer][pixel] = buffer->depths[layer - 1][pixel];
        buffer->ids[layer][pixel] = buffer->ids[layer - 1][pixel];
    }
    buffer->depths[layer][pixel] = depth;
    buffer->ids[layer][pixel] = id;
}

static void rasterize_triangle(bin_buffer *buffer, pixel_rect bin, const translucent_triangle *triangle) {
    const pixel_rect box = find_pixels(triangle, bin);
    const snapped_vertex *vertices = triangle->vertices;
    edge_function edges[3];
    for (int i = 0; i < 3; i++) edges[i] = snapped_triangle_make_edge(vertices, i, box.x, box.y);
    const int64_t area = edges[0].value + edges[1].value + edges[2].value;
    if (area == 0) return;
    int64_t minimums[3]; /* Of two triangles that share an edge, only one includes the pixel centers on it. */
    for (int i = 0; i < 3; i++) {
        if (area < 0) edges[i] = (edge_function){-edges[i].value, -edges[i].dx, -edges[i].dy};
        minimums[i] = edges[i].dx > 0 || (edges[i].dx == 0 && edges[i].dy > 0) ? 0 : 1;
    }
    const double scale = 1 / fabs((double)area), base_depth = vertices[0].z;
    const double second_slope = (vertices[1].z - base_depth) * scale,
                 third_slope = (vertices[2].z - base_depth) * scale;
    for (int y = 0; y < box.height; y++) {
        int64_t a = edges[0].value + y * edges[0].dy, b = edges[1].value + y * edges[1].dy,
                c = edges[2].value + y * edges[2].dy;
        const int row_start = (box.y - bin.y + y) * A_BUFFER_SIZE + box.x - bin.x;
        for (int x = 0; x < box.width; x++, a += edges[0].dx, b += edges[1].dx, c += edges[2].dx) {
            if (((a - minimums[0]) | (b - minimums[1]) | (c - minimums[2])) < 0) continue;
            const float depth = (float)(base_depth + (double)b * second_slope + (double)c * third_slope);
            insert_surface(buffer, row_start + x, depth, triangle->id);
        }
    }
}

static void assign_bins(const translucent_triangle_list *triangles, pixel_rect image, int column_count,
                        triangle_index_list *bins) {
    for (int i = 0; i < triangles->count; i++) {
        const pixel_rect box = find_pixels(&triangles->items[i], image);
        for (int row = box.y / A_BUFFER_SIZE; row * A_BUFFER_SIZE < box.y + box.height; row++)
            for (int column = box.x / A_BUFFER_SIZE; column * A_BUFFER_SIZE < box.x + box.width; column++)
                VEC_PUSH(bins[row * column_count + column], i);
    }
}

void a_buffer_resolve_layers(const translucent_triangle_list *triangles, int width, int height, layer_consumer *consume,
                             const void *context) {
    if (triangles->count == 0) return;
    const int column_count = (width + A_BUFFER_SIZE - 1) / A_BUFFER_SIZE;
    const int bin_count = column_count * ((height + A_BUFFER_SIZE - 1) / A_BUFFER_SIZE);
    triangle_index_list *bins = MEM_NEW(triangle_index_list, bin_count);
    assign_bins(triangles, (pixel_rect){0, 0, width, height}, column_count, bins);
    bin_buffer *buffer = MEM_NEW(bin_buffer, 1);
    for (int i = 0; i < bin_count; i++) {
        if (bins[i].count == 0) continue;
        const int x = i % column_count * A_BUFFER_SIZE, y = i / column_count * A_BUFFER_SIZE;
        const pixel_rect rect = {x, y, MIN(A_BUFFER_SIZE, width - x), MIN(A_BUFFER_SIZE, height - y)};
        for (int k = 0; k < bins[i].count; k++) rasterize_triangle(buffer, rect, &triangles->items[bins[i].items[k]]);
        while (buffer->layer_count > 0) {
            uint32_t *ids = buffer->ids[--buffer->layer_count];
            consume(rect, ids, context);
            memset(ids, 0, sizeof *buffer->ids);
        }
        memset(buffer->counts, 0, sizeof buffer->counts);
        mem_free(bins[i].items);
    }
    mem_free(buffer);
    mem_free(bins);
}
