/* Samples a level's tile art by world position. Each tap reads the image of the cell that it falls in, so filtering
 * crosses cells as it would in one large texture, and never reads a neighbor in the tileset. */
#pragma once

#include "render/shading/art_block.h"
#include "render/shading/kernel/texture.h"

/* Where a packet reads the art. Lengths are in cells. */
typedef struct {
    f32v x, z;                   /* From the first corner of the map. */
    f32v x_pixels, z_pixels;     /* The number of pixels across a cell. */
    i32v offsets[4], wall_edges; /* The members of each lane's art_block. */
} art_lookup;

/* The result of the last art_block_find, which the next packet usually shares. */
typedef struct {
    grid_cell half_cell;
    art_block block;
} art_cursor;

LANES_INLINE art_lookup locate_art(const frame_data *frame, const surface_packet *surface, lane_mask mask,
                                   art_usage usage, art_cursor *cursor) {
    constexpr float MAP_EDGE_MARGIN = 1.0F / 1024;
    const cell_rect bounds = frame->terrain->map.bounds;
    /* The normal moves a point on a wall's face to the center line of its cell. */
    const f32v x = surface->position.x - 0.5F * surface->face_normal.x - ((float)bounds.x - 0.5F);
    const f32v z = surface->position.z - 0.5F * surface->face_normal.z - ((float)bounds.z - 0.5F);
    art_lookup lookup = {
        .x = clamp(x, 0, (float)bounds.width - MAP_EDGE_MARGIN),
        .z = clamp(z, 0, (float)bounds.height - MAP_EDGE_MARGIN),
        .x_pixels = 1.0F / clamp(maximum(absolute(surface->du_dx), absolute(surface->du_dy)), 1e-7F, 1e6F),
        .z_pixels = 1.0F / clamp(maximum(absolute(surface->dv_dx), absolute(surface->dv_dy)), 1e-7F, 1e6F)};
    const i32v columns = to_int(2.0F * lookup.x), rows = to_int(2.0F * lookup.z);
    for (lane_mask pending = mask; has_any(pending);) {
        const int lane = find_first_lane(pending);
        const grid_cell half_cell = {columns[lane], rows[lane]};
        if (half_cell.x != cursor->half_cell.x || half_cell.z != cursor->half_cell.z)
            *cursor = (art_cursor){half_cell, art_block_find(frame, half_cell, usage == ART_OUTLINED)};
        const lane_mask is_same = pending & (columns == half_cell.x) & (rows == half_cell.z);
        for (int i = 0; i < COUNT_OF(lookup.offsets); i++) lookup.offsets[i] |= is_same & cursor->block.offsets[i];
        lookup.wall_edges |= is_same & cursor->block.wall_edges;
        pending &= ~is_same;
    }
    return lookup;
}

/* A box filter as wide as a pixel, but no wider than a texel. It keeps magnified texels sharp, with smooth edges.
 * `position` is in texels, and the taps stay between `min` and `max`. */
LANES_INLINE texel_span filter_axis(f32v position, f32v pixels_per_texel, f32v min, f32v max) {
    const f32v clamped = minimum(maximum(position - 0.5F, min), max), first = round_down(clamped);
    return (texel_span){to_int(first), to_int(minimum(first + 1.0F, max)),
                        saturate((clamped - first - 0.5F) * at_least(pixels_per_texel, 1) + 0.5F)};
}

/* Returns the taps along one axis of a block, whose two cells each have `size` texels. The map has `cell_count`. */
LANES_INLINE texel_span filter_block_axis(f32v position, f32v pixels_per_cell, int size, int cell_count) {
    const f32v first_cell = round_down(position - 0.5F);
    const float scale = (float)size;
    return filter_axis((position - first_cell) * scale, pixels_per_cell * (1 / scale),
                       zero_unless(first_cell < 0, splat(scale)),
                       choose(first_cell >= (float)(cell_count - 1), splat(scale - 1), splat(2 * scale - 1)));
}

/* The texels that each lane interpolates in one row. Only `upper`, `right_step` and `x_weight` are set. */
typedef texel_quad art_row;

typedef struct {
    art_row rows[2];
    f32v z_fraction;
} art_taps;

LANES_INLINE art_row make_art_row(i32v left, i32v right, f32v fraction) {
    return (art_row){.upper = left, .right_step = right - left, .x_weight = make_byte_weight(fraction)};
}

