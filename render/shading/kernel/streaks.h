/* The streak stage: adds the long, glossy reflections of point lights in wet ground. */
#pragma once

#include "render/shading/kernel/lighting.h"

/* Returns the fraction of the light of `streak` that the film in `packet` reflects to the viewer. It depends on the
 * slope that a facet needs to do so, relative to the surface's. */
LANES_INLINE f32v compute_streak(const streak_light *streak, const lighting_inputs *inputs, int packet,
                                 f32v squared_distance) {
    constexpr float GAIN = 36;
    constexpr float MIN_HALFWAY_Y = 0.25F;
    constexpr float ACROSS_SCALE = 1 / (STREAK_SLOPE_ACROSS * STREAK_SLOPE_ACROSS);
    constexpr float ALONG_SCALE = 1 / (STREAK_SLOPE_ALONG * STREAK_SLOPE_ALONG);
    constexpr float LIMIT = STREAK_MAX_SURFACE_SLOPE;
    const vec3v to_light = scale3(subtract3(splat3(streak->light.position), inputs->surfaces[packet].position),
                                  1.0F / square_root(squared_distance));
    const vec3v halfway = add3(to_light, inputs->materials->to_viewer[packet]),
                normal = inputs->materials->packets[packet].normal;
    const f32v inverse_y = 1.0F / at_least(halfway.y, 1e-3F);
    const float x = streak->axis.x, z = streak->axis.y;
    const f32v along = (halfway.x * x + halfway.z * z) * inverse_y - clamp(normal.x * x + normal.z * z, -LIMIT, LIMIT);
    const f32v across = (halfway.x * z - halfway.z * x) * inverse_y - clamp(normal.x * z - normal.z * x, -LIMIT, LIMIT);
    const float along_scale = glm_lerp(ACROSS_SCALE, ALONG_SCALE, streak->elongation);
    const f32v window = at_least(1.0F - ACROSS_SCALE * across * across - along_scale * along * along, 0);
    const f32v squared_window = window * window, grazing_gain = at_most(inverse_y, 1 / MIN_HALFWAY_Y);
    return squared_window * squared_window * grazing_gain * saturate(30.0F * to_light.y) *
           (GAIN * inputs->materials->film_weights[packet]);
}

static void add_streak(const streak_light *streak, const lighting_inputs *inputs, vec3v radiances[restrict]) {
    f32v strengths[TILE_PACKET_COUNT], occlusions[TILE_PACKET_COUNT];
    pixel_set lit;
    packet_set packets = 0;
    FOR_EACH_PACKET(i, inputs->materials->film_packets) {
        const f32v squared_distance = compute_squared_distance(streak->light.position, &inputs->surfaces[i]);
        const f32v strength = compute_streak(streak, inputs, i, squared_distance);
        lit.masks[i] = inputs->pixels->masks[i] & (strength > 0);
        if (!has_any(lit.masks[i])) continue;
        strengths[i] = zero_unless(lit.masks[i], strength * compute_falloff(&streak->light, squared_distance));
        if (streak->is_torch) strengths[i] *= compute_torch_reach(&inputs->fogs[i]);
        occlusions[i] = (f32v){};
        packets |= UINT64_C(1) << i;
    }
    lit.packets = packets;
    if (packets != 0) sample_cube_shadows(streak->shadows, inputs->surfaces, &lit, occlusions);
    FOR_EACH_PACKET(i, packets)
        radiances[i] = add_scaled3(radiances[i], splat3(streak->light.color), strengths[i] * (1.0F - occlusions[i]));
}

STAGE void add_streaks(const streak_light_set *set, const lighting_inputs *inputs, vec3v radiances[restrict]) {
    for (int i = 0; i < set->lights.count; i++)
        if (streak_light_may_reach(set, &set->lights.items[i], inputs->bounds))
            add_streak(&set->lights.items[i], inputs, radiances);
}
