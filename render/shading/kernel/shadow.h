/* The shadow stage: projects receivers into the virtual shadow maps and the torch's cube, with normal offsets against
 * self-shadowing. An occlusion is 0 in the open, and 1 in full shadow. */
#pragma once

#include "render/shading/kernel/flat_tile.h"
#include "render/shading/kernel/uniform_occlusion.h"

LANES_INLINE vec3v to_map_space(const view_frustum *axes, vec3v vector) {
    return (vec3v){dot3(vector, splat3(axes->right)), dot3(vector, splat3(glms_vec3_negate(axes->up))),
                   dot3(vector, splat3(axes->forward))};
}

LANES_INLINE lane_mask is_ground(const surface_packet *surface) {
    return (surface->tags & (int32_t)TAG_GROUND) != 0;
}

/* Returns the texels by which a receiver must move along its normal for the filter to clear its own surface. The ground
 * casts nothing, and needs none. */
LANES_INLINE f32v compute_normal_offset(const surface_packet *surface, f32v light_cosine) {
    constexpr float FILTER_RADIUS = 2.2F;
    constexpr float ROUNDING_ERROR = 0.5F;
    constexpr float TESSELLATION_ERROR = 1.5F;
    /* An upper bound on the sine, without a square root. */
    const f32v sine = at_most(1.3F - 1.15F * light_cosine * light_cosine, 1);
    const f32v tessellation_error =
        zero_unless((surface->tags & (int32_t)TAG_TESSELLATED) != 0, splat(TESSELLATION_ERROR));
    return zero_unless(~is_ground(surface), FILTER_RADIUS * sine + ROUNDING_ERROR + tessellation_error);
}

/* Walls cast with their back faces, which meet the ground. It is moved this many texels away from the light, or the
 * filter would let light through at their base. */
constexpr float GROUND_DEPTH_OFFSET = 8;

LANES_INLINE map_receiver make_sun_receiver(const shading_context *context, const surface_packet *surface) {
    constexpr float MIN_TEXEL_SIZE = 1.0F / 512;
    const view_frustum *axes = &context->sun_map->axes;
    /* The offsets count a texel's width, and the levels its height. */
    const float aspect = context->sun_map->texel_aspect;
    vec3v offset = {.z = splat(GROUND_DEPTH_OFFSET * aspect)};
    if (!has_all(is_ground(surface))) {
        const vec3v normal = to_map_space(axes, surface->face_normal);
        offset = choose3(is_ground(surface), offset, scale3(normal, aspect * compute_normal_offset(surface, normal.z)));
    }
    const f32v texel_width = at_least(
        context->constants.sun_pixels_per_texel * compute_pixel_size(context->view, surface->depth), MIN_TEXEL_SIZE);
    return (map_receiver){to_map_space(axes, surface->position), offset, texel_width * (1 / aspect)};
}

/* `flat` may be null. */
STAGE void sample_sun_shadows(const shading_context *context, const surface_packet surfaces[], const flat_tile *flat,
                              const pixel_set *pixels, f32v occlusions[]) {
    if (flat &&
        fill_uniform_occlusion(context->sun_map, make_sun_receiver(context, &flat->corners), pixels, occlusions))
        return;
    map_receiver receivers[TILE_PACKET_COUNT];
    FOR_EACH_PACKET(i, pixels->packets) receivers[i] = make_sun_receiver(context, &surfaces[i]);
    sample_virtual_map(context->sun_map, receivers, pixels, occlusions);
}

/* `offset` is in texels, and `clearance` in meters: a roof that is no higher above `position` does not count. */
LANES_INLINE map_receiver make_rain_receiver(const view_frustum *view, vec3v position, vec3v offset, f32v clearance,
                                             f32v depth) {
    constexpr float MAX_PIXELS_PER_TEXEL = 4;
    constexpr float MIN_TEXEL_SIZE = 1.0F / 32;
    return (map_receiver){{position.x, position.z, -position.y - clearance},
                          {offset.x, offset.z, -offset.y},
                          at_least(MAX_PIXELS_PER_TEXEL * compute_pixel_size(view, depth), MIN_TEXEL_SIZE)};
}

/* Where a wall or a roof meets the ground, the filter would reach its other side. The viewer is on the same side as any
 * ground in view, so this returns an offset toward the viewer, in texels. */
LANES_INLINE vec3v compute_ground_rain_offset(const view_frustum *view, const surface_packet *surface) {
    constexpr float OFFSET_LENGTH = 1.25F;
    const vec3v to_viewer = compute_view_vector(view, surface->position);
    return (vec3v){OFFSET_LENGTH * to_viewer.x, {}, OFFSET_LENGTH * to_viewer.z};
}

