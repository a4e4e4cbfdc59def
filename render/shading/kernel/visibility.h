/* The visibility stage: turns the ids of a packet into interpolated surfaces. The ground is a plane, so it is
 * intersected here and never rasterized. */
#pragma once

#include "core/frame/known_terrain.h"
#include "render/geometry/wall_raycast.h"
#include "render/shading/kernel/tile.h"

/* Keeps texture coordinates, times any frequency, within the range of an int32_t. */
constexpr float MAX_UV = 1 << 17;

/* The rays of a packet: `origin` + depth * `direction`. */
typedef struct {
    f32v x, y; /* Pixel centers. */
    vec3v origin, direction;
} ray_packet;

LANES_INLINE ray_packet make_rays(const view_frustum *view, f32v x, f32v y) {
    const float pixel_size = 1 / view->focal_length;
    const vec3v offset = add_scaled3(scale3(splat3(view->right), (x - view->center.x) * pixel_size), splat3(view->up),
                                     (view->center.y - y) * pixel_size);
    if (view->is_orthographic) return (ray_packet){x, y, add3(splat3(view->position), offset), splat3(view->forward)};
    return (ray_packet){x, y, splat3(view->position), add3(splat3(view->forward), offset)};
}

LANES_INLINE f32v evaluate_plane(screen_plane plane, f32v x, f32v y) {
    return plane.value + plane.dx * x + plane.dy * y;
}

LANES_INLINE lane_mask has_flag(i32v flags, record_flag flag) {
    return (flags & (int32_t)flag) == (int32_t)flag;
}

/* The surface_record of each lane. */
typedef struct {
    const float *fields;
    const uint32_t *offsets; /* Of each lane's record in `fields`. Null if all lanes have the first. */
} record_lanes;

/* The compiler merges the loads and the shuffles for the fields of one group. */
LANES_INLINE f32v load_field(record_lanes records, size_t byte_offset) {
    const size_t index = byte_offset / sizeof(float);
    if (!records.offsets) return (f32v)splat_int(load_element(records.fields, (uint32_t)index));
    const vec4v group = load_records(records.fields + index / GROUP_SIZE * GROUP_SIZE, records.offsets);
    return (const f32v[]){group.xyz.x, group.xyz.y, group.xyz.z, group.w}[index % GROUP_SIZE];
}

LANES_INLINE f32v evaluate_record_plane(record_lanes records, size_t byte_offset, f32v x, f32v y) {
    return load_field(records, byte_offset + offsetof(screen_plane, value)) +
           load_field(records, byte_offset + offsetof(screen_plane, dx)) * x +
           load_field(records, byte_offset + offsetof(screen_plane, dy)) * y;
}

#define FIELD(member) load_field(records, offsetof(surface_record, member))
#define PLANE(member) evaluate_record_plane(records, offsetof(surface_record, member), x, y)
/* With `is_first`, it writes every lane, which saves reading the packet. */
#define STORE(member, value) (packet->member = is_first ? (value) : choose(mask, value, packet->member))
#define STORE3(member, value) (packet->member = is_first ? (value) : choose3(mask, value, packet->member))
#define STORE_INT(member, value) (packet->member = is_first ? (value) : choose_int(mask, value, packet->member))

