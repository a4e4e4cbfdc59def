/* Lights a dust puff as a diffuse sphere, from samples on its upper and lower halves. The samples pass through the same
 * stages as pixels do, so dust has the scene's lights, shadows and haze. */
#pragma once

#include "render/shading/kernel/display.h"
#include "render/shading/kernel/lighting.h"

constexpr int DUST_SAMPLES_PER_HALF = 8;
constexpr int DUST_PACKET_COUNT = 2 * DUST_SAMPLES_PER_HALF / LANE_COUNT;

/* The samples are in two rings, the upper one first. Dust scatters light, so the lower normals do not face down. */
LANES_INLINE vec3v get_dust_normals(int packet) {
    static const float RING[DUST_SAMPLES_PER_HALF] = {1, 0.7071F, 0, -0.7071F, -1, -0.7071F, 0, 0.7071F};
    vec3v normals = {};
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        const int sample = packet * LANE_COUNT + lane;
        const bool is_upper = sample < DUST_SAMPLES_PER_HALF;
        normals.x[lane] = (is_upper ? 0.6F : 1) * RING[sample % DUST_SAMPLES_PER_HALF];
        normals.y[lane] = is_upper ? 0.8F : 0;
        normals.z[lane] = (is_upper ? 0.6F : 1) * RING[(sample + 2) % DUST_SAMPLES_PER_HALF];
    }
    return normals;
}

/* Returns the mean of the samples from `first` on, in one half. The order of the sum does not depend on LANE_COUNT. */
LANES_INLINE vec3s average_dust_samples(const vec3v values[], int first) {
    vec3s sum = glms_vec3_zero();
    for (int sample = first; sample < first + DUST_SAMPLES_PER_HALF; sample++)
        sum = glms_vec3_add(sum, get_lane3(values[sample / LANE_COUNT], sample % LANE_COUNT));
    return glms_vec3_divs(sum, DUST_SAMPLES_PER_HALF);
}

LANES_INLINE vec3s encode_dust_color(vec3s radiance) {
    return get_lane3(encode_srgb3(compress_highlights(splat3(radiance))), 0);
}

static void light_dust(const shading_context *context, const frame_dust_puff *puff, overlay_style *style) {
    constexpr float UNDERSIDE_TRANSMITTANCE = 0.75F;
    constexpr float SAMPLE_RADIUS = 0.6F; /* A fraction of the puff's. */
    const shading_constants *constants = &context->constants;
    const view_frustum *view = context->view;
    surface_packet surfaces[DUST_PACKET_COUNT];
    fog_packet fogs[DUST_PACKET_COUNT];
    material_buffer materials;
    materials.specular_packets = 0;
    pixel_set samples = {.packets = (UINT64_C(1) << DUST_PACKET_COUNT) - 1};
    for (int i = 0; i < DUST_PACKET_COUNT; i++) {
        const vec3v normal = get_dust_normals(i);
        samples.masks[i] = get_lane_indices() >= 0;
        surfaces[i] = (surface_packet){
            .mask = samples.masks[i],
            .depth = splat(MAX(frustum_compute_depth(view, puff->position), view->near)),
            .position = add_scaled3(splat3(puff->position), normal, splat(SAMPLE_RADIUS * puff->radius)),
            .normal = normal,
            .face_normal = normal};
        fogs[i] = make_clear_fog();
        const vec3v albedo =
            scale3(splat3(puff->color), choose(normal.y > 0, splat(1), splat(UNDERSIDE_TRANSMITTANCE)));
        const vec3v ambient = compute_ambient(constants, normal.y);
        materials.packets[i] =
            (material_packet){.diffuse = albedo, .emission = multiply3(albedo, ambient), .normal = normal};
    }
    const pixel_rect image = {0, 0, view->width, view->height};
    vec3v radiances[TILE_PACKET_COUNT];
    const aabb bounds = compute_bounds(surfaces, &samples);
    compute_radiances(context, image, &(lighting_inputs){surfaces, fogs, &materials, &samples, .bounds = &bounds},
                      radiances);
    if (constants->haze_density > 0) apply_haze(context, surfaces, nullptr, samples.packets, radiances);
    apply_camera_exposure(constants, samples.packets, radiances);
    style->color = encode_dust_color(average_dust_samples(radiances, 0));
    style->shade_color = encode_dust_color(average_dust_samples(radiances, DUST_SAMPLES_PER_HALF));
}