LANES_INLINE art_row locate_block_row(tile_art_level level, const art_lookup *lookup, const texel_span *x, i32v z) {
    const lane_mask is_lower = z >= level.height;
    const i32v row = level.offset + (z - (is_lower & level.height)) * level.width;
    const i32v left = row + choose_int(is_lower, lookup->offsets[2], lookup->offsets[0]);
    const i32v right = row + choose_int(is_lower, lookup->offsets[3], lookup->offsets[1]) - level.width;
    return make_art_row(x->first + choose_int(x->first >= level.width, right, left),
                        x->second + choose_int(x->second >= level.width, right, left), x->fraction);
}

LANES_INLINE art_taps locate_cell_taps(cell_rect bounds, tile_art_level level, const art_lookup *lookup) {
    const texel_span x = filter_block_axis(lookup->x, lookup->x_pixels, level.width, bounds.width);
    const texel_span z = filter_block_axis(lookup->z, lookup->z_pixels, level.height, bounds.height);
    return (art_taps){{locate_block_row(level, lookup, &x, z.first), locate_block_row(level, lookup, &x, z.second)},
                      z.fraction};
}

/* For a level that covers the map with `texels_per_cell`. */
LANES_INLINE art_taps locate_map_taps(tile_art_level level, float texels_per_cell, const art_lookup *lookup) {
    const texel_span x = filter_axis(lookup->x * texels_per_cell, splat(1), splat(0), splat((float)(level.width - 1)));
    const texel_span z = filter_axis(lookup->z * texels_per_cell, splat(1), splat(0), splat((float)(level.height - 1)));
    const i32v upper = level.offset + z.first * level.width, lower = level.offset + z.second * level.width;
    return (art_taps){{make_art_row(upper + x.first, upper + x.second, x.fraction),
                       make_art_row(lower + x.first, lower + x.second, x.fraction)},
                      z.fraction};
}

/* Returns channels from 0 to 255 * 256. */
LANES_INLINE texel_packet sample_art_row(const tile_art *art, const art_row *row) {
    return sample_row((const uint8_t *)art->texels, row->upper, row, has_all(row->right_step == 1));
}

/* Sets `levels` to fractional mipmap levels. Under fog, those that mix several cells are not used. */
LANES_INLINE void select_art_levels(const frame_data *frame, const art_lookup lookups[], packet_set packets,
                                    f32v levels[restrict]) {
    constexpr float MIN_OCTAVES = 0.1F;
    const tile_art *art = frame->terrain->art;
    const float cell_level = (float)art->cell_level,
                last_level = frame->fog.enabled ? cell_level : (float)(art->level_count - 1);
    /* The first level is less than an octave from the second, unless its size is a power of two. */
    const f32v first_size = splat((float)MAX(art->levels[0].width, art->levels[0].height));
    const f32v first_slope = 1.0F / at_least(approximate_log2(first_size) - (cell_level - 1), MIN_OCTAVES);
    FOR_EACH_PACKET(i, packets) {
        const f32v octaves = cell_level - approximate_log2(minimum(lookups[i].x_pixels, lookups[i].z_pixels));
        const f32v lod = clamp(minimum(octaves, 1.0F + (octaves - 1.0F) * first_slope), 0, last_level);
        levels[i] = round_down(lod) + compute_level_blend(lod - round_down(lod));
    }
}

/* Sets `sums` to a blend of the two nearest levels. */
STAGE void filter_art(const frame_data *frame, const art_lookup lookups[], const pixel_set *pixels,
                      texel_packet sums[restrict]) {
    const tile_art *art = frame->terrain->art;
    const cell_rect bounds = frame->terrain->map.bounds;
    f32v levels[TILE_PACKET_COUNT];
    art_taps taps[TILE_PACKET_COUNT];
    select_art_levels(frame, lookups, pixels->packets, levels);
    f32v min_level = splat(TILE_ART_MAX_LEVELS), max_level = {};
    FOR_EACH_PACKET(i, pixels->packets) {
        min_level = choose(pixels->masks[i], minimum(min_level, levels[i]), min_level);
        max_level = choose(pixels->masks[i], maximum(max_level, levels[i]), max_level);
        sums[i] = (texel_packet){};
    }
    const float end_level = reduce_maximum(max_level) + 1;
    for (int index = (int)reduce_minimum(min_level); (float)index < end_level && index < art->level_count; index++) {
        const tile_art_level level = art->levels[index];
        packet_set packets = 0;
        FOR_EACH_PACKET(i, pixels->packets)
            packets |= mark_packet(i, pixels->masks[i] & (absolute(levels[i] - (float)index) < 1));
        if (index <= art->cell_level) {
            FOR_EACH_PACKET(i, packets) taps[i] = locate_cell_taps(bounds, level, &lookups[i]);
        } else {
            const float texels_per_cell = 1.0F / (float)(1 << (index - art->cell_level));
            FOR_EACH_PACKET(i, packets) taps[i] = locate_map_taps(level, texels_per_cell, &lookups[i]);
        }
        FOR_EACH_PACKET(i, packets) {
            const f32v weight = at_least(1.0F - absolute(levels[i] - (float)index), 0);
            const texel_packet texels = mix_texels(sample_art_row(art, &taps[i].rows[0]),
                                                   sample_art_row(art, &taps[i].rows[1]), taps[i].z_fraction);
            sums[i] =
                (texel_packet){add_scaled3(sums[i].rgb, texels.rgb, weight), sums[i].alpha + texels.alpha * weight};
        }
    }
}

