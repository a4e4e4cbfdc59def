/* Morphological antialiasing (MLAA; Reshetov, 2009). A rasterized edge is a sequence of axis-aligned segments. The
 * crossing edges at the two ends of a segment determine the original line, and thus each pixel's coverage. */
#include "render/image/antialias.h"

#include "core/base/memory.h"
#include "core/math/scalar.h"
#include "render/image/rgb_packing.h"
#include "render/image/simd.h"

#include <string.h>

/* Surface ids are copied to a plane with a border of NO_SURFACE, so that no read needs a bounds check. */
typedef uint8_t plane_id;
static constexpr plane_id NO_SURFACE = ANTIALIAS_RESERVED_ID;
static constexpr int BORDER = 3;

/* Offsets between neighboring pixels, along a segment and across it. */
typedef struct {
    ptrdiff_t along, across;
} pixel_steps;

/* The edge between a pixel and the next one across, and what follows it. Each pointer is at that pixel. */
typedef struct {
    const plane_id *ids;
    const uint8_t *rgba;
    uint8_t *rgb;
    pixel_steps id_steps, color_steps;
} edge_cursor;

/* A crossing edge longer than two pixels is a real corner, or a segment of the other orientation. */
static inline bool is_crossing_edge_short(const plane_id *id, ptrdiff_t step) {
    return (id[step] != *id) | (id[2 * step] != *id);
}

/* Returns the offset of the original edge at one end of a segment, in half pixels: -1 (into its line), 1 (into the next
 * line) or 0. `first` is the segment's first pixel, and `past` the first pixel past that end. */
static inline int get_endpoint_offset(const plane_id *first, const plane_id *past, ptrdiff_t across) {
    const bool turns_back = past[0] == first[across], turns_on = !turns_back & (past[across] == first[0]);
    return (turns_on & is_crossing_edge_short(past + across, across)) -
           (turns_back & is_crossing_edge_short(past, -across));
}

/* `weight` is that of `source`, in 256ths. The three channels are blended at once, in 16-bit fields of an integer. */
static inline void blend_pixel(uint8_t *destination, const uint8_t *source, int weight) {
    constexpr uint64_t FIELD_ONES = 0x000100010001;
    uint32_t pixel;
    memcpy(&pixel, source, sizeof pixel);
    const uint64_t from = destination[0] | (uint64_t)destination[2] << 16 | (uint64_t)destination[1] << 32;
    const uint64_t to = (pixel & 0xff00ff) | (uint64_t)(pixel & 0xff00) << 24;
    const uint64_t sum = (from << 8) + (to - from) * (uint64_t)weight + 128 * FIELD_ONES;
    destination[0] = (uint8_t)(sum >> 8);
    destination[2] = (uint8_t)(sum >> 24);
    destination[1] = (uint8_t)(sum >> 40);
}

/* Blends the two pixels that are `index` steps along from `edge` into each other. */
static inline void blend_pair(edge_cursor edge, int index, int back_weight, int on_weight) {
    const ptrdiff_t pixel = index * edge.color_steps.along, next = pixel + edge.color_steps.across;
    blend_pixel(edge.rgb + 3 * pixel, edge.rgba + 4 * next, back_weight);
    blend_pixel(edge.rgb + 3 * next, edge.rgba + 4 * pixel, on_weight);
}

static inline bool is_segment_continued(const plane_id *first, const plane_id *past, ptrdiff_t across) {
    return ((past[0] ^ first[0]) | (past[across] ^ first[across])) == 0;
}

/* Antialiases the maximal segment with one surface on each side that starts at `edge`. */
static inline void antialias_segment(edge_cursor edge) {
    constexpr int UNIT_WEIGHT = 32; /* Of one end of a segment of length 1, in 256ths. */
    const plane_id *ids = edge.ids, *past = ids + edge.id_steps.along;
    const ptrdiff_t across = edge.id_steps.across;
    const int start = get_endpoint_offset(ids, ids - edge.id_steps.along, across);
    if (!is_segment_continued(ids, past, across)) {
        /* Three quarters of the segments in a detailed image take this path, which has no further branch. */
        const int end = get_endpoint_offset(ids, past, across);
        blend_pair(edge, 0, UNIT_WEIGHT * ((start < 0) + (end < 0)), UNIT_WEIGHT * ((start > 0) + (end > 0)));
        return;
    }
    int length = 1;
    for (; is_segment_continued(ids, past, across); past += edge.id_steps.along) length++;
    const int end = get_endpoint_offset(ids, past, across);
    if ((start | end) == 0) return;
    /* The offset falls linearly from each end to 0 at the segment's center. It is sampled once per half pixel, at
     * distances from the center that are counted in quarter pixels. */
    constexpr int FRACTION_BITS = 16;
    const int weight_per_quarter = (UNIT_WEIGHT << FRACTION_BITS) / length, rounding = 1 << (FRACTION_BITS - 1);
    for (int i = 0; i < length; i++) {
        const int first = 2 * length - 4 * i - 1, second = first - 2;
        const int first_offset = MAX(first, 0) * start - MIN(first, 0) * end,
                  second_offset = MAX(second, 0) * start - MIN(second, 0) * end;
        const int back = MAX(-first_offset, 0) + MAX(-second_offset, 0), on = back + first_offset + second_offset;
        blend_pair(edge, i, (back * weight_per_quarter + rounding) >> FRACTION_BITS,
                   (on * weight_per_quarter + rounding) >> FRACTION_BITS);
    }
}

