/* The weather on fragments and displaced objects: what they carry from their former pose, and what has fallen since. */
#pragma once

#include "render/shading/kernel/local_weather.h"

/* The snow that surfaces carry. */
typedef struct {
    pixel_set pixels;                           /* Those that have a former pose. */
    surface_packet surfaces[TILE_PACKET_COUNT]; /* In that pose. */
    weather_packet states[TILE_PACKET_COUNT];
} carried_snow;

/* How far the weather of the open has replaced what a surface carries. Each member is from 0 to 1. */
typedef struct {
    f32v wetness, snow, puddle_level;
} replacement_packet;

LANES_INLINE f32v compute_replaced_fraction(float value, float open_value) {
    return splat(value < open_value ? value / open_value : 1);
}

LANES_INLINE vec3v apply_linear_part(const affine_transform *transform, vec3v vector) {
    return add_scaled3(add_scaled3(scale3(splat3(transform->x), vector.x), splat3(transform->y), vector.y),
                       splat3(transform->z), vector.z);
}

/* Moves the lanes `pending` of `surface` to their former pose. */
LANES_INLINE replacement_packet restore_former_pose(const shading_context *context, lane_mask pending,
                                                    surface_packet *surface) {
    const shading_constants *open = &context->constants;
    replacement_packet replaced = {};
    while (has_any(pending)) {
        const int32_t id = surface->ids[find_first_lane(pending)];
        const lane_mask mask = pending & (surface->ids == id);
        pending &= ~mask;
        const int index = surface_table_get_record(context->surfaces, (uint32_t)id)->former_pose_index;
        const former_pose *pose = &context->surfaces->former_poses.items[index];
        const affine_transform *transform = &pose->to_former;
        const float inverse_scale = 1 / transform_get_max_scale(transform);
        const vec3v position = add3(apply_linear_part(transform, surface->position), splat3(transform->origin));
        const vec3v normal = scale3(apply_linear_part(transform, surface->normal), splat(inverse_scale));
        const vec3v face_normal = scale3(apply_linear_part(transform, surface->face_normal), splat(inverse_scale));
        surface->position = choose3(mask, position, surface->position);
        surface->normal = choose3(mask, normal, surface->normal);
        surface->face_normal = choose3(mask, face_normal, surface->face_normal);
        const frame_shelter *shelter = pose->shelter;
        replaced = (replacement_packet){
            choose(mask, compute_replaced_fraction(shelter->wetness, open->wetness), replaced.wetness),
            choose(mask, compute_replaced_fraction(shelter->snow_cover, open->snow_cover), replaced.snow),
            choose(mask, compute_replaced_fraction(shelter->puddle_level, open->puddle_level), replaced.puddle_level)};
    }
    return replaced;
}

STAGE void apply_former_poses(const shading_context *context, const surface_packet surfaces[], const f32v exposures[],
                              weather_packet weathers[restrict], carried_snow *restrict carried) {
    constexpr float FADE_WIDTH = 0.1F; /* The last fraction of the replacement, in which carried snow fades out. */
    const pixel_set *pixels = &carried->pixels;
    replacement_packet replacements[TILE_PACKET_COUNT];
    f32v former_exposures[TILE_PACKET_COUNT];
    FOR_EACH_PACKET(i, pixels->packets) {
        carried->surfaces[i] = surfaces[i];
        replacements[i] = restore_former_pose(context, pixels->masks[i], &carried->surfaces[i]);
    }
    compute_exposures(context, carried->surfaces, nullptr, pixels, former_exposures);
    compute_local_weather(context, carried->surfaces, pixels, former_exposures, carried->states);
    FOR_EACH_PACKET(i, pixels->packets) {
        const lane_mask is_outer_face = (surfaces[i].tags & (int32_t)TAG_CUT_FACE) == 0;
        const weather_packet former = scale_weather(carried->states[i], zero_unless(is_outer_face, splat(1)));
        const weather_packet open = scale_weather(get_open_weather(&context->constants), exposures[i]);
        const replacement_packet *replaced = &replacements[i];
        const weather_packet present = {mix(former.wetness, open.wetness, replaced->wetness), open.snow_cover,
                                        mix(former.puddle_level, open.puddle_level, replaced->puddle_level),
                                        replaced->snow};
        weathers[i] = mix_weather(weathers[i], present, zero_unless(pixels->masks[i], splat(1)));
        carried->states[i] = former;
        carried->states[i].snow_depth *= saturate((1.0F - replaced->snow) * (1 / FADE_WIDTH));
    }
}

/* As compute_local_weather, for solid surfaces. It also sets `carried`, whose snow adds to that of `weathers`. */
LANES_INLINE void compute_surface_weather(const shading_context *context, const surface_packet surfaces[],
                                          const pixel_set *pixels, const f32v exposures[],
                                          weather_packet weathers[restrict], carried_snow *restrict carried) {
    compute_local_weather(context, surfaces, pixels, exposures, weathers);
    carried->pixels.packets = 0;
    if (!context->shelters) return;
    FOR_EACH_PACKET(i, pixels->packets) {
        carried->pixels.masks[i] = pixels->masks[i] & ((surfaces[i].tags & (int32_t)TAG_FORMER_POSE) != 0);
        carried->pixels.packets |= mark_packet(i, carried->pixels.masks[i]);
    }
    if (carried->pixels.packets != 0) apply_former_poses(context, surfaces, exposures, weathers, carried);
}
