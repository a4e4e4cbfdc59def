/* The reflection stage: adds what standing water mirrors, from the frame's planar mirrors, or else from the sky. */
#pragma once

#include "render/shading/kernel/sky.h"
#include "render/shading/kernel/surface.h"

typedef struct {
    pixel_rect rect;
    const surface_packet *surfaces;
    const pixel_set *pixels;
    material_buffer *materials;
} reflection_inputs;

/* Returns those of `water` that are level, and sets their `keys` to their heights in steps of MIRROR_HEIGHT_STEP. */
LANES_INLINE pixel_set find_level_water(const surface_packet surfaces[], const pixel_set *water, i32v keys[]) {
    constexpr float MAX_KEY = 1 << 30;
    pixel_set level;
    level.packets = 0;
    FOR_EACH_PACKET(i, water->packets) {
        const surface_packet *surface = &surfaces[i];
        level.masks[i] = water->masks[i] & (surface->face_normal.y > MIRROR_MIN_NORMAL_Y);
        level.packets |= mark_packet(i, level.masks[i]);
        keys[i] = to_int(round_down(clamp(surface->position.y * (1 / MIRROR_HEIGHT_STEP) + 0.5F, -MAX_KEY, MAX_KEY)));
    }
    return level;
}

/* Returns the pixels in which the material stage has found standing water. */
LANES_INLINE pixel_set find_water(const reflection_inputs *inputs) {
    pixel_set water;
    water.packets = inputs->materials->mirror_packets;
    FOR_EACH_PACKET(i, water.packets)
        water.masks[i] = inputs->pixels->masks[i] & (inputs->materials->mirror_weights[i] > 0);
    return water;
}

LANES_INLINE float get_first_height(const reflection_inputs *inputs, const pixel_set *pixels) {
    const int first = find_first_packet(pixels->packets);
    return inputs->surfaces[first].position.y[find_first_lane(pixels->masks[first])];
}

/* Returns true if `water` needs a mirror, so that the tile has to be shaded again when that is drawn. */
STAGE bool request_mirrors(mirror_set *mirrors, const reflection_inputs *inputs, pixel_set water) {
    i32v keys[TILE_PACKET_COUNT];
    pixel_set pending = find_level_water(inputs->surfaces, &water, keys), pixels;
    bool is_deferred = false;
    while (pending.packets != 0) {
        take_equal_keys(&pending, keys, &pixels);
        is_deferred |= mirror_set_request(mirrors, inputs->rect, get_first_height(inputs, &pixels));
    }
    if (is_deferred) mirror_set_defer_tile(mirrors, inputs->rect);
    return is_deferred;
}

/* As request_mirrors, for ponds, which are known before the material stage. */
LANES_INLINE bool request_pond_mirrors(mirror_set *mirrors, const reflection_inputs *inputs) {
    i32v tags = {};
#pragma GCC unroll 32
    for (int i = 0; i < TILE_PACKET_COUNT; i++) tags |= inputs->surfaces[i].tags;
    if (!has_any((tags & (int32_t)TAG_POND) != 0)) return false;
    pixel_set ponds;
    ponds.packets = inputs->pixels->packets;
    FOR_EACH_PACKET(i, ponds.packets)
        ponds.masks[i] = inputs->pixels->masks[i] & ((inputs->surfaces[i].tags & (int32_t)TAG_POND) != 0);
    return request_mirrors(mirrors, inputs, ponds);
}

/* Returns the unit vector in which the water of `packet` reflects the view. A ripple never turns it into the water. */
LANES_INLINE vec3v compute_reflected_ray(const material_buffer *materials, int packet) {
    const vec3v normal = materials->packets[packet].normal, to_viewer = materials->to_viewer[packet];
    const vec3v ray = subtract3(scale3(normal, 2.0F * dot3(normal, to_viewer)), to_viewer);
    return (vec3v){ray.x, absolute(ray.y), ray.z};
}

/* Returns the radiance in `mirror` along `ray` from `position`. */
LANES_INLINE vec3v sample_mirror(const planar_mirror *mirror, vec3v position, vec3v ray) {
    /* Ripples displace a reflection as if everything in it were this many meters away. */
    constexpr float BEND_DISTANCE = 0.2F;
    const view_frustum *view = &mirror->view;
    const vec3v offset = subtract3(add_scaled3(position, ray, splat(BEND_DISTANCE)), splat3(view->position));
    const f32v scale = view->focal_length / at_least(dot3(offset, splat3(view->forward)), view->near);
    const f32v x = clamp(view->center.x - 0.5F + scale * dot3(offset, splat3(view->right)), 0, (float)view->width - 2),
               y = clamp(view->center.y - 0.5F - scale * dot3(offset, splat3(view->up)), 0, (float)view->height - 2);
    const i32v column = to_int(x), row = to_int(y), index = row * view->width + column;
    const f32v x_fraction = x - to_float(column);
    i32v upper[2], lower[2];
    gather_pairs(mirror->pixels, index, upper);
    gather_pairs(mirror->pixels + view->width, index, lower);
    return decode_radiance(mix3(mix3(unpack_color(upper[0]), unpack_color(upper[1]), x_fraction),
                                mix3(unpack_color(lower[0]), unpack_color(lower[1]), x_fraction), y - to_float(row)));
}

LANES_INLINE void add_mirrored_radiance(material_buffer *materials, int packet, lane_mask mask, vec3v radiance) {
    vec3v *emission = &materials->packets[packet].emission;
    *emission = add_scaled3(*emission, radiance, zero_unless(mask, materials->mirror_weights[packet]));
}

STAGE void add_reflections(const shading_context *context, const reflection_inputs *inputs) {
    material_buffer *materials = inputs->materials;
    lane_mask is_mirrored[TILE_PACKET_COUNT] = {};
    i32v keys[TILE_PACKET_COUNT];
    const pixel_set water = find_water(inputs);
    pixel_set pending = find_level_water(inputs->surfaces, &water, keys), pixels;
    while (context->mirrors && pending.packets != 0) {
        take_equal_keys(&pending, keys, &pixels);
        const planar_mirror *mirror =
            mirror_set_find(context->mirrors, inputs->rect, get_first_height(inputs, &pixels));
        FOR_EACH_PACKET(i, mirror ? pixels.packets : 0) {
            const vec3v exposed =
                sample_mirror(mirror, inputs->surfaces[i].position, compute_reflected_ray(materials, i));
            add_mirrored_radiance(materials, i, pixels.masks[i],
                                  scale3(exposed, splat(1 / context->constants.camera_exposure)));
            is_mirrored[i] |= pixels.masks[i];
        }
    }
    FOR_EACH_PACKET(i, materials->mirror_packets) {
        const lane_mask remaining = ~is_mirrored[i] & (materials->mirror_weights[i] > 0);
        if (!context->frame->lighting.has_sky) {
            /* In a dungeon, water would otherwise be black wherever it reflects nothing. */
            add_mirrored_radiance(materials, i, splat_int(-1), splat3(context->constants.horizon_color));
        } else if (has_any(remaining)) {
            add_mirrored_radiance(materials, i, remaining,
                                  compute_sky_radiance(context, compute_reflected_ray(materials, i)));
        }
    }
}
