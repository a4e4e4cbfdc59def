/* Percentage-closer filtering of one shadow page for the pixels of a tile. */
#pragma once

#include "render/shading/kernel/tile.h"

constexpr int LAST_FILTER_TAP = SHADOW_FILTER_TAPS - 1;

/* Where a packet reads a page: `x` and `y` in texels, inside the page's border, and a window depth. */
typedef struct {
    f32v x, y, depth;
} page_lookup;

/* A page's texels at or after which the filter starts. */
LANES_INLINE f32v compute_filter_start(const shadow_page *page, f32v coordinate) {
    return clamp(coordinate - 0.5F * SHADOW_FILTER_WIDTH, 0, (float)(page->size - SHADOW_FILTER_TAPS) + 0.99F);
}

/* Weights in 256ths make every sum exact, so a filter that is wholly in shadow gives exactly 1. */
LANES_INLINE f32v quantize_weight(f32v fraction) {
    constexpr float ROUNDING_OFFSET = 1 << 15;
    return (fraction + ROUNDING_OFFSET) - ROUNDING_OFFSET;
}

/* The 4 x 4 texels that each lane reads. */
typedef struct {
    f32v x_fraction, y_fraction;
    f32v relative_depth;                /* Of the lookup, at the first texel. */
    uint32_t block_offsets[LANE_COUNT]; /* In the page's `bounds`, in floats. */
    uint32_t offsets[LANE_COUNT];       /* Of the first texel. */
} filter_footprint;

LANES_INLINE void locate_footprint(const shadow_page *page, const page_lookup *lookup, filter_footprint *footprint) {
    static_assert(sizeof(depth_bounds) == SHADOW_FILTER_TAPS * sizeof(float) && SHADOW_FILTER_TAPS == 1 << 2);
    const f32v start_x = compute_filter_start(page, lookup->x), start_y = compute_filter_start(page, lookup->y);
    const i32v column = to_int(start_x), row = to_int(start_y);
    const i32v offsets = row * page->size + column,
               block_offsets = (row >> 2) * page->size + (column & -SHADOW_FILTER_TAPS);
    memcpy(footprint->offsets, &offsets, sizeof offsets);
    memcpy(footprint->block_offsets, &block_offsets, sizeof block_offsets);
    footprint->x_fraction = start_x - to_float(column);
    footprint->y_fraction = start_y - to_float(row);
    footprint->relative_depth =
        lookup->depth - (page->ground_slope.x * to_float(column) + page->ground_slope.y * to_float(row));
}

/* Returns, for lane LANE of each group, the weighted occlusion of the four columns of its footprint. */
#define FILTER_COLUMNS(LANE) \
    sum_columns(page, &footprint->offsets[LANE], SHUFFLE_GROUPS(depth, depth, LANE, LANE, LANE, LANE), \
                SHUFFLE_GROUPS(y_fraction, y_fraction, LANE, LANE, LANE, LANE))

LANES_INLINE f32v sum_columns(const shadow_page *page, const uint32_t *offsets, f32v depth, f32v y_fraction) {
    const float *texels = page->depths;
    const ptrdiff_t stride = page->size;
    const lane_mask first = load_groups(texels, offsets) < depth,
                    second = load_groups(texels + stride, offsets) < depth;
    const lane_mask third = load_groups(texels + 2 * stride, offsets) < depth,
                    fourth = load_groups(texels + 3 * stride, offsets) < depth;
    return (zero_unless(fourth, y_fraction) - zero_unless(first, y_fraction)) - to_float(first + second + third);
}

/* Returns the occlusion: 0 in the open, and 1 in full shadow. */
LANES_INLINE f32v filter_packet(const shadow_page *page, const filter_footprint *footprint, f32v depth) {
    const f32v x_fraction = quantize_weight(footprint->x_fraction), y_fraction = quantize_weight(footprint->y_fraction);
    const vec4v columns = transpose_groups(FILTER_COLUMNS(0), FILTER_COLUMNS(1), FILTER_COLUMNS(2), FILTER_COLUMNS(3));
    return (columns.xyz.y + columns.xyz.z + mix(columns.xyz.x, columns.w, x_fraction)) *
           (1.0F / (SHADOW_FILTER_WIDTH * SHADOW_FILTER_WIDTH));
}

#undef FILTER_COLUMNS

/* Compares each lookup with the bounds of its block. Sets `shadowed` to the packets that are in full shadow, and
 * returns those that need the filter. Relative depths decide for a horizontal receiver, although that is itself in the
 * page and spans many depths. */
LANES_INLINE packet_set classify_packets(const shadow_page *page, const page_lookup lookups[],
                                         const filter_footprint footprints[], const pixel_set *pixels,
                                         packet_set *shadowed) {
    constexpr float ROUNDING_ERROR = 1e-6F;
    const vec2s slope = page->ground_slope;
    const float error = ROUNDING_ERROR * (1 + (fabsf(slope.x) + fabsf(slope.y)) * (float)page->size);
    /* The extremes of the slope's dot product with a tap's offset from the first. */
    const float min_rise = LAST_FILTER_TAP * (MIN(slope.x, 0.0F) + MIN(slope.y, 0.0F)) - error;
    const float max_rise = LAST_FILTER_TAP * (MAX(slope.x, 0.0F) + MAX(slope.y, 0.0F)) + error;
    packet_set maybe_shadowed = 0, maybe_lit = 0;
    FOR_EACH_PACKET(i, pixels->packets) {
        /* In the order of the BOUND_ constants. */
        const vec4v bounds = load_records(page->bounds, footprints[i].block_offsets);
        const f32v depth = lookups[i].depth, relative_depth = footprints[i].relative_depth;
        const lane_mask is_lit = (depth <= bounds.xyz.x) | (relative_depth - min_rise <= bounds.xyz.z);
        const lane_mask is_shadowed = (-depth < bounds.xyz.y) | (max_rise - relative_depth < bounds.w);
        maybe_shadowed |= mark_packet(i, pixels->masks[i] & ~is_lit);
        maybe_lit |= mark_packet(i, pixels->masks[i] & ~is_shadowed);
    }
    *shadowed = maybe_shadowed & ~maybe_lit;
    return maybe_shadowed & maybe_lit;
}

/* Adds `weights` times the occlusion of `pixels` to `occlusions`. */
STAGE void filter_page(const shadow_page *restrict page, const page_lookup lookups[], const pixel_set *pixels,
                       const f32v weights[], f32v occlusions[restrict]) {
    filter_footprint footprints[TILE_PACKET_COUNT];
    FOR_EACH_PACKET(i, pixels->packets) locate_footprint(page, &lookups[i], &footprints[i]);
    packet_set shadowed;
    const packet_set undecided = classify_packets(page, lookups, footprints, pixels, &shadowed);
    /* A page is seldom in the cache, and the filter alone would wait for a few rows at a time. */
    FOR_EACH_PACKET(i, undecided) {
#pragma GCC unroll 4
        for (int row = 0; row < SHADOW_FILTER_TAPS; row++) {
            __builtin_prefetch(&page->depths[row * page->size] + footprints[i].offsets[0]);
            __builtin_prefetch(&page->depths[row * page->size] + footprints[i].offsets[LANE_COUNT - 1]);
        }
    }
    FOR_EACH_PACKET(i, shadowed) occlusions[i] += zero_unless(pixels->masks[i], weights[i]);
    FOR_EACH_PACKET(i, undecided)
        occlusions[i] +=
            zero_unless(pixels->masks[i], weights[i] * filter_packet(page, &footprints[i], lookups[i].depth));
}
