/* Footprints in snow: a height field from the signed distance to the outline of a boot. */
#pragma once

#include "render/shading/kernel/local_weather.h"
#include "render/shading/kernel/weather_coverage.h"

/* The height field is evaluated at a point, and at one step from it along x and along z. */
constexpr int RELIEF_SAMPLE_COUNT = 3;
constexpr float RELIEF_STEP = 0.004F; /* Meters. */

/* The union of the footprints at a packet. Both members are in fractions of the depth of a new footprint. */
typedef struct {
    f32v depths[RELIEF_SAMPLE_COUNT], rim_heights[RELIEF_SAMPLE_COUNT];
} footprint_packet;

/* Returns an estimate of the signed distance to an ellipse with `radii` about the origin. */
LANES_INLINE f32v compute_ellipse_distance(f32v x, f32v y, vec2s radii) {
    return (compute_length(x * (1 / radii.x), y * (1 / radii.y)) - 1.0F) * radii.y;
}

/* Returns the signed distance to a boot of length 1. `forward` and `outward` are from its center. */
LANES_INLINE f32v compute_boot_distance(f32v forward, f32v outward) {
    constexpr float SOLE_CENTER = 0.17F;
    constexpr vec2s SOLE_RADII = {{0.34F, 0.215F}};
    constexpr float HEEL_CENTER = -0.32F;
    constexpr vec2s HEEL_RADII = {{0.19F, 0.165F}};
    constexpr float CURVATURE = 0.28F; /* The toe and the heel bend inward. */
    constexpr float BLEND_WIDTH = 0.12F;
    const f32v across = outward + CURVATURE * forward * forward;
    const f32v sole = compute_ellipse_distance(forward - SOLE_CENTER, across, SOLE_RADII);
    const f32v heel = compute_ellipse_distance(forward - HEEL_CENTER, across, HEEL_RADII);
    const f32v overlap = at_least(BLEND_WIDTH - absolute(sole - heel), 0);
    return minimum(sole, heel) - overlap * overlap * (0.25F / BLEND_WIDTH);
}

/* Merges `footprint` into `result` in the lanes of `mask`. */
LANES_INLINE void add_footprint(const frame_footprint *footprint, vec3v position, f32v pixel_size, lane_mask mask,
                                footprint_packet *result) {
    /* In lengths of the footprint. Its wall widens as it fills. */
    constexpr float NEW_WALL_WIDTH = 0.09F;
    constexpr float FILLED_WALL_WIDTH = 0.22F;
    constexpr float RIM_WIDTH = 0.2F;
    constexpr float OUTLINE_NOISE = 0.022F;
    constexpr float NOISE_FREQUENCY = 9;
    constexpr float RIM_HEIGHT = 0.22F;
    constexpr float TREAD_FREQUENCY = 9;
    constexpr float TREAD_HEIGHT = 0.09F;
    const float scale = 1 / footprint->length, side = footprint->is_left ? -1 : 1;
    const vec2s axis = glms_vec2_scale(footprint->direction, scale);
    const f32v blur = pixel_size * scale;
    const f32v wall_width = glm_lerp(FILLED_WALL_WIDTH, NEW_WALL_WIDTH, footprint->depth) + at_most(0.7F * blur, 0.3F);
    const f32v depth = zero_unless(mask, footprint->depth * saturate(2.0F - blur));
    const f32v noise_amplitude = OUTLINE_NOISE * saturate(1.5F - (2 * NOISE_FREQUENCY) * blur);
    const f32v tread_height =
        (TREAD_HEIGHT * footprint->depth * footprint->depth) * saturate(1.5F - (4 * TREAD_FREQUENCY) * blur);
    const uint32_t seed = (uint32_t)(int32_t)(1000 * (footprint->position.x - footprint->position.y)) * HASH_MIX;
    for (int i = 0; i < RELIEF_SAMPLE_COUNT; i++) {
        const f32v x = zero_unless(mask, position.x - footprint->position.x) + (i == 1 ? RELIEF_STEP : 0);
        const f32v z = zero_unless(mask, position.z - footprint->position.y) + (i == 2 ? RELIEF_STEP : 0);
        const f32v forward = x * axis.x + z * axis.y, outward = side * (z * axis.x - x * axis.y);
        const f32v noise = sample_smooth_noise(NOISE_FREQUENCY * forward, NOISE_FREQUENCY * outward, seed);
        const f32v distance = compute_boot_distance(forward, outward) + noise_amplitude * noise;
        const f32v rim = smooth(1.0F - absolute(distance * (2 / RIM_WIDTH) - 1.0F));
        const f32v phase = TREAD_FREQUENCY * (forward + 0.5F * absolute(outward));
        const f32v tread = tread_height * smooth(2.0F * absolute(phase - round_down(phase) - 0.5F));
        result->depths[i] =
            maximum(result->depths[i], depth * minimum(smooth(0.5F - distance / wall_width), 1.0F - tread));
        result->rim_heights[i] = maximum(result->rim_heights[i], (RIM_HEIGHT * footprint->depth) * depth * rim);
    }
}

/* Sets the `results` of the packets of `pixels` that are near a footprint, and returns those packets. */
STAGE packet_set evaluate_footprints(const shading_context *context, const surface_packet surfaces[],
                                     const pixel_set *pixels, footprint_packet results[restrict]) {
    constexpr float MAX_HEIGHT = 0.15F; /* The hero walks at height 0, and through paving up to this. */
    constexpr float MIN_UP = 0.7F;
    const frame_weather *weather = &context->frame->weather;
    const aabb bounds = compute_bounds(surfaces, pixels);
    packet_set packets = 0;
    for (int index = 0; index < weather->footprint_count; index++) {
        if (!is_near_on_ground(&bounds, &context->constants.footprint_bounds[index / FOOTPRINT_GROUP_SIZE], 0)) {
            index += FOOTPRINT_GROUP_SIZE - 1;
            continue;
        }
        const frame_footprint *footprint = &weather->footprints[index];
        const aabb extent = footprint_get_bounds(footprint);
        if (!is_near_on_ground(&bounds, &extent, 0)) continue;
        FOR_EACH_PACKET(i, pixels->packets) {
            const vec3v position = surfaces[i].position;
            const lane_mask mask = pixels->masks[i] & (position.x >= extent.min.x) & (position.x <= extent.max.x) &
                                   (position.z >= extent.min.z) & (position.z <= extent.max.z) &
                                   (absolute(position.y) < MAX_HEIGHT) & (surfaces[i].normal.y > MIN_UP);
            if (!has_any(mask)) continue;
            if (!(packets >> i & 1)) results[i] = (footprint_packet){};
            packets |= (packet_set)1 << i;
            add_footprint(footprint, position, compute_ground_pixel_size(context->view, &surfaces[i]), mask,
                          &results[i]);
        }
    }
    return packets;
}

/* Returns the height of the snow's surface at `sample_index`, in fractions of the depth of a new footprint. */
LANES_INLINE f32v compute_footprint_height(const footprint_packet *footprints, int sample_index) {
    const f32v depth = footprints->depths[sample_index];
    return footprints->rim_heights[sample_index] * (1.0F - depth) - depth;
}
