/* Interpolates the attributes that few models have, for the pixels of the materials that use them. */
#pragma once

#include "render/shading/kernel/flat_tile.h"
#include "render/shading/kernel/traced_tile.h"

/* An attribute, and its derivatives by the pixel's x and y. */
typedef struct {
    f32v value, dx, dy;
} attribute_packet;

/* The visible surfaces of a tile. */
typedef struct {
    const shading_context *context;
    pixel_rect rect;
    const surface_packet *surfaces;
    const flat_tile *flat; /* Null unless they form one. */
} tile_surfaces;

/* Returns the attribute whose plane is at `plane_index` in a surface_extras, in the lanes of `pending`. Those of a
 * surface without extras have `default_value`. */
LANES_INLINE attribute_packet interpolate_extra(const tile_surfaces *tile, int packet, lane_mask pending,
                                                int plane_index, float default_value) {
    const view_frustum *view = tile->context->view;
    const surface_packet *surface = &tile->surfaces[packet];
    const hit_packet *hits = get_hit_packets(tile->context);
    const ray_packet rays = hits ? hits[packet].pixels : make_packet_rays(view, tile->rect, packet);
    const bool is_orthographic = hits || view->is_orthographic;
    const f32v w = is_orthographic ? splat(1) : surface->depth, footprint = hits ? hits[packet].footprint : w;
    attribute_packet result = {.value = splat(default_value)};
    while (has_any(pending)) {
        const int32_t id = surface->ids[find_first_lane(pending)];
        const lane_mask mask = pending & (surface->ids == id);
        pending &= ~mask;
        const surface_record *record = surface_table_get_record(tile->context->surfaces, (uint32_t)id);
        if (record->extras_number == 0) continue;
        const screen_plane plane = tile->context->surfaces->extras.items[record->extras_number - 1].planes[plane_index];
        const screen_plane divisor = is_orthographic ? (screen_plane){} : record->depth;
        const f32v value =
            clamp(evaluate_plane(plane, rays.x - record->origin.x, rays.y - record->origin.y) * w, -MAX_UV, MAX_UV);
        result = (attribute_packet){choose(mask, value, result.value),
                                    choose(mask, (plane.dx - value * divisor.dx) * footprint, result.dx),
                                    choose(mask, (plane.dy - value * divisor.dy) * footprint, result.dy)};
    }
    return result;
}

/* Sets only the texture coordinates of `output`, to those of `uv_set`, which is not 0. */
STAGE void interpolate_uv_set(const tile_surfaces *tile, const pixel_set *pixels, int uv_set,
                              surface_packet output[restrict]) {
    FOR_EACH_PACKET(i, pixels->packets) {
        const attribute_packet u = interpolate_extra(tile, i, pixels->masks[i], surface_extras_get_u_index(uv_set), 0);
        const attribute_packet v =
            interpolate_extra(tile, i, pixels->masks[i], surface_extras_get_u_index(uv_set) + 1, 0);
        output[i].u = u.value;
        output[i].du_dx = u.dx;
        output[i].du_dy = u.dy;
        output[i].v = v.value;
        output[i].dv_dx = v.dx;
        output[i].dv_dy = v.dy;
    }
}

LANES_INLINE f32v interpolate_vertex_alpha(const tile_surfaces *tile, int packet, lane_mask mask) {
    const lane_mask has_extras = mask & ((tile->surfaces[packet].tags & (int32_t)TAG_EXTRAS) != 0);
    if (!has_any(has_extras)) return splat(1);
    return saturate(interpolate_extra(tile, packet, has_extras, SURFACE_EXTRAS_ALPHA_INDEX, 1).value);
}