LANES_INLINE void interpolate_records(const view_frustum *view, record_lanes records, const ray_packet *rays,
                                      lane_mask mask, bool is_first, surface_packet *restrict packet) {
    const f32v x = rays->x - FIELD(origin.x), y = rays->y - FIELD(origin.y), plane = PLANE(depth);
    const f32v depth = clamp(view->is_orthographic ? plane : 1.0F / plane, view->near, view->far);
    const f32v w = view->is_orthographic ? splat(1) : depth;
    const f32v w_dx = view->is_orthographic ? splat(0) : FIELD(depth.dx),
               w_dy = view->is_orthographic ? splat(0) : FIELD(depth.dy);
    const i32v flags = (i32v)FIELD(flags), materials = (i32v)FIELD(material), tags = (i32v)FIELD(tag);
    STORE(depth, depth);
    STORE_INT(materials, materials);
    STORE_INT(tags, tags);
    const vec3v face_normal = {FIELD(face_normal.x), FIELD(face_normal.y), FIELD(face_normal.z)};
    const vec3v tangent = {FIELD(tangent.x), FIELD(tangent.y), FIELD(tangent.z)};
    STORE3(face_normal, face_normal);
    STORE3(tangent, tangent);
    /* The slopes of a flat normal are 0. */
    const vec3v normal = scale3((vec3v){PLANE(normal[0]), PLANE(normal[1]), PLANE(normal[2])},
                                choose(has_flag(flags, RECORD_SMOOTH), w, splat(1)));
    STORE3(normal, normal);
    vec3v tint = splat3(glms_vec3_one());
    if (has_any(has_flag(flags, RECORD_TINTED))) {
        const vec3v values = {saturate(PLANE(tint[0]) * w), saturate(PLANE(tint[1]) * w), saturate(PLANE(tint[2]) * w)};
        tint = choose3(has_flag(flags, RECORD_TINTED), values, tint);
    }
    STORE3(tint, tint);
    if (!has_any(has_flag(flags, RECORD_MAPPED))) return;

    const lane_mask is_tapered = has_flag(flags, RECORD_TAPERED);
    const f32v u_scale = has_any(is_tapered) ? choose(is_tapered, 1.0F / PLANE(u_divisor), w) : w;
    const f32v u = clamp(PLANE(u) * u_scale, -MAX_UV, MAX_UV), v = clamp(PLANE(v) * w, -MAX_UV, MAX_UV);
    STORE(u, u);
    STORE(v, v);
    STORE(du_dx, (FIELD(u.dx) - u * FIELD(u_divisor.dx)) * u_scale);
    STORE(du_dy, (FIELD(u.dy) - u * FIELD(u_divisor.dy)) * u_scale);
    STORE(dv_dx, (FIELD(v.dx) - v * w_dx) * w);
    STORE(dv_dy, (FIELD(v.dy) - v * w_dy) * w);
}

#undef FIELD
#undef PLANE
#undef STORE
#undef STORE3
#undef STORE_INT

/* Interpolates `records` in the lanes where `ids` is not 0, and adds those to `packet->mask`. */
LANES_INLINE void resolve_packet(const view_frustum *view, record_lanes records, const ray_packet *rays, i32v ids,
                                 surface_packet *restrict packet) {
    const lane_mask mask = ids != 0;
    const bool is_first = !has_any(packet->mask & ~mask);
    packet->ids = choose_int(mask, ids, packet->ids);
    packet->mask |= mask;
    if (is_first) {
        interpolate_records(view, records, rays, mask, true, packet);
    } else {
        interpolate_records(view, records, rays, mask, false, packet);
    }
}

/* The result of the last lookup, which the next packet usually shares. */
typedef struct {
    grid_cell cell;
    scene_ground ground;
} ground_cursor;

/* Returns the ground of the cells (`x`, `z`) in the lanes of `pending`. */
LANES_INLINE i32v find_grounds(const shading_context *context, i32v x, i32v z, lane_mask is_distant, lane_mask pending,
                               ground_cursor *cursor) {
    i32v grounds = splat_int((int32_t)cursor->ground);
    for (pending &= ~((x == cursor->cell.x) & (z == cursor->cell.z)); has_any(pending);) {
        const int lane = find_first_lane(pending);
        const grid_cell cell = {x[lane], z[lane]};
        const lane_mask is_same = (x == cell.x) & (z == cell.z);
        *cursor = (ground_cursor){cell, is_distant[lane] ? known_terrain_get_ground(context->frame, cell)
                                                         : cell_cache_get(context->cells, cell)->ground};
        grounds = choose_int(is_same, splat_int((int32_t)cursor->ground), grounds);
        pending &= ~is_same;
    }
    return grounds;
}

