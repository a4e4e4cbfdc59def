/* The fog stage: bilinear interpolation of the cell cache's fields, and room fog's view cone. */
#pragma once

#include "core/frame/known_terrain.h"
#include "render/shading/kernel/tile.h"

typedef struct {
    f32v first, second;
} channel_pair;

/* Where each lane is in its cell. */
typedef struct {
    lane_mask is_east, is_south;
    f32v x_weight, z_weight; /* 0 at the center, and 1 at the edge. */
} cell_offsets;

LANES_INLINE channel_pair unpack_channels(i32v samples) {
    return (channel_pair){to_float(samples & 0xffff), to_float((i32v)((u32v)samples >> 16))};
}

LANES_INLINE channel_pair mix_pairs(channel_pair from, channel_pair to, f32v fraction) {
    return (channel_pair){mix(from.first, to.first, fraction), mix(from.second, to.second, fraction)};
}

LANES_INLINE i32v choose_samples(lane_mask mask, uint32_t if_set, uint32_t if_clear) {
    return choose_int(mask, splat_int((int32_t)if_set), splat_int((int32_t)if_clear));
}

/* Overwrites the lanes of `mask` in `result`, with values from 0 to CELL_FIELD_MAX. */
LANES_INLINE void sample_field(const cell_field *field, const cell_offsets *offsets, lane_mask mask,
                               channel_pair *result) {
    const uint32_t (*samples)[3] = field->samples;
    channel_pair value = unpack_channels(splat_int((int32_t)samples[1][1]));
    if (!field->is_constant) {
        const i32v beside = choose_samples(offsets->is_east, samples[1][2], samples[1][0]);
        const i32v beyond = choose_samples(offsets->is_south, samples[2][1], samples[0][1]);
        const i32v diagonal =
            choose_int(offsets->is_south, choose_samples(offsets->is_east, samples[2][2], samples[2][0]),
                       choose_samples(offsets->is_east, samples[0][2], samples[0][0]));
        value = mix_pairs(mix_pairs(value, unpack_channels(beside), offsets->x_weight),
                          mix_pairs(unpack_channels(beyond), unpack_channels(diagonal), offsets->x_weight),
                          offsets->z_weight);
    }
    *result = (channel_pair){choose(mask, value.first, result->first), choose(mask, value.second, result->second)};
}

LANES_INLINE f32v evaluate_ramp(smooth_ramp ramp, f32v value) {
    return smooth(value * ramp.scale + ramp.offset);
}

/* As view_cone_compute_visibility. */
LANES_INLINE f32v evaluate_view_cone(const shading_context *context, f32v x, f32v z) {
    const shading_constants *constants = &context->constants;
    const view_cone *cone = &context->frame->fog.rooms.cone;
    const f32v dx = x - (float)cone->position.x, dz = z - (float)cone->position.z;
    const f32v distance = square_root(dx * dx + dz * dz) + 1e-6F;
    const f32v cosine = (dx * (float)cone->direction.x + dz * (float)cone->direction.z) / distance;
    const f32v ahead =
        evaluate_ramp(constants->cone_side, cosine) * (1.0F - evaluate_ramp(constants->cone_far, distance));
    return maximum(1.0F - evaluate_ramp(constants->cone_near, distance), ahead);
}

/* Point-samples the fog in the lanes of `mask`. */
static void sample_distant_cells(const frame_fog *fog, i32v x, i32v z, lane_mask mask, channel_pair *cells,
                                 channel_pair *rooms) {
    constexpr float BYTE_TO_FIELD = CELL_FIELD_MAX / UINT8_MAX;
    for (unsigned bits = get_mask_bits(mask); bits != 0; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        const grid_cell cell = {x[lane], z[lane]};
        const fog_texel texel = fog_texture_get_texel(&fog->texture, cell);
        cells->first[lane] = BYTE_TO_FIELD * texel.visible;
        cells->second[lane] = BYTE_TO_FIELD * texel.explored;
        if (!fog->rooms.texels) continue;
        const room_texel room = known_terrain_get_room_texel(fog, cell);
        rooms->first[lane] = BYTE_TO_FIELD * room.room_visibility;
        rooms->second[lane] = BYTE_TO_FIELD * room.cone_weight;
    }
}

/* Samples the ground position (`x`, `z`) in the lanes of `mask`. Those of `is_occluded` also get their cell's
 * occlusion. `cursor` is the entry that was read last, which the next packet usually shares. */
