/* Decides whether a flat tile is wholly lit or wholly shadowed, by comparing its plane with each texel of a virtual
 * shadow map that its pixels would read. Filtering reads 16 texels for each pixel. */
#pragma once

#include "render/shading/kernel/virtual_map.h"

typedef enum : unsigned {
    MAY_BE_LIT = 1,
    MAY_BE_SHADOWED = 2,
    MAY_BE_BOTH = MAY_BE_LIT | MAY_BE_SHADOWED,
} occlusion_flags;

/* A slab that contains the lookups of a tile, at one level of a map. */
typedef struct {
    pixel_rect starts;          /* The texels at which the lookups' filters can start. */
    vec2s slope;                /* The change in depth per texel. */
    float min_depth, max_depth; /* At the center of the first texel of `starts`. */
    int prefetch_offset;        /* In a page's texels, from those of this tile to those of the next. */
} receiver_slab;

/* Returns the slope of the plane through the first three lanes, or 0 if the light grazes that plane. */
LANES_INLINE vec2s fit_slope(page_lookup corners, int level) {
    constexpr float MAX_SLOPE = 32; /* In texel heights per texel. */
    const f32v x = corners.x - corners.x[0], y = corners.y - corners.y[0], depth = corners.depth - corners.depth[0];
    const vec2s scaled = {{depth[1] * y[2] - depth[2] * y[1], depth[2] * x[1] - depth[1] * x[2]}};
    const float determinant = x[1] * y[2] - x[2] * y[1];
    const bool is_grazing = fabsf(scaled.x) + fabsf(scaled.y) >= MAX_SLOPE * get_texel_size(level) * fabsf(determinant);
    return is_grazing ? (vec2s){} : glms_vec2_divs(scaled, determinant);
}

/* Returns false if the slab would have so many texels that filtering costs less. */
LANES_INLINE bool make_receiver_slab(page_lookup corners, int level, receiver_slab *slab) {
    constexpr float MAX_EXTENT = 80;
    constexpr float MAX_TAP_DISTANCE = 0.5F * SHADOW_FILTER_TAPS;
    const f32v x = round_down(corners.x - 0.5F * SHADOW_FILTER_WIDTH),
               y = round_down(corners.y - 0.5F * SHADOW_FILTER_WIDTH);
    const float left = reduce_minimum(x), top = reduce_minimum(y);
    const float width = reduce_maximum(x) - left + 1, height = reduce_maximum(y) - top + 1;
    if (width > MAX_EXTENT || height > MAX_EXTENT) return false;
    const vec2s slope = fit_slope(corners, level);
    const f32v depths = corners.depth - slope.x * (corners.x - left - 0.5F) - slope.y * (corners.y - top - 0.5F);
    /* Each tap is compared with the depth at the center of its filter. */
    const float margin = MAX_TAP_DISTANCE * glms_vec2_norm(slope);
    *slab = (receiver_slab){{(int)left, (int)top, (int)width, (int)height},
                            slope,
                            reduce_minimum(depths) - margin,
                            reduce_maximum(depths) + margin,
                            (int)(y[1] - y[0]) * VIRTUAL_PAGE_SIZE + (int)(x[1] - x[0])};
    return true;
}

/* Returns the least and the greatest depth of `slab` at the texels that its filters read, less `slope` times their
 * position. */
LANES_INLINE vec2s compute_relative_range(const receiver_slab *slab, vec2s slope) {
    const pixel_rect starts = slab->starts;
    const float offset = slope.x * (float)starts.x + slope.y * (float)starts.y;
    const float x_rise = (slab->slope.x - slope.x) * (float)(starts.width + LAST_FILTER_TAP),
                y_rise = (slab->slope.y - slope.y) * (float)(starts.height + LAST_FILTER_TAP);
    return (vec2s){{slab->min_depth - offset + MIN(x_rise, 0.0F) + MIN(y_rise, 0.0F),
                    slab->max_depth - offset + MAX(x_rise, 0.0F) + MAX(y_rise, 0.0F)}};
}

/* In this and the next, `slab` is in the texels and the window depths of `page`. */
LANES_INLINE occlusion_flags classify_blocks(const shadow_page *page, const receiver_slab *slab) {
    constexpr int BLOCKS_PER_ROW = VIRTUAL_PAGE_SIZE / SHADOW_FILTER_TAPS;
    const pixel_rect starts = slab->starts;
    const unsigned left = (unsigned)starts.x / SHADOW_FILTER_TAPS, top = (unsigned)starts.y / SHADOW_FILTER_TAPS;
    const unsigned right = (unsigned)(starts.x + starts.width - 1) / SHADOW_FILTER_TAPS,
                   bottom = (unsigned)(starts.y + starts.height - 1) / SHADOW_FILTER_TAPS;
    depth_bounds bounds = page->bounds[top * BLOCKS_PER_ROW + left];
    for (unsigned y = top; y <= bottom; y++)
        for (unsigned x = left; x <= right; x++)
            bounds = depth_bounds_merge(bounds, page->bounds[y * BLOCKS_PER_ROW + x]);
    const vec2s depths = compute_relative_range(slab, (vec2s){}),
                relative_depths = compute_relative_range(slab, page->ground_slope);
    if (depths.y <= bounds[BOUND_DEPTH] || relative_depths.y <= bounds[BOUND_RELATIVE_DEPTH]) return MAY_BE_LIT;
    const bool is_shadowed =
        -depths.x < bounds[BOUND_NEGATED_DEPTH] || -relative_depths.x < bounds[BOUND_NEGATED_RELATIVE_DEPTH];
    return is_shadowed ? MAY_BE_SHADOWED : MAY_BE_BOTH;
}

