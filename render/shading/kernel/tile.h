/* The G-buffer of one tile. Its pixels are in blocks of 4 x 4, so that a vector covers a compact area. Shading is a
 * series of short loops over the tile's packets: the CPU overlaps their iterations, where one long chain of arithmetic
 * would leave it waiting. */
#pragma once

#include "core/math/lanes.h"
#include "render/shading/kernel.h"

constexpr int BLOCK_SIZE = 4;
constexpr int TILE_PIXEL_COUNT = TILE_WIDTH * TILE_HEIGHT;
#define STAGE [[gnu::noinline]] static

constexpr int TILE_PACKET_COUNT = TILE_PIXEL_COUNT / LANE_COUNT;

/* Written by the visibility stage. */
typedef struct {
    lane_mask mask; /* The lanes that have a surface. The members of any other lane are finite, and meaningless. */
    i32v ids, materials, tags;
    f32v depth;
    vec3v position, normal, face_normal, tangent, tint;
    f32v u, v, du_dx, du_dy, dv_dx, dv_dy;
} surface_packet;

/* Written by the fog stage. */
typedef struct {
    f32v visible, explored;
    f32v cell_occlusion; /* A factor on the color. */
} fog_packet;

LANES_INLINE fog_packet make_clear_fog(void) {
    return (fog_packet){splat(1), splat(1), splat(1)};
}

/* Written by the material stage. */
typedef struct {
    vec3v diffuse, specular; /* Factors on the light. */
    vec3v emission;          /* Includes ambient light and reflections of the sky. */
    vec3v normal;            /* A unit vector. */
    f32v roughness, alpha;
} material_packet;

/* Returns the ambient light in a unit direction whose y is `up`. */
LANES_INLINE vec3v compute_ambient(const shading_constants *constants, f32v up) {
    return add_scaled3(splat3(constants->ambient), splat3(constants->ambient_gradient), up);
}

/* A bit for each packet of a tile. */
typedef uint64_t packet_set;
constexpr packet_set ALL_PACKETS = (UINT64_C(1) << TILE_PACKET_COUNT) - 1;

/* `set` must not be empty. */
LANES_INLINE int find_first_packet(packet_set set) {
    return __builtin_ctzll(set);
}

/* `set` is evaluated once. Its unvisited bits are kept in an int, because a loop declares variables of one type. */
static_assert(TILE_PACKET_COUNT <= 32);
#define FOR_EACH_PACKET(index, set) \
    for (int index, index##_bits = (int)(set); \
         index##_bits != 0 && (index = __builtin_ctz((unsigned)index##_bits), true); \
         index##_bits &= (int)((unsigned)index##_bits - 1))

/* Some of the pixels of a tile. */
typedef struct {
    packet_set packets;                 /* Those whose mask is not empty. */
    lane_mask masks[TILE_PACKET_COUNT]; /* Valid for `packets` only. */
} pixel_set;

LANES_INLINE packet_set mark_packet(int index, lane_mask mask) {
    return (packet_set)has_any(mask) << index;
}

/* Moves the pixels of `pending` that have the same key as its first into `subset`, and returns that key. */
LANES_INLINE int32_t take_equal_keys(pixel_set *pending, const i32v keys[TILE_PACKET_COUNT], pixel_set *subset) {
    const packet_set packets = pending->packets;
    const int first = find_first_packet(packets);
    const int32_t key = keys[first][find_first_lane(pending->masks[first])];
    packet_set taken = 0, remaining = 0;
    FOR_EACH_PACKET(i, packets) {
        const lane_mask is_equal = keys[i] == key, mask = pending->masks[i];
        subset->masks[i] = mask & is_equal;
        pending->masks[i] = mask & ~is_equal;
        taken |= mark_packet(i, mask & is_equal);
        remaining |= mark_packet(i, mask & ~is_equal);
    }
    subset->packets = taken;
    pending->packets = remaining;
    return key;
}

/* Returns the box that contains those of all lanes. */
LANES_INLINE aabb reduce_bounds(vec3v min, vec3v max) {
    return (aabb){{{reduce_minimum(min.x), reduce_minimum(min.y), reduce_minimum(min.z)}},
                  {{reduce_maximum(max.x), reduce_maximum(max.y), reduce_maximum(max.z)}}};
}

STAGE aabb compute_bounds(const surface_packet surfaces[], const pixel_set *pixels) {
    vec3v min = splat3(glms_vec3_broadcast(INFINITY)), max = splat3(glms_vec3_broadcast(-INFINITY));
    FOR_EACH_PACKET(i, pixels->packets) include_points(&min, &max, surfaces[i].position, pixels->masks[i]);
    return reduce_bounds(min, max);
}

LANES_INLINE vec3s get_lane3(vec3v vector, int lane) {
    return (vec3s){{vector.x[lane], vector.y[lane], vector.z[lane]}};
}

/* Returns the pixels of `packet` in its tile. They are within one block. */
LANES_INLINE pixel_rect get_packet_rect(int packet) {
    constexpr unsigned BLOCKS_PER_ROW = TILE_WIDTH / BLOCK_SIZE;
    const unsigned first = (unsigned)packet * LANE_COUNT, block = first / (BLOCK_SIZE * BLOCK_SIZE);
    return (pixel_rect){(int)(block % BLOCKS_PER_ROW * BLOCK_SIZE),
                        (int)(block / BLOCKS_PER_ROW * BLOCK_SIZE + first / BLOCK_SIZE % BLOCK_SIZE), BLOCK_SIZE,
                        LANE_COUNT / BLOCK_SIZE};
}

/* Returns the position of each lane of `packet` in its tile, in pixels. */
LANES_INLINE void get_packet_offsets(int packet, f32v *x, f32v *y) {
    const pixel_rect rect = get_packet_rect(packet);
    *x = to_float(get_lane_indices() & (BLOCK_SIZE - 1)) + (float)rect.x;
    *y = to_float(get_lane_indices() >> 2) + (float)rect.y;
}

/* Returns the offset of pixel (`x`, `y`) in an array in the tile's order. */
LANES_INLINE int get_tile_offset(int x, int y) {
    return (y / BLOCK_SIZE * TILE_WIDTH + x / BLOCK_SIZE * BLOCK_SIZE + y % BLOCK_SIZE) * BLOCK_SIZE + x % BLOCK_SIZE;
}

/* The byte at `offset` may lie outside `array`, where a pointer may not. */
LANES_INLINE void prefetch_byte(const void *array, ptrdiff_t offset) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    __builtin_prefetch((const void *)((uintptr_t)array + (uintptr_t)offset));
}