LANES_INLINE map_receiver make_surface_rain_receiver(const shading_context *context, const surface_packet *surface) {
    /* Without rain the map omits low objects, so the ground needs little clearance. */
    constexpr float MIN_GROUND_CLEARANCE = 0.02F;
    const view_frustum *view = context->view;
    const vec3v normal = surface->face_normal;
    vec3v offset = scale3(normal, compute_normal_offset(surface, normal.y));
    f32v clearance = MIN_ROOF_HEIGHT * saturate(4.0F * normal.y - 2.0F);
    if (has_any(is_ground(surface))) {
        offset = choose3(is_ground(surface), compute_ground_rain_offset(view, surface), offset);
        const f32v rain = saturate(splat(context->frame->weather.rain * (1 / MIN_SPLASHING_RAIN)));
        clearance = choose(is_ground(surface), mix(splat(MIN_GROUND_CLEARANCE), clearance, rain), clearance);
    }
    return make_rain_receiver(view, surface->position, offset, clearance, surface->depth);
}

/* Snow lies only on a surface whose normal has a greater y than this. */
constexpr float MIN_SNOW_NORMAL_Y = 0.1F;

/* Sets `exposures` to 1 where rain and snow reach a surface, and to 0 under a roof. Without water, it is 0 on every
 * surface that is too steep for snow. `flat` may be null. */
STAGE void compute_exposures(const shading_context *context, const surface_packet surfaces[], const flat_tile *flat,
                             const pixel_set *pixels, f32v exposures[]) {
    const float min_normal_y = context->constants.has_water ? -INFINITY : MIN_SNOW_NORMAL_Y;
    pixel_set reached;
    packet_set packets = 0;
    FOR_EACH_PACKET(i, pixels->packets) {
        reached.masks[i] = pixels->masks[i] & (surfaces[i].normal.y > min_normal_y);
        packets |= mark_packet(i, reached.masks[i]);
    }
    reached.packets = packets;
    const bool is_uniform =
        flat && packets != 0 &&
        fill_uniform_occlusion(context->rain_map, make_surface_rain_receiver(context, &flat->corners), &reached,
                               exposures);
    if (!is_uniform) {
        map_receiver receivers[TILE_PACKET_COUNT];
        FOR_EACH_PACKET(i, packets) receivers[i] = make_surface_rain_receiver(context, &surfaces[i]);
        sample_virtual_map(context->rain_map, receivers, &reached, exposures);
    }
    FOR_EACH_PACKET(i, pixels->packets) exposures[i] = zero_unless(reached.masks[i], 1.0F - exposures[i]);
}

/* Adds to the `occlusions` of `pending`, and empties it. */
STAGE void sample_cube_shadows(cube_shadow_map *map, const surface_packet surfaces[], pixel_set *pending,
                               f32v occlusions[]) {
    const float focal_length = map->focal_length;
    const vec3v light = splat3(map->faces[0].view.position);
    vec3v rays[TILE_PACKET_COUNT];
    i32v faces[TILE_PACKET_COUNT];
    f32v weights[TILE_PACKET_COUNT];
    FOR_EACH_PACKET(i, pending->packets) {
        const surface_packet *surface = &surfaces[i];
        const vec3v from_light = subtract3(surface->position, light);
        const lane_mask casts_nothing = (surface->tags & (int32_t)(TAG_GROUND | TAG_KIT_FLOOR)) != 0;
        vec3v ray = scale3(from_light, splat(1 + GROUND_DEPTH_OFFSET / focal_length));
        if (!has_all(casts_nothing)) {
            const f32v distance = square_root(dot3(from_light, from_light)) + 1e-6F;
            const f32v offset = compute_normal_offset(surface, dot3(from_light, surface->face_normal) / distance);
            ray = choose3(casts_nothing, ray,
                          add_scaled3(from_light, surface->face_normal, offset * distance * (1 / focal_length)));
        }
        const f32v x = absolute(ray.x), y = absolute(ray.y), depth = maximum(x, maximum(y, absolute(ray.z)));
        faces[i] = choose_int(x == depth, -(ray.x < 0), choose_int(y == depth, 2 - (ray.y < 0), 4 - (ray.z < 0)));
        rays[i] = ray;
        weights[i] = splat(1);
    }
    while (pending->packets != 0) {
        pixel_set pixels;
        const shadow_page *page = cube_shadow_map_get_face(map, take_equal_keys(pending, faces, &pixels));
        const view_frustum *restrict view = &page->view;
        page_lookup lookups[TILE_PACKET_COUNT];
        FOR_EACH_PACKET(i, pixels.packets) {
            const vec3v local = to_map_space(view, rays[i]);
            const f32v inverse_depth = 1.0F / at_least(local.z, 1e-6F), scale = focal_length * inverse_depth;
            lookups[i] = (page_lookup){view->center.x + scale * local.x, view->center.y + scale * local.y,
                                       1.0F - view->near * inverse_depth};
        }
        filter_page(page, lookups, &pixels, weights, occlusions);
    }
}
