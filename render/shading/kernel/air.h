/* Samples the fog and the roofs at points in the air, for particles. */
#pragma once

#include "render/shading/kernel/fog.h"
#include "render/shading/kernel/shadow.h"

static void sample_air(const shading_context *context, air_sample *samples, int count) {
    const view_frustum *view = context->view;
    const cell_entry *cursor = make_cell_cursor();
    for (int first = 0; first < count; first += LANE_COUNT) {
        const lane_mask mask = get_lane_indices() < count - first;
        const int lane_count = MIN(LANE_COUNT, count - first);
        vec3v position = {};
        for (int lane = 0; lane < lane_count; lane++) {
            position.x[lane] = samples[first + lane].position.x;
            position.y[lane] = samples[first + lane].position.y;
            position.z[lane] = samples[first + lane].position.z;
        }
        const f32v depth =
            clamp(dot3(subtract3(position, splat3(view->position)), splat3(view->forward)), view->near, view->far);
        const f32v visibility =
            sample_fog(context, position.x, position.z, compute_pixel_size(view, depth), mask, (lane_mask){}, &cursor)
                .visible;
        f32v occlusion = {};
        if (context->rain_map) {
            const map_receiver receiver = make_rain_receiver(view, position, (vec3v){}, (f32v){}, depth);
            pixel_set visible;
            visible.masks[0] = mask & (visibility > 0);
            visible.packets = mark_packet(0, visible.masks[0]);
            sample_virtual_map(context->rain_map, &receiver, &visible, &occlusion);
        }
        for (int lane = 0; lane < lane_count; lane++) {
            samples[first + lane].visibility = visibility[lane];
            samples[first + lane].exposure = 1 - occlusion[lane];
        }
    }
}