LANES_INLINE texel_packet read_cell_average(const tile_art *art, const art_lookup *lookup) {
    const i32v x = (to_int(2.0F * lookup->x) & 1) ^ 1, z = (to_int(2.0F * lookup->z) & 1) ^ 1;
    const art_row row = locate_block_row(art->levels[art->cell_level], lookup, &(texel_span){x, x, {}}, z);
    return sample_art_row(art, &row);
}

/* Returns the coverage of a line inside the edges of the walls. It fades out before it would fill their cells. */
LANES_INLINE f32v compute_wall_outline(const art_lookup *lookup) {
    constexpr float WIDTH_IN_PIXELS = 2;
    constexpr float MIN_CELL_PIXELS = 3;
    constexpr float FADE_PIXELS = 6;
    const f32v x_distance = (0.5F - absolute(lookup->x - round_down(lookup->x) - 0.5F)) * lookup->x_pixels;
    const f32v z_distance = (0.5F - absolute(lookup->z - round_down(lookup->z) - 0.5F)) * lookup->z_pixels;
    const f32v x_line = saturate(WIDTH_IN_PIXELS + 0.5F - x_distance),
               z_line = saturate(WIDTH_IN_PIXELS + 0.5F - z_distance);
    const f32v sides = maximum(zero_unless((lookup->wall_edges & (int32_t)WALL_EDGE_X) != 0, x_line),
                               zero_unless((lookup->wall_edges & (int32_t)WALL_EDGE_Z) != 0, z_line));
    const f32v corner = zero_unless((lookup->wall_edges & (int32_t)WALL_EDGE_CORNER) != 0, minimum(x_line, z_line));
    return maximum(sides, corner) * saturate((lookup->x_pixels - MIN_CELL_PIXELS) * (1 / FADE_PIXELS));
}

/* Sets `texels` to the art on `pixels`: linear colors that are multiplied by their alpha. */
STAGE void sample_tile_art(const frame_data *frame, art_usage usage, const surface_packet surfaces[],
                           const pixel_set *pixels, texel_packet texels[restrict]) {
    constexpr float OUTLINE_OPACITY = 0.97F;
    art_cursor cursor = {.half_cell.x = -1};
    art_lookup lookups[TILE_PACKET_COUNT];
    const packet_set packets = pixels->packets;
    FOR_EACH_PACKET(i, packets) lookups[i] = locate_art(frame, &surfaces[i], pixels->masks[i], usage, &cursor);
    if (usage == ART_CELL_AVERAGE) {
        FOR_EACH_PACKET(i, packets) texels[i] = read_cell_average(frame->terrain->art, &lookups[i]);
    } else {
        filter_art(frame, lookups, pixels, texels);
    }
    FOR_EACH_PACKET(i, packets) {
        const vec3v encoded = scale3(texels[i].rgb, splat(FILTERED_TEXEL_SCALE));
        texels[i] = (texel_packet){decode_srgb3(encoded), at_most(texels[i].alpha * FILTERED_TEXEL_SCALE, 1)};
    }
    FOR_EACH_PACKET(i, usage == ART_OUTLINED ? packets : 0) {
        const f32v transparency = 1.0F - OUTLINE_OPACITY * compute_wall_outline(&lookups[i]);
        texels[i] = (texel_packet){scale3(texels[i].rgb, transparency), 1.0F - (1.0F - texels[i].alpha) * transparency};
    }
}