LANES_INLINE lane_mask is_over_cells(const ray_packet *rays, f32v depth, cell_rect cells) {
    const f32v x = rays->origin.x + depth * rays->direction.x, z = rays->origin.z + depth * rays->direction.z;
    const float left = (float)cells.x - 0.5F, top = (float)cells.z - 0.5F;
    return (x > left) & (x < left + (float)cells.width) & (z > top) & (z < top + (float)cells.height);
}

/* Returns the ids of the walls that are nearer than `max_depth` and were not rasterized. */
STAGE i32v find_distant_wall_ids(const shading_context *context, ray_packet packet_rays, f32v max_depth) {
    const ray_packet *rays = &packet_rays;
    const f32v inverse_slope = 1.0F / with_sign(at_least(absolute(rays->direction.y), 1e-9F), rays->direction.y);
    const f32v ground_depth = -rays->origin.y * inverse_slope;
    const f32v top_depth = (context->frame->terrain->wall_height - rays->origin.y) * inverse_slope;
    const f32v start = at_least(minimum(ground_depth, top_depth), context->view->near);
    const f32v end = minimum(maximum(ground_depth, top_depth), max_depth);
    const lane_mask is_rasterized =
        is_over_cells(rays, start, context->rasterized_cells) & is_over_cells(rays, end, context->rasterized_cells);
    int32_t ids[LANE_COUNT] = {};
    for (unsigned bits = get_mask_bits((start < end) & ~is_rasterized); bits != 0; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        const vec3s origin = get_lane3(rays->origin, lane);
        const vec3s direction = get_lane3(rays->direction, lane);
        ids[lane] = (int32_t)wall_raycast_find_id(context->frame, context->draws, context->raycast_cells, origin,
                                                  direction, start[lane], end[lane]);
    }
    i32v result;
    memcpy(&result, ids, sizeof result);
    return result;
}

LANES_INLINE ray_packet make_packet_rays(const view_frustum *view, pixel_rect tile, int packet) {
    f32v x, y;
    get_packet_offsets(packet, &x, &y);
    return make_rays(view, x + ((float)tile.x + 0.5F), y + ((float)tile.y + 0.5F));
}

/* Sets `offsets` to the record_lanes offsets for `ids`. A lane whose id is 0 gets the record of one whose id is not. */
LANES_INLINE void find_records(surface_table *table, i32v ids, uint32_t offsets[LANE_COUNT]) {
    constexpr int FIELD_COUNT = sizeof(surface_record) / sizeof(float);
    ids |= (ids == 0) & ids[find_first_lane(ids != 0)];
    i32v numbers = gather(table->record_numbers.items, ids);
    while (has_any(numbers == 0)) {
        const int32_t id = ids[find_first_lane(numbers == 0)];
        surface_table_create_record(table, (uint32_t)id);
        numbers |= (ids == id) & table->records.count;
    }
    const i32v field_offsets = (numbers - 1) * FIELD_COUNT;
    memcpy(offsets, &field_offsets, sizeof field_offsets);
}

/* As resolve_surfaces, for one packet whose `rays` are not those of a tile. */
LANES_INLINE void resolve_ids(const shading_context *context, const view_frustum *view, const ray_packet *rays,
                              i32v ids, surface_packet *packet) {
    if (!has_any(ids != 0)) return;
    uint32_t offsets[LANE_COUNT];
    surface_table_extend(context->surfaces);
    find_records(context->surfaces, ids, offsets);
    resolve_packet(view, (record_lanes){(const float *)context->surfaces->records.items, offsets}, rays, ids, packet);
}

