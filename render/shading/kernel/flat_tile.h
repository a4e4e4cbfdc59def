/* A tile that one plane fills. What varies smoothly over it is bounded at its corners, or is evaluated at the corners
 * of its blocks, which are called nodes, and interpolated. */
#pragma once

#include "render/shading/kernel/visibility.h"

constexpr int NODES_PER_ROW = TILE_WIDTH / BLOCK_SIZE + 1;
constexpr int NODE_COUNT = NODES_PER_ROW * (TILE_HEIGHT / BLOCK_SIZE + 1);
constexpr int NODE_PACKET_COUNT = (NODE_COUNT + LANE_COUNT - 1) / LANE_COUNT;

/* Its packets have only a `position`, a `depth`, a `face_normal` and `tags`. */
typedef struct {
    surface_packet corners;                  /* By rows, in each group of lanes. */
    surface_packet nodes[NODE_PACKET_COUNT]; /* By rows. Any further lane repeats the last. */
    float node_spacing;                      /* In meters, along the longest side of the tile's blocks. */
} flat_tile;

/* A vector at each node. */
typedef struct {
    f32v x[NODE_PACKET_COUNT], y[NODE_PACKET_COUNT], z[NODE_PACKET_COUNT];
} node_vectors;

LANES_INLINE void set_node_vectors(node_vectors *nodes, int node_packet, vec3v values) {
    nodes->x[node_packet] = values.x;
    nodes->y[node_packet] = values.y;
    nodes->z[node_packet] = values.z;
}

LANES_INLINE f32v interpolate_nodes(const f32v values[NODE_PACKET_COUNT], int packet) {
    const pixel_rect rect = get_packet_rect(packet);
    const uint32_t node = (uint32_t)(rect.y / BLOCK_SIZE * NODES_PER_ROW + rect.x / BLOCK_SIZE);
    const f32v x = (to_float(get_lane_indices() & (BLOCK_SIZE - 1)) + 0.5F) * (1.0F / BLOCK_SIZE),
               y = (to_float((get_lane_indices() >> 2) + rect.y % BLOCK_SIZE) + 0.5F) * (1.0F / BLOCK_SIZE);
#define NODE(offset) ((f32v)splat_int(load_element(values, node + (offset))))
    return mix(mix(NODE(0), NODE(1), x), mix(NODE(NODES_PER_ROW), NODE(NODES_PER_ROW + 1), x), y);
#undef NODE
}

LANES_INLINE vec3v interpolate_nodes3(const node_vectors *nodes, int packet) {
    return (vec3v){interpolate_nodes(nodes->x, packet), interpolate_nodes(nodes->y, packet),
                   interpolate_nodes(nodes->z, packet)};
}

/* Sets `result` to the points of the plane of `surface`'s first lane at `x` and `y` blocks from the corner of `tile`.
 */
LANES_INLINE void intersect_plane(const view_frustum *view, pixel_rect tile, const surface_packet *surface, i32v x,
                                  i32v y, surface_packet *restrict result) {
    const ray_packet rays = make_rays(view, to_float(tile.x + BLOCK_SIZE * x), to_float(tile.y + BLOCK_SIZE * y));
    const vec3v normal = splat3(get_lane3(surface->face_normal, 0));
    const f32v distance = dot3(subtract3(splat3(get_lane3(surface->position, 0)), rays.origin), normal);
    result->depth = distance / dot3(rays.direction, normal);
    result->position = add_scaled3(rays.origin, rays.direction, result->depth);
    result->face_normal = normal;
    result->tags = splat_int(surface->tags[0]);
}

LANES_INLINE bool is_coplanar(const view_frustum *view, const surface_packet surfaces[], const pixel_set *pixels) {
    constexpr float TOLERANCE = 0.1F; /* Pixels. */
    const surface_packet *first = &surfaces[0];
    const vec3v origin = splat3(get_lane3(first->position, 0)), normal = splat3(get_lane3(first->face_normal, 0));
    const f32v max_distance = TOLERANCE * compute_pixel_size(view, splat(first->depth[0]));
    for (int i = TILE_PACKET_COUNT - 1; i >= 0; i--) {
        const f32v distance = absolute(dot3(subtract3(surfaces[i].position, origin), normal));
        if (!has_all(pixels->masks[i] & (surfaces[i].tags == first->tags[0]) & (distance <= max_distance)))
            return false;
    }
    return true;
}

/* Returns true, and sets `flat`, if `pixels` is the whole of `tile` and lies in one plane with one tag. */
STAGE bool find_flat_tile(const view_frustum *view, pixel_rect tile, const surface_packet surfaces[],
                          const pixel_set *pixels, flat_tile *restrict flat) {
    constexpr float MAX_DEPTH_CHANGE = 0.25F; /* Nearer to the plane's horizon, nothing varies smoothly. */
    constexpr int LAST_COLUMN = TILE_WIDTH / BLOCK_SIZE;
    constexpr int LAST_ROW = TILE_HEIGHT / BLOCK_SIZE;
    if (pixels->packets != ALL_PACKETS || !is_coplanar(view, surfaces, pixels)) return false;
    const i32v corner = get_lane_indices() & (GROUP_SIZE - 1);
    intersect_plane(view, tile, surfaces, (corner & 1) * LAST_COLUMN, (corner >> 1) * LAST_ROW, &flat->corners);
    const float first_depth = surfaces[0].depth[0];
    if (!has_all(absolute(flat->corners.depth - first_depth) <= MAX_DEPTH_CHANGE * first_depth)) return false;
    for (int i = 0; i < NODE_PACKET_COUNT; i++) {
        const i32v index = get_lane_indices() + i * LANE_COUNT, node = index + (index >= NODE_COUNT);
        intersect_plane(view, tile, surfaces, node % NODES_PER_ROW, node / NODES_PER_ROW, &flat->nodes[i]);
    }
    const vec3v sides = subtract3(flat->corners.position, splat3(get_lane3(flat->corners.position, 0)));
    const f32v lengths = square_root(dot3(sides, sides));
    flat->node_spacing = MAX(lengths[1] / LAST_COLUMN, lengths[2] / LAST_ROW);
    return true;
}

LANES_INLINE aabb get_flat_tile_bounds(const flat_tile *flat) {
    return reduce_bounds(flat->corners.position, flat->corners.position);
}
