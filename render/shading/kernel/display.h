/* The display stage: haze, the fog of war and tone mapping; and the colors of the layers that hold data. */
#pragma once

#include "render/shading/kernel/color.h"
#include "render/shading/kernel/sky.h"
#include "render/shading/kernel/water.h"
#include "render/shading/kernel/weather.h"

/* Returns the square root of the radiance of the haze in front of `surface`. In twilight that varies as the sky's does,
 * so that distant ground has the color of the sky behind it. */
LANES_INLINE vec3v compute_haze_root(const shading_context *context, const surface_packet *surface) {
    const shading_constants *constants = &context->constants;
    if (!constants->has_twilight) return splat3(constants->horizon_root);
    const vec3v direction = normalize3(subtract3(surface->position, splat3(context->view->position)));
    return compute_square_root3(
        add3(splat3(constants->horizon_color), compute_twilight(&context->frame->lighting, direction)));
}

/* Returns the fraction of the square root of its radiance that the haze leaves of `surface`. */
LANES_INLINE f32v compute_haze_transmittance(const shading_constants *constants, const surface_packet *surface) {
    constexpr float ROOT_OF_LOG2_E = 1.201122F;
    const f32v depth = constants->fixed_haze_depth > 0 ? splat(constants->fixed_haze_depth) : surface->depth;
    const f32v thickness = (ROOT_OF_LOG2_E * constants->haze_density) * depth;
    return approximate_exp2(at_least(-thickness * thickness, -30));
}

/* Haze is mixed as the eye sees it, by square roots: in linear light a thin haze would wash out everything dark. */
LANES_INLINE vec3v mix_haze(vec3v radiance, vec3v haze_root, f32v transmittance) {
    const vec3v mixed = mix3(haze_root, compute_square_root3(radiance), transmittance);
    return multiply3(mixed, mixed);
}

/* `flat` may be null. */
STAGE void apply_haze(const shading_context *restrict context, const surface_packet surfaces[], const flat_tile *flat,
                      packet_set packets, vec3v radiances[restrict]) {
    const shading_constants *constants = &context->constants;
    if (!flat || !constants->has_twilight) {
        FOR_EACH_PACKET(i, packets)
            radiances[i] = mix_haze(radiances[i], compute_haze_root(context, &surfaces[i]),
                                    compute_haze_transmittance(constants, &surfaces[i]));
        return;
    }
    node_vectors roots;
    for (int i = 0; i < NODE_PACKET_COUNT; i++)
        set_node_vectors(&roots, i, compute_haze_root(context, &flat->nodes[i]));
    FOR_EACH_PACKET(i, packets)
        radiances[i] =
            mix_haze(radiances[i], interpolate_nodes3(&roots, i), compute_haze_transmittance(constants, &surfaces[i]));
}

/* Computes mix(memory * explored, radiance, visible), as docs/systems.md defines it. */
STAGE void apply_fog_of_war(const frame_fog *restrict params, const fog_packet fogs[], packet_set packets,
                            vec3v radiances[restrict]) {
    static const vec3s LUMA_WEIGHTS = {{0.299F, 0.587F, 0.114F}};
    FOR_EACH_PACKET(i, packets) {
        const vec3v radiance = radiances[i];
        const f32v remembered = fogs[i].explored - fogs[i].explored * fogs[i].visible;
        const f32v gray = dot3(radiance, splat3(LUMA_WEIGHTS)) * (1 - params->memory_saturation);
        const vec3v desaturated = add_scaled3((vec3v){gray, gray, gray}, radiance, splat(params->memory_saturation));
        const vec3v memory = add3(multiply3(desaturated, splat3(params->memory_tint)), splat3(params->memory_lift));
        radiances[i] = add_scaled3(scale3(radiance, fogs[i].visible), memory, remembered);
    }
}

STAGE void apply_camera_exposure(const shading_constants *constants, packet_set packets, vec3v radiances[]) {
    const f32v exposure = splat(constants->camera_exposure);
    if (constants->camera_exposure == 1) return;
    FOR_EACH_PACKET(i, packets) radiances[i] = scale3(radiances[i], exposure);
}

STAGE void apply_tone_mapping(packet_set packets, vec3v colors[]) {
    FOR_EACH_PACKET(i, packets) colors[i] = compress_highlights(colors[i]);
    FOR_EACH_PACKET(i, packets) colors[i] = encode_srgb3(colors[i]);
}

LANES_INLINE f32v compute_snow_amount(const shading_context *context, const surface_packet *surface,
                                      const weather_packet *state, lane_mask mask) {
    fractal_field field;
    make_snow_field(context, nullptr, &field);
    const f32v coverage =
        evaluate_snow(context, &field, 0, surface, state->snow_cover, (f32v){}, mask).patches.coverage;
    return zero_unless(mask, compute_snow_slope_factor(surface->normal.y) * coverage * state->snow_depth);
}

/* Red is wetness, green is snow, less the depth of any footprint, and blue is puddle. */
static vec3v compute_wet_layer(const shading_context *context, const surface_packet *surface, lane_mask mask,
                               f32v exposure) {
    const shading_constants *constants = &context->constants;
    lane_mask is_puddle = {}, retains_snow = {};
    for (unsigned bits = get_mask_bits(mask); bits != 0; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        const shading_material *material = &context->surfaces->materials.items[surface->materials[lane]];
        is_puddle[lane] = -(material->water == WATER_PUDDLE);
        retains_snow[lane] = -(material->snow_retention > 0);
    }
    if (!constants->has_weather || !has_any(mask)) return (vec3v){};
    const pixel_set pixels = {1, {mask}};
    weather_packet state;
    carried_snow carried;
    compute_surface_weather(context, surface, &pixels, &exposure, &state, &carried);
    f32v snow = compute_snow_amount(context, surface, &state, retains_snow);
    if (carried.pixels.packets != 0)
        snow = maximum(snow, compute_snow_amount(context, carried.surfaces, carried.states,
                                                 retains_snow & carried.pixels.masks[0]));
    fractal_field field;
    make_puddle_field(context, nullptr, &field);
    const f32v formed =
        evaluate_puddles(context, &field, 0, surface, state.puddle_level, (f32v){}).coverage * (1.0F - snow);
    footprint_packet footprints;
    if (evaluate_footprints(context, surface, &pixels, &footprints) != 0) snow *= 1.0F - footprints.depths[0];
    return (vec3v){state.wetness, snow, choose(is_puddle, compute_puddle_coverage(constants, surface, state), formed)};
}

static vec3v compute_id_layer(const shading_context *context, const surface_packet *surface, lane_mask mask) {
    i32v colors = {};
    for (unsigned bits = get_mask_bits(mask); bits != 0; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        colors[lane] =
            (int32_t)(__builtin_bswap32(
                          surface_table_get_record(context->surfaces, (uint32_t)surface->ids[lane])->id_color) >>
                      8);
    }
    return unpack_color(colors);
}

/* Returns the color of a layer other than LAYER_COLOR. */
static vec3v compute_data_layer(const shading_context *context, const surface_packet *surface, lane_mask mask,
                                const fog_packet *fog, f32v exposure) {
    const f32v known = maximum(fog->visible, fog->explored);
    if (context->layer == LAYER_FOG) return (vec3v){fog->visible, fog->explored, {}};
    if (context->layer == LAYER_WET) return scale3(compute_wet_layer(context, surface, mask, exposure), known);
    return compute_id_layer(context, surface, mask & (known > 0));
}