static constexpr int FLAGS_PER_WORD = 64;

/* Sets a flag for each of `count` pixels at which a segment starts. */
static inline void detect_segment_starts(const plane_id *ids, pixel_steps steps, int count, uint8_t *restrict flags) {
    for (int x = 0; x < count; x++) {
        const plane_id id = ids[x], next = ids[x + steps.across];
        flags[x] = (id != next) & (next != NO_SURFACE) &
                   ((ids[x - steps.along] != id) | (ids[x - steps.along + steps.across] != next));
    }
}

/* Returns FLAGS_PER_WORD bytes, each 0 or 1, as bits. */
static inline uint64_t pack_flags(const uint8_t *flags) {
    constexpr uint64_t GATHER_LOW_BITS = 0x0102040810204080;
    uint64_t bits = 0;
    for (int first = 0; first < FLAGS_PER_WORD; first += 8) {
        uint64_t bytes;
        memcpy(&bytes, flags + first, sizeof bytes);
        bits |= (bytes * GATHER_LOW_BITS >> 56) << first;
    }
    return bits;
}

/* Antialiases the segments of one orientation that start in the row of `row`. `prefetch_offset` is in pixels. */
static inline void antialias_row(edge_cursor row, int width, ptrdiff_t prefetch_offset, uint8_t *flags) {
    detect_segment_starts(row.ids, row.id_steps, width, flags);
    for (int first = 0; first < width; first += FLAGS_PER_WORD) {
        for (uint64_t bits = pack_flags(flags + first); bits != 0; bits &= bits - 1) {
            const int x = first + __builtin_ctzll(bits);
            /* An edge tends to continue in the rows below. */
            __builtin_prefetch(row.rgba + 4 * (x + prefetch_offset));
            __builtin_prefetch(row.rgb + 3 * (x + prefetch_offset));
            antialias_segment(
                (edge_cursor){row.ids + x, row.rgba + 4 * x, row.rgb + 3 * x, row.id_steps, row.color_steps});
        }
    }
}

static inline void copy_ids(const uint8_t *rgba, int width, plane_id *restrict ids) {
    for (int x = 0; x < width; x++) {
        uint32_t pixel;
        memcpy(&pixel, rgba + sizeof pixel * (size_t)x, sizeof pixel);
        const plane_id id = (plane_id)(pixel >> 24);
        ids[x] = id == NO_SURFACE ? NO_SURFACE - 1 : id;
    }
}

SIMD_TARGET_CLONES void antialias_edges(const image_buffer *framebuffer, const image_buffer *rgb) {
    constexpr int PREFETCH_ROW_COUNT = 3;
    const int width = framebuffer->width, height = framebuffer->height;
    const ptrdiff_t stride = width + BORDER;
    const size_t margin_size = (size_t)(BORDER * stride + BORDER);
    plane_id *plane = mem_realloc(nullptr, 2 * margin_size + (size_t)(stride * height), sizeof *plane);
    plane_id *origin = plane + margin_size;
    memset(plane, NO_SURFACE, margin_size * sizeof *plane);
    memset(origin + height * stride, NO_SURFACE, margin_size * sizeof *plane);
    for (int y = 0; y < height; y++) {
        const image_buffer source = {width, 1, 4, image_get_pixel(framebuffer, 0, y)};
        copy_ids(source.pixels, width, origin + y * stride);
        memset(origin + y * stride + width, NO_SURFACE, BORDER * sizeof *plane);
        image_drop_alpha(&source, &(image_buffer){width, 1, 3, image_get_pixel(rgb, 0, y)});
    }
    uint8_t *flags = MEM_NEW(uint8_t, width + FLAGS_PER_WORD);
    for (int y = 0; y < height; y++) {
        const plane_id *ids = origin + y * stride;
        const uint8_t *source = image_get_pixel(framebuffer, 0, y);
        uint8_t *destination = image_get_pixel(rgb, 0, y);
        const ptrdiff_t ahead = (ptrdiff_t)MIN(PREFETCH_ROW_COUNT, height - 1 - y) * width;
        antialias_row((edge_cursor){ids, source, destination, {1, stride}, {1, width}}, width, ahead, flags);
        antialias_row((edge_cursor){ids, source, destination, {stride, 1}, {width, 1}}, width, ahead, flags);
    }
    mem_free(flags);
    mem_free(plane);
}