/* Adds the surfaces that `ids` names in `packets` to `surfaces`. An id of 0 leaves its lane as it is. */
STAGE void resolve_surfaces(const shading_context *context, pixel_rect tile, const i32v ids[], packet_set packets,
                            surface_packet surfaces[restrict]) {
    const view_frustum view = *context->view;
    surface_table *table = context->surfaces;
    surface_table_extend(table);
    int32_t first_ids[TILE_PACKET_COUNT];
    uint32_t offsets[TILE_PACKET_COUNT][LANE_COUNT];
    packet_set mixed = 0;
    FOR_EACH_PACKET(i, packets) {
        first_ids[i] = ids[i][find_first_lane(ids[i] != 0)];
        mixed |= mark_packet(i, (ids[i] != 0) & (ids[i] != first_ids[i]));
    }
    FOR_EACH_PACKET(i, mixed) find_records(table, ids[i], offsets[i]);
    FOR_EACH_PACKET(i, packets & ~mixed) {
        const ray_packet rays = make_packet_rays(&view, tile, i);
        const surface_record *record = surface_table_get_record(table, (uint32_t)first_ids[i]);
        resolve_packet(&view, (record_lanes){(const float *)record, nullptr}, &rays, ids[i], &surfaces[i]);
    }
    const float *restrict fields = (const float *)table->records.items;
    FOR_EACH_PACKET(i, mixed) {
        const ray_packet rays = make_packet_rays(&view, tile, i);
        resolve_packet(&view, (record_lanes){fields, offsets[i]}, &rays, ids[i], &surfaces[i]);
    }
}

/* Creates the records for a row of tiles that is `width` pixels wide, ahead of its shading. */
STAGE void set_up_tile_row(surface_table *table, const uint32_t *ids, int stride, int width) {
    constexpr int SPAN_WIDTH = 64;
    constexpr int MIN_ID_COUNT = 16384; /* Fewer triangles stay in the cache. */
    if (table->inputs.draws->primitives.count < MIN_ID_COUNT) return;
    for (int y = 0; y < TILE_HEIGHT; y++) {
        /* An id is requested where it differs from those to the left and above. The first and last columns are
         * left to resolve_surfaces. */
        const uint32_t *row = ids + y * stride;
        for (int first = 1; first + LANE_COUNT <= width; first += SPAN_WIDTH) {
            uint64_t bits = 0;
            for (int x = first; x + LANE_COUNT <= MIN(first + SPAN_WIDTH, width); x += LANE_COUNT) {
                const i32v current = (i32v)load_lanes(&row[x]), left = (i32v)load_lanes(&row[x - 1]);
                const lane_mask is_seen =
                    (current == left) | (current == (y > 0 ? (i32v)load_lanes(&row[x - stride]) : left));
                bits |= (uint64_t)get_mask_bits(~(is_seen | (current == 0))) << (x - first);
            }
            for (; bits != 0; bits &= bits - 1) VEC_PUSH(table->requested_ids, row[first + __builtin_ctzll(bits)]);
        }
    }
    surface_table_create_requested_records(table);
}

/* Returns true, and sets `ground`, if the ground plane of one cell is behind every pixel of `tile`, or behind none. */
static bool find_single_ground(const shading_context *context, pixel_rect tile, scene_ground *ground) {
    constexpr unsigned CORNER_LANES = 0xf;
    const view_frustum *view = context->view;
    const frame_data *frame = context->frame;
    if (context->raycast_cells.width > 0) return false;
    const i32v corner = get_lane_indices() & 3;
    const ray_packet rays =
        make_rays(view, to_float(tile.x + (corner & 1) * TILE_WIDTH), to_float(tile.y + (corner >> 1) * TILE_HEIGHT));
    const bool has_cells = frame->terrain->has_map || frame->fog.enabled;
    if (has_all(rays.direction.y > 0) || (!has_cells && frame->terrain->ground == GROUND_NONE)) {
        *ground = GROUND_NONE;
        return true;
    }
    const f32v depth = -rays.origin.y / rays.direction.y;
    lane_mask is_same = (rays.direction.y < 0) & (depth >= view->near) & (depth < view->far);
    const f32v x = round_to_cell(rays.origin.x + depth * rays.direction.x),
               z = round_to_cell(rays.origin.z + depth * rays.direction.z);
    if (has_cells) is_same &= (x == x[0]) & (z == z[0]);
    if ((get_mask_bits(is_same) & CORNER_LANES) != CORNER_LANES) return false;
    *ground =
        has_cells ? cell_cache_get(context->cells, (grid_cell){(int)x[0], (int)z[0]})->ground : frame->terrain->ground;
    return true;
}