LANES_INLINE occlusion_flags classify_texels(const shadow_page *page, const receiver_slab *slab) {
    const pixel_rect starts = slab->starts;
    const int end = starts.x + starts.width + LAST_FILTER_TAP, row_count = starts.height + LAST_FILTER_TAP;
    occlusion_flags flags = 0;
    for (int x = starts.x; x < end && flags != MAY_BE_BOTH; x += LANE_COUNT) {
        const int first = MIN(x, VIRTUAL_PAGE_SIZE - LANE_COUNT);
        const i32v columns = get_lane_indices() + first;
        const float *texels = &page->depths[starts.y * VIRTUAL_PAGE_SIZE + first];
        f32v rise = slab->slope.x * to_float(columns - starts.x), min = splat(INFINITY), max = splat(-INFINITY);
        for (int row = 0; row < row_count; row++, rise += slab->slope.y) {
            prefetch_byte(texels, (ptrdiff_t)sizeof *texels * (row * VIRTUAL_PAGE_SIZE + slab->prefetch_offset));
            const f32v depth = load_lanes(&texels[row * VIRTUAL_PAGE_SIZE]);
            const f32v relative_depth = depth - rise + zero_unless(depth >= 1, splat(INFINITY));
            min = minimum(relative_depth, min);
            max = maximum(relative_depth, max);
        }
        const lane_mask is_read = (columns >= starts.x) & (columns < end);
        if (has_any(is_read & (max >= slab->min_depth))) flags |= MAY_BE_LIT;
        if (has_any(is_read & (min < slab->max_depth))) flags |= MAY_BE_SHADOWED;
    }
    return flags;
}

/* A filter that starts at texel n * VIRTUAL_PAGE_STRIDE - SHADOW_PAGE_BORDER is the first of page n. */
LANES_INLINE int find_page_of_filter(int start) {
    const int texel = start + SHADOW_PAGE_BORDER;
    return (texel - (texel < 0 ? VIRTUAL_PAGE_STRIDE - 1 : 0)) / VIRTUAL_PAGE_STRIDE;
}

LANES_INLINE occlusion_flags classify_page(virtual_shadow_map *map, page_key key, const receiver_slab *slab) {
    const shadow_page *page = virtual_shadow_map_get_page(map, key);
    if (page->is_empty) return MAY_BE_LIT;
    pixel_rect all_starts = slab->starts;
    all_starts.x -= key.x * VIRTUAL_PAGE_STRIDE - SHADOW_PAGE_BORDER;
    all_starts.y -= key.y * VIRTUAL_PAGE_STRIDE - SHADOW_PAGE_BORDER;
    const pixel_rect starts =
        pixel_rect_intersect(all_starts, (pixel_rect){0, 0, VIRTUAL_PAGE_STRIDE, VIRTUAL_PAGE_STRIDE});
    const float scale = 1 / (page->view.far - page->view.near);
    const float offset = slab->slope.x * (float)(starts.x - all_starts.x) +
                         slab->slope.y * (float)(starts.y - all_starts.y) - page->view.near;
    const receiver_slab in_page = {starts, glms_vec2_scale(slab->slope, scale), (slab->min_depth + offset) * scale,
                                   (slab->max_depth + offset) * scale, slab->prefetch_offset};
    const occlusion_flags flags = classify_blocks(page, &in_page);
    return flags == MAY_BE_BOTH ? classify_texels(page, &in_page) : flags;
}

STAGE occlusion_flags classify_level(virtual_shadow_map *map, int level, const map_receiver *corners) {
    receiver_slab slab;
    if (!make_receiver_slab(project_receiver(corners, level), level, &slab)) return MAY_BE_BOTH;
    const pixel_rect starts = slab.starts;
    const int last_x = find_page_of_filter(starts.x + starts.width - 1),
              last_y = find_page_of_filter(starts.y + starts.height - 1);
    occlusion_flags flags = 0;
    for (int y = find_page_of_filter(starts.y); y <= last_y; y++)
        for (int x = find_page_of_filter(starts.x); x <= last_x && flags != MAY_BE_BOTH; x++)
            flags |= classify_page(map, (page_key){level, x, y}, &slab);
    return flags;
}

/* Sets the `occlusions` of `pixels` and returns true, if the flat tile with the receivers `corners` has the same
 * occlusion everywhere. */
LANES_INLINE bool fill_uniform_occlusion(virtual_shadow_map *map, map_receiver corners, const pixel_set *pixels,
                                         f32v occlusions[]) {
    const f32v lods = compute_map_lod(&corners);
    const float max_lod = reduce_maximum(lods);
    occlusion_flags flags = 0;
    for (int level = (int)floorf(reduce_minimum(lods)); (float)level < max_lod + 1; level++) {
        flags |= classify_level(map, level, &corners);
        if (flags == MAY_BE_BOTH) return false;
    }
    FOR_EACH_PACKET(i, pixels->packets) occlusions[i] = zero_unless(pixels->masks[i], splat(flags == MAY_BE_SHADOWED));
    return true;
}
