/* The contact stage: darkens surfaces near the base of an object, from its contact field. */
#pragma once

#include "render/shading/kernel/tile.h"

typedef struct {
    packet_set packets;
    f32v occlusions[TILE_PACKET_COUNT]; /* From 0 to 1, for `packets` only. */
} contact_buffer;

static void add_contact(const contact_decal *decal, const surface_packet surfaces[], packet_set packets,
                        contact_buffer *restrict output) {
    const contact_field field = decal->field;
    const float clearance_scale = CONTACT_VERTICAL_FALLOFF / field.radius, texels_per_meter = 1 / field.texel_size;
    FOR_EACH_PACKET(i, packets) {
        if (decal->side_strength == 0 && !has_any(surfaces[i].face_normal.y > 0)) continue;
        const vec3v position = surfaces[i].position;
        const f32v x = (position.x - field.bounds.min.x) * texels_per_meter,
                   z = (position.z - field.bounds.min.z) * texels_per_meter;
        const f32v clearance = absolute(position.y - field.base) * clearance_scale;
        const lane_mask is_inside =
            (clearance < 1) & (minimum(x, z) > 0) & (x < (float)(field.width - 1)) & (z < (float)(field.height - 1));
        if (!has_any(is_inside)) continue;
        const i32v column = to_int(zero_unless(is_inside, x)), row = to_int(zero_unless(is_inside, z));
        const f32v x_fraction = x - to_float(column);
        i32v near[2], far[2];
        gather_pairs(field.values, row * field.width + column, near);
        gather_pairs(field.values + field.width, row * field.width + column, far);
        const f32v value = mix(mix((f32v)near[0], (f32v)near[1], x_fraction),
                               mix((f32v)far[0], (f32v)far[1], x_fraction), z - to_float(row));
        const f32v nearness = zero_unless(is_inside, at_least(value - clearance - CONTACT_THRESHOLD, 0));
        const f32v occlusion = decal->strength * nearness * nearness *
                               mix(splat(decal->side_strength), splat(1), at_least(surfaces[i].face_normal.y, 0));
        if (!has_any(occlusion > 0)) continue;
        output->occlusions[i] = output->packets >> i & 1 ? maximum(output->occlusions[i], occlusion) : occlusion;
        output->packets |= UINT64_C(1) << i;
    }
}

STAGE void sample_contacts(contact_set *set, pixel_rect tile, const surface_packet surfaces[], packet_set packets,
                           const aabb *bounds, contact_buffer *restrict output) {
    output->packets = 0;
    if (!screen_bins_select(&set->bins, tile)) return;
    for (int i = 0; i < set->bins.selection.count; i++) {
        contact_decal *decal = &set->decals.items[set->bins.selection.items[i]];
        if (!aabb_intersects(&decal->field.bounds, bounds)) continue;
        if (!decal->field.values) contact_set_bake(set, decal);
        if (contact_field_may_shade(&decal->field, bounds)) add_contact(decal, surfaces, packets, output);
    }
}
