/* Records the light that a tile's surfaces emit, as far as it reaches the camera. */
#pragma once

#include "render/shading/kernel/display.h"
#include "render/shading/kernel/lighting.h"

/* Returns the emission of `packet` behind the haze. Only what is in sight glows: not what is remembered. */
LANES_INLINE vec3v compute_visible_emission(const shading_context *context, const lighting_inputs *inputs, int packet) {
    if (!(inputs->materials->emissive_packets >> packet & 1)) return (vec3v){};
    const f32v haze = compute_haze_transmittance(&context->constants, &inputs->surfaces[packet]);
    const f32v visibility = context->frame->fog.enabled ? inputs->fogs[packet].visible : splat(1);
    return scale3(inputs->materials->emitted_radiances[packet],
                  haze * haze * visibility * context->constants.camera_exposure);
}

/* Stores the emission of the tile at `rect`. A translucent layer also dims the emission that is behind it. */
STAGE void record_emission(const shading_context *context, const visibility_region *region, pixel_rect rect,
                           const lighting_inputs *inputs) {
    const material_buffer *materials = inputs->materials;
    const int stride = context->emissions->tiled_rect.width;
    uint32_t *rows = emission_buffer_add_tile(context->emissions, rect);
    i32v pixels[TILE_PACKET_COUNT];
    copy_tile(pixels, rows, stride, TILE_WIDTH, TILE_HEIGHT, COPY_TO_TILE);
    FOR_EACH_PACKET(i, inputs->pixels->packets) {
        vec3v radiance = compute_visible_emission(context, inputs, i);
        if (region->mode != COMPOSITE_OPAQUE) {
            const vec3v behind = decode_emission(pixels[i]);
            if (materials->transmissive_packets >> i & 1)
                radiance = add3(radiance, multiply3(behind, materials->transmittances[i]));
            radiance = mix3(behind, radiance, saturate(region->opacity * materials->packets[i].alpha));
        }
        pixels[i] = choose_int(inputs->pixels->masks[i], encode_emission(radiance), pixels[i]);
    }
    copy_tile(pixels, rows, stride, TILE_WIDTH, TILE_HEIGHT, COPY_FROM_TILE);
}

LANES_INLINE bool affects_emission(const shading_context *context, composite_mode mode, pixel_rect rect,
                                   const material_buffer *materials) {
    if (!context->emissions || mode == COMPOSITE_BEHIND) return false;
    return materials->emissive_packets != 0 ||
           (mode == COMPOSITE_IN_FRONT && emission_buffer_has_tile(context->emissions, rect));
}