/* Prefetches the tile `distance` pixels to the right of element `first` of `array`, which has rows of `stride`. They
 * are far apart, which the CPU's own prefetcher does not follow. */
LANES_INLINE void prefetch_tile(const void *array, int element_size, int first, int distance, int stride) {
    constexpr int CACHE_LINE_SIZE = 64;
#pragma GCC unroll 8
    for (int y = 0; y < TILE_HEIGHT; y++)
        for (int offset = 0; offset < element_size * TILE_WIDTH; offset += CACHE_LINE_SIZE)
            prefetch_byte(array, (ptrdiff_t)element_size * (first + y * stride + distance) + offset);
}

typedef enum { COPY_TO_TILE, COPY_FROM_TILE } copy_direction;

/* Copies 32-bit elements between a tile and the first `width` x `height` of `rows`, which are `stride` elements apart.
 */
LANES_INLINE void copy_tile(void *tile, void *rows, int stride, int width, int height, copy_direction direction) {
    constexpr size_t ELEMENT_SIZE = sizeof(uint32_t);
    const bool is_complete = width >= TILE_WIDTH && height >= TILE_HEIGHT;
    if (is_complete) {
#pragma GCC unroll 64
        for (int i = 0; i < TILE_PIXEL_COUNT; i += BLOCK_SIZE) {
            char *in_tile = (char *)tile + ELEMENT_SIZE * (size_t)get_tile_offset(i % TILE_WIDTH, i / TILE_WIDTH);
            char *in_rows = (char *)rows + ELEMENT_SIZE * (size_t)(i / TILE_WIDTH * stride + i % TILE_WIDTH);
            memcpy(direction == COPY_TO_TILE ? in_tile : in_rows, direction == COPY_TO_TILE ? in_rows : in_tile,
                   BLOCK_SIZE * ELEMENT_SIZE);
        }
        return;
    }
    for (int y = 0; y < MIN(height, TILE_HEIGHT); y++) {
        for (int x = 0; x < MIN(width, TILE_WIDTH); x++) {
            char *in_tile = (char *)tile + ELEMENT_SIZE * (size_t)get_tile_offset(x, y);
            char *in_rows = (char *)rows + ELEMENT_SIZE * (size_t)(y * stride + x);
            memcpy(direction == COPY_TO_TILE ? in_tile : in_rows, direction == COPY_TO_TILE ? in_rows : in_tile,
                   ELEMENT_SIZE);
        }
    }
}

/* Converts ground coordinates to cells, which are limited to a range that no map exceeds. */
LANES_INLINE f32v round_to_cell(f32v coordinate) {
    constexpr float LIMIT = 1 << 22;
    return round_down(clamp(coordinate, -LIMIT, LIMIT) + 0.5F);
}

/* Cells that cover fewer pixels than this are point-sampled, and bypass the cell cache. */
constexpr float MIN_FILTERED_CELL_PIXELS = 4;

/* Returns the unit vector from `position` toward the viewer. */
LANES_INLINE vec3v compute_view_vector(const view_frustum *view, vec3v position) {
    return view->is_orthographic ? splat3(glms_vec3_negate(view->forward))
                                 : normalize3(subtract3(splat3(view->position), position));
}

/* Returns the width in meters of a pixel at `depth`. */
LANES_INLINE f32v compute_pixel_size(const view_frustum *view, f32v depth) {
    return (view->is_orthographic ? splat(1) : depth) * (1 / view->focal_length);
}
