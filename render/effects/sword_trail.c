/* The arc of light behind a swinging sword, as a strip of quads. */
#include "render/effects/overlay_pass.h"

void sword_trail_draw(const overlay_pass *pass) {
    const frame_trail *trail = &pass->context->frame->shatter.trail;
    if (trail->strength == 0) return;
    air_sample tips[TRAIL_EDGE_COUNT];
    for (int edge = 0; edge < TRAIL_EDGE_COUNT; edge++)
        tips[edge] = (air_sample){.position = trail->tip_positions[edge]};
    pass->kernel->sample_air(pass->context, tips, TRAIL_EDGE_COUNT);
    for (int edge = 0; edge + 1 < TRAIL_EDGE_COUNT; edge++) {
        overlay_vertex vertices[4];
        for (int i = 0; i < COUNT_OF(vertices); i++) {
            const int index = edge + i / 2;
            const bool is_tip = i == 1 || i == 2;
            vertices[i] = (overlay_vertex){is_tip ? trail->tip_positions[index] : trail->base_positions[index],
                                           {{(float)index / (float)(TRAIL_EDGE_COUNT - 1), is_tip}}};
        }
        const float visibility = MIN(tips[edge].visibility, tips[edge + 1].visibility);
        const overlay_style style = {OVERLAY_TRAIL, .color = glms_vec3_broadcast(trail->strength * visibility)};
        overlay_pass_draw_polygon(pass, &style, vertices, COUNT_OF(vertices));
    }
}