LANES_INLINE fog_packet sample_fog(const shading_context *context, f32v x, f32v z, f32v pixel_size, lane_mask mask,
                                   lane_mask is_occluded, const cell_entry **cursor) {
    constexpr float SCALE = 1 / CELL_FIELD_MAX;
    const frame_fog *fog = &context->frame->fog;
    const f32v cell_x = round_to_cell(x), cell_z = round_to_cell(z), dx = x - cell_x, dz = z - cell_z;
    const i32v column = to_int(cell_x), row = to_int(cell_z);
    const lane_mask is_distant = pixel_size > 1 / MIN_FILTERED_CELL_PIXELS;
    const cell_entry *last = *cursor;
    const bool needs_occlusion = has_any(is_occluded);
    if (last->has_constant_fog && !(needs_occlusion && last->has_occlusion) &&
        has_all((column == last->cell.x) & (row == last->cell.z) & ~is_distant)) {
        const channel_pair value = unpack_channels(splat_int((int32_t)last->fog.samples[1][1]));
        if (!fog->enabled) return make_clear_fog();
        return (fog_packet){value.first * SCALE, value.second * SCALE, splat(1)};
    }
    const cell_offsets offsets = {dx > 0, dz > 0, at_most(2.0F * absolute(dx), 1), at_most(2.0F * absolute(dz), 1)};
    channel_pair cells = {}, rooms = {}, occlusion = {splat(CELL_FIELD_MAX), {}};
    if (fog->enabled && has_any(mask & is_distant)) {
        channel_pair distant_cells = {}, distant_rooms = {};
        sample_distant_cells(fog, column, row, mask & is_distant, &distant_cells, &distant_rooms);
        cells = distant_cells;
        rooms = distant_rooms;
    }
    for (lane_mask pending = (fog->enabled ? mask : is_occluded) & ~is_distant; has_any(pending);) {
        const cell_entry *entry = *cursor;
        lane_mask is_same = pending & (column == entry->cell.x) & (row == entry->cell.z);
        if (!has_any(is_same)) {
            const int lane = find_first_lane(pending);
            entry = cell_cache_get(context->cells, (grid_cell){column[lane], row[lane]});
            is_same = pending & (column == entry->cell.x) & (row == entry->cell.z);
            *cursor = entry;
        }
        if (fog->enabled) sample_field(&entry->fog, &offsets, is_same, &cells);
        if (fog->rooms.texels) sample_field(&entry->rooms, &offsets, is_same, &rooms);
        if (needs_occlusion && entry->has_occlusion)
            sample_field(&entry->occlusion, &offsets, is_same & is_occluded, &occlusion);
        pending &= ~is_same;
    }
    /* Occlusion fades out before the distance at which cells are no longer filtered. */
    const f32v occlusion_strength = saturate(2.0F - (2 * MIN_FILTERED_CELL_PIXELS) * pixel_size);
    fog_packet result = {splat(1), splat(1), 1.0F - (CELL_FIELD_MAX - occlusion.first) * SCALE * occlusion_strength};
    if (!fog->enabled) return result;
    result.visible = cells.first * SCALE;
    result.explored = cells.second * SCALE;
    if (fog->rooms.texels)
        result.visible = at_most((rooms.first + rooms.second * evaluate_view_cone(context, x, z)) * SCALE, 1);
    return result;
}

/* Returns a cursor for sample_fog that matches no cell. */
LANES_INLINE const cell_entry *make_cell_cursor(void) {
    static const cell_entry none = {.cell.x = INT32_MIN};
    return &none;
}

LANES_INLINE fog_packet sample_surface_fog(const shading_context *context, const surface_packet *surface,
                                           const cell_entry **cursor) {
    const frame_data *frame = context->frame;
    const lane_mask is_occluded = surface->mask & ((surface->tags & (int32_t)TAG_CELL_OCCLUSION) != 0);
    if (!frame->fog.enabled && !(frame->terrain->has_map && has_any(is_occluded))) return make_clear_fog();
    /* A wall's face reads the fog of the cell in front of it. */
    constexpr float FACE_OFFSET = 0.01F;
    const f32v pixel_size = compute_pixel_size(context->view, surface->depth);
    const f32v offset = at_least(0.05F * pixel_size, FACE_OFFSET);
    return sample_fog(context, surface->position.x + offset * surface->face_normal.x,
                      surface->position.z + offset * surface->face_normal.z, pixel_size, surface->mask, is_occluded,
                      cursor);
}
