/* Runs the material stage on the texels of a flat surface, to store a pattern in textures. */
#pragma once

#include "render/shading/kernel/surface.h"

static_assert(PATTERN_SPAN_WIDTH == TILE_PIXEL_COUNT);

LANES_INLINE void store_texels(uint32_t *texels, vec3v channels) {
    const i32v opaque = with_surface_id(pack_color(channels), splat_int(UINT8_MAX));
    memcpy(texels, &opaque, sizeof opaque);
}

static void bake_span(const shading_material *material, uint32_t seed, pattern_span *span) {
    surface_packet surfaces[TILE_PACKET_COUNT];
    fog_packet fogs[TILE_PACKET_COUNT];
    for (int i = 0; i < TILE_PACKET_COUNT; i++) {
        surfaces[i] = (surface_packet){.tags = splat_int(TAG_DECAL),
                                       .normal = splat3(vec3_make(0, 0, 1)),
                                       .tangent = splat3(vec3_make(1, 0, 0)),
                                       .tint = splat3(glms_vec3_one()),
                                       .v = splat(span->v),
                                       .du_dx = splat(span->texel_size.x),
                                       .dv_dy = splat(span->texel_size.y)};
        memcpy(&surfaces[i].u, &span->u[i * LANE_COUNT], sizeof surfaces[i].u);
        fogs[i] = (fog_packet){.cell_occlusion = splat(1)};
    }
    material_batch batch;
    batch.material = material;
    batch.pixels = (pixel_set){.packets = ALL_PACKETS};
    evaluate_patterns(material, seed, surfaces, ALL_PACKETS, batch.patterns);
    const material_inputs inputs = {{.surfaces = surfaces}, .fogs = fogs};
    evaluate_base(&inputs, &batch);
    compute_normals(&inputs.tile, &batch);
    for (int i = 0; i < TILE_PACKET_COUNT; i++) {
        const surface_sample *sample = &batch.samples[i];
        store_texels(&span->colors[i * LANE_COUNT], encode_srgb3(sample->color));
        store_texels(&span->normals[i * LANE_COUNT],
                     add_scaled3(splat3(glms_vec3_broadcast(0.5F)), sample->normal, splat(0.5F)));
    }
}