/* As resolve_surfaces, for a tile that `id` fills. */
STAGE void resolve_single_surface(const shading_context *context, pixel_rect tile, uint32_t id,
                                  surface_packet surfaces[restrict]) {
    const view_frustum view = *context->view;
    const surface_record record = *surface_table_get_record(context->surfaces, id);
    for (int i = 0; i < TILE_PACKET_COUNT; i++) {
        const ray_packet rays = make_packet_rays(&view, tile, i);
        surfaces[i].mask = splat_int(-1);
        surfaces[i].ids = splat_int((int32_t)id);
        interpolate_records(&view, (record_lanes){(const float *)&record, nullptr}, &rays, surfaces[i].mask, true,
                            &surfaces[i]);
    }
}

/* Returns true if every pixel of the tile has a surface, and that is above the ground. */
LANES_INLINE bool is_above_ground(const view_frustum *view, pixel_rect tile, const surface_packet surfaces[]) {
    for (int i = 0; i < TILE_PACKET_COUNT; i++) {
        const ray_packet rays = make_packet_rays(view, tile, i);
        if (!has_all(surfaces[i].mask & (rays.origin.y + surfaces[i].depth * rays.direction.y > 0))) return false;
    }
    return true;
}

/* Sets `ids` to those of the terrain where it is in front of `surfaces`, and returns the packets that have any. */
STAGE packet_set find_terrain_ids(const shading_context *context, pixel_rect tile, const surface_packet surfaces[],
                                  i32v ids[]) {
    constexpr float TIE_BIAS = 1 - 4e-6F; /* What lies on the ground wins. */
    const view_frustum view = *context->view;
    const frame_data *frame = context->frame;
    const bool has_cells = frame->terrain->has_map || frame->fog.enabled;
    if (context->raycast_cells.width == 0 && is_above_ground(&view, tile, surfaces)) return 0;
    i32v columns[TILE_PACKET_COUNT], rows[TILE_PACKET_COUNT];
    lane_mask is_ground[TILE_PACKET_COUNT], is_distant[TILE_PACKET_COUNT];
    for (int i = 0; i < TILE_PACKET_COUNT; i++) {
        const ray_packet rays = make_packet_rays(&view, tile, i);
        const f32v max_depth =
            choose(surfaces[i].mask, surfaces[i].depth * (view.is_orthographic ? 1 : TIE_BIAS), splat(view.far));
        ids[i] = (i32v){};
        if (context->raycast_cells.width > 0) ids[i] = find_distant_wall_ids(context, rays, max_depth);
        const f32v depth = -rays.origin.y / rays.direction.y;
        is_ground[i] = (rays.direction.y < 0) & (depth >= view.near) & (depth < max_depth) & (ids[i] == 0);
        if (!has_cells) continue;
        columns[i] = to_int(round_to_cell(rays.origin.x + depth * rays.direction.x));
        rows[i] = to_int(round_to_cell(rays.origin.z + depth * rays.direction.z));
        is_distant[i] = compute_pixel_size(&view, depth) > 1 / MIN_FILTERED_CELL_PIXELS;
    }
    ground_cursor cursor = {.cell.x = INT32_MIN, .ground = frame->terrain->ground};
    packet_set packets = 0;
    for (int i = 0; i < TILE_PACKET_COUNT; i++) {
        const i32v grounds = has_cells
                                 ? find_grounds(context, columns[i], rows[i], is_distant[i], is_ground[i], &cursor)
                                 : splat_int((int32_t)cursor.ground);
        ids[i] |= (grounds + (int32_t)DRAW_ID_FIRST_GROUND) & is_ground[i] & (grounds != (int32_t)GROUND_NONE);
        packets |= mark_packet(i, ids[i] != 0);
    }
    return packets;
}
