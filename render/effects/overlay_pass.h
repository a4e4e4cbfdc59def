/* What the effects that are blended over the shaded image read and write. */
#pragma once

#include "render/shading/kernel.h"

typedef struct {
    const shading_kernel *kernel;
    const shading_context *context;
    const frame_target *target;
} overlay_pass;

/* A triangle around the unit disc, for OVERLAY_FLAKE. */
constexpr vec2s OVERLAY_FLAKE_UVS[3] = {{{-1.732F, -1}}, {{1.732F, -1}}, {{0, 2}}};

/* Draws the convex polygon of `count` `vertices`. */
static inline void overlay_pass_draw_polygon(const overlay_pass *pass, const overlay_style *style,
                                             const overlay_vertex *vertices, int count) {
    for (int last = 2; last < count; last++) {
        const overlay_vertex triangle[] = {vertices[0], vertices[last - 1], vertices[last]};
        pass->kernel->draw_overlay(pass->context->view, style, triangle, pass->target);
    }
}

/* Draws the parallelogram `center` + u * `u_axis` + v * `v_axis`, for u and v from -1 to 1. */
static inline void overlay_pass_draw_quad(const overlay_pass *pass, const overlay_style *style, vec3s center,
                                          vec3s u_axis, vec3s v_axis) {
    overlay_vertex vertices[4];
    for (int i = 0; i < COUNT_OF(vertices); i++) {
        const vec2s uv = {{i == 1 || i == 2 ? 1 : -1, i >= 2 ? 1 : -1}};
        const vec3s offset = glms_vec3_add(glms_vec3_scale(u_axis, uv.x), glms_vec3_scale(v_axis, uv.y));
        vertices[i] = (overlay_vertex){glms_vec3_add(center, offset), uv};
    }
    overlay_pass_draw_polygon(pass, style, vertices, COUNT_OF(vertices));
}

/* Returns the depth in meters at which the haze of `position` is evaluated. */
static inline float overlay_pass_compute_haze_depth(const overlay_pass *pass, vec3s position) {
    const view_frustum *view = pass->context->view;
    return view->is_orthographic ? pass->context->constants.fixed_haze_depth : frustum_compute_depth(view, position);
}

/* Returns the fraction of the light that passes through `depth` meters of haze. */
static inline float overlay_pass_compute_transmittance(const overlay_pass *pass, float depth) {
    const float haze = pass->context->constants.haze_density * depth;
    return exp2f(-haze * haze);
}

void sight_overlay_draw(const overlay_pass *pass);
void sword_trail_draw(const overlay_pass *pass);
void dust_puffs_draw(const overlay_pass *pass);
void billboards_draw(const overlay_pass *pass);
void precipitation_draw(const overlay_pass *pass);
void rain_splashes_draw(const overlay_pass *pass);

/* Returns the color of raindrops in this frame, in sRGB. */
vec3s precipitation_get_rain_color(const overlay_pass *pass);
