/* Blends small translucent triangles over the shaded image: flames, sparks, dust, rain, snow and guides. Coverage is
 * decided by homogeneous edge functions, so triangles need no clipping, and those that share an edge never overlap. */
#pragma once

#include "render/shading/kernel/color.h"
#include "render/shading/kernel/pattern.h"
#include "render/shading/kernel/visibility.h"

typedef struct {
    screen_plane edges[3]; /* Positive inside. */
    screen_plane depth, u, v;
    float min_y, max_y;
} overlay_setup;

/* A teardrop that is white at its heart. */
LANES_INLINE vec3v evaluate_flame(f32v u, f32v v, float lean) {
    const f32v rise = 0.5F * v + 0.5F, width = 2.4F * square_root(at_least(rise, 0)) * (1.0F - rise) + 1e-3F;
    const f32v across = (u - lean * rise * rise) / width;
    const f32v heat = saturate(1.0F - across * across) * saturate(8.0F * rise) * (1.15F - 0.75F * rise);
    return (vec3v){saturate(3.0F * heat), saturate(1.5F * heat - 0.12F), saturate(1.6F * heat - 0.75F)};
}

LANES_INLINE vec3v evaluate_trail(f32v u, f32v v) {
    static const vec3s EMBER = {{1, 0.6F, 0.25F}}, WHITE_HOT = {{1, 0.97F, 0.88F}};
    const f32v edge = smoothstep(0.8F, 0.97F, v),
               glow = (0.4F * smoothstep(0, 0.8F, v) + 0.9F * edge) * saturate(40.0F * (1.0F - v));
    return scale3(mix3(splat3(EMBER), splat3(WHITE_HOT), maximum(edge, 0.4F * u)), glow * u * u);
}

/* Returns the coverage of a thin ring. Where it would be narrower than a pixel, it is wider and fainter. */
LANES_INLINE f32v evaluate_ring(f32v u, f32v v, f32v du_dx, f32v du_dy, f32v dv_dx, f32v dv_dy) {
    constexpr float RADIUS = 0.7F;
    constexpr float HALF_WIDTH = 0.09F;
    const f32v radius = compute_length(u, v) + 1e-6F;
    const f32v pixel_size = compute_length(u * du_dx + v * dv_dx, u * du_dy + v * dv_dy) / radius;
    const f32v half_width = HALF_WIDTH + pixel_size;
    return saturate(1.0F - absolute(radius - RADIUS) / half_width) * saturate(8.0F * (1.0F - radius)) *
           (HALF_WIDTH + 0.3F * pixel_size) / half_width;
}

/* A disc whose outline and shading two octaves of noise displace. `clearance` is the distance to the surface behind. */
LANES_INLINE vec3v blend_dust(const overlay_style *style, vec3v background, f32v u, f32v v, f32v clearance) {
    const float offset = 64 * style->parameter;
    /* The octaves are rotated against each other, which hides their lattices. */
    const f32v coarse = sample_noise(2.1F * u + 1.0F * v + offset, 2.1F * v - 1.0F * u + offset);
    const f32v fine = sample_noise(4.7F * u - 3.4F * v - offset, 4.7F * v + 3.4F * u + offset);
    const f32v noise = 0.68F * coarse + 0.32F * fine, disc = saturate(1.0F - u * u - v * v);
    const f32v density = smooth(disc * (0.7F + 0.85F * noise + 0.3F * disc));
    const f32v brightness = saturate(0.5F + 0.6F * v + 0.35F * coarse + 0.4F * fine);
    const vec3v color = mix3(splat3(style->shade_color), splat3(style->color), brightness);
    return mix3(background, color, style->opacity * density * saturate(clearance * (1 / style->fade_depth)));
}

/* Returns `background` under the overlay. `clearance` is the distance to the surface behind it. */
LANES_INLINE vec3v blend_overlay(const overlay_style *style, vec3v background, f32v u, f32v v, f32v du_dx, f32v du_dy,
                                 f32v dv_dx, f32v dv_dy, f32v clearance) {
    const vec3v color = splat3(style->color);
    switch (style->shape) {
    case OVERLAY_FILL: break;
    case OVERLAY_TINT:
        return mix3(background, color, style->opacity * (1.0F - (1 - style->parameter) * compute_length(u, v)));
    case OVERLAY_LINE: {
        const f32v pixel_distance = absolute(u) / (compute_length(du_dx, du_dy) + 1e-9F);
        return add_scaled3(background, color, saturate(style->parameter + 0.5F - pixel_distance));
    }
    case OVERLAY_HALO: {
        const f32v falloff = saturate(1.0F - compute_length(u, v));
        return add_scaled3(background, color, falloff * falloff);
    }
    case OVERLAY_MOON: {
        const f32v coverage = saturate((1.0F - compute_length(u, v)) / (compute_length(du_dx, du_dy) + 1e-9F));
        const f32v plains =
            smoothstep(-0.3F, 0.6F, sample_noise(1.9F * u + 3.3F, 1.9F * v) + 0.4F * sample_noise(5.0F * v, 5.0F * u));
        return add_scaled3(background, color, coverage * (1.0F - 0.3F * plains));
    }
    case OVERLAY_FLAME: return add3(background, multiply3(color, evaluate_flame(u, v, style->parameter)));
    case OVERLAY_TRAIL: return add3(background, multiply3(color, evaluate_trail(u, v)));
    case OVERLAY_STREAK:
        return mix3(background, color,
                    at_most((1.4F * style->opacity) * saturate(1.0F - v - absolute(u)) * saturate(10.0F * v), 1));
    case OVERLAY_FLAKE: {
        /* A flake is never darker than lamplit snow behind it. */
        const vec3v lighter = {maximum(color.x, background.x), maximum(color.y, background.y),
                               maximum(color.z, background.z)};
        return mix3(background, lighter, style->opacity * saturate(1.6F - 1.6F * (u * u + v * v)));
    }
    case OVERLAY_RING: return mix3(background, color, style->opacity * evaluate_ring(u, v, du_dx, du_dy, dv_dx, dv_dy));
    case OVERLAY_DUST: return blend_dust(style, background, u, v, clearance);
    }
    return add3(background, color);
}

/* Returns false if the triangle is degenerate or behind the viewer. Its planes have their origin at `view->center`. */
static bool set_up_overlay(const view_frustum *view, const overlay_vertex vertices[3], overlay_setup *setup) {
    const affine_transform identity = TRANSFORM_IDENTITY;
    affine_transform to_screen = frustum_make_screen_transform(view, &identity);
    to_screen.origin = view->is_orthographic ? vec3_make(view->center.x, view->center.y, 0) : glms_vec3_zero();
    vec3s screen[3];
    int behind_count = 0;
    setup->min_y = INFINITY;
    setup->max_y = -INFINITY;
    for (int i = 0; i < 3; i++) {
        screen[i] = transform_apply_to_point(&to_screen, glms_vec3_sub(vertices[i].position, view->position));
        behind_count += screen[i].z < view->near;
        const float y = view->is_orthographic ? screen[i].y : screen[i].y / MAX(screen[i].z, view->near);
        setup->min_y = MIN(setup->min_y, y);
        setup->max_y = MAX(setup->max_y, y);
    }
    const float height = (float)view->height;
    setup->min_y = behind_count > 0 ? 0 : CLAMP(setup->min_y, 0.0F, height);
    setup->max_y = behind_count > 0 ? height : CLAMP(setup->max_y, 0.0F, height);
    if (behind_count == 3 || setup->min_y == setup->max_y) return false;
    const screen_triangle triangle = screen_triangle_make(view, screen, view->center);
    const double sign = copysign(1, triangle.scale);
    for (int i = 0; i < 3; i++) {
        const vec3d weight = triangle.edges[i];
        setup->edges[i] = (screen_plane){(float)(sign * weight.z), (float)(sign * weight.x), (float)(sign * weight.y)};
    }
    setup->depth = screen_triangle_interpolate_depth(&triangle, view, screen);
    setup->u = screen_triangle_interpolate(&triangle, vertices[0].uv.x, vertices[1].uv.x, vertices[2].uv.x);
    setup->v = screen_triangle_interpolate(&triangle, vertices[0].uv.y, vertices[1].uv.y, vertices[2].uv.y);
    return triangle.scale != 0;
}

/* The pixels of `row` from `first` to `end` - 1. */
typedef struct {
    int row, first, end;
} overlay_span;

LANES_INLINE void draw_overlay_span(const view_frustum *view, const overlay_style *style, const overlay_setup *setup,
                                    overlay_span span, const frame_target *target) {
    const int row = span.row, end = span.end;
    const f32v y = splat((float)row + 0.5F - view->center.y);
    for (int column = span.first; column < end; column += LANE_COUNT) {
        const i32v columns = get_lane_indices() + column;
        const f32v x = to_float(columns) + (0.5F - view->center.x), plane = evaluate_plane(setup->depth, x, y);
        const f32v depth = view->is_orthographic ? plane : 1.0F / plane, w = view->is_orthographic ? splat(1) : depth;
        const int offset = row * target->width + column;
        f32v scene_depth;
        i32v pixels;
        memcpy(&scene_depth, &target->depths[offset], sizeof scene_depth);
        const lane_mask mask = (columns < end) & (depth <= scene_depth) & (depth >= view->near);
        if (!has_any(mask)) continue;
        memcpy(&pixels, &target->pixels[offset], sizeof pixels);
        const f32v u = evaluate_plane(setup->u, x, y) * w, v = evaluate_plane(setup->v, x, y) * w;
        const float w_dx = view->is_orthographic ? 0 : setup->depth.dx,
                    w_dy = view->is_orthographic ? 0 : setup->depth.dy;
        const vec3v color =
            blend_overlay(style, unpack_color(pixels), u, v, (setup->u.dx - u * w_dx) * w, (setup->u.dy - u * w_dy) * w,
                          (setup->v.dx - v * w_dx) * w, (setup->v.dy - v * w_dy) * w, scene_depth - depth);
        pixels = choose_int(mask, with_surface_id(pack_color(color), get_surface_id(pixels)), pixels);
        memcpy(&target->pixels[offset], &pixels, sizeof pixels);
    }
}

STAGE void draw_overlay_spans(const view_frustum *restrict view, const overlay_style *restrict style,
                              const overlay_setup *restrict setup, const overlay_span *restrict spans, int count,
                              const frame_target *restrict target) {
    for (int i = 0; i < count; i++) draw_overlay_span(view, style, setup, spans[i], target);
}

static void draw_overlay(const view_frustum *view, const overlay_style *style, const overlay_vertex vertices[3],
                         const frame_target *target) {
    overlay_setup setup;
    if (!set_up_overlay(view, vertices, &setup)) return;
    /* An edge crosses row y at x = offset + slope * y. Both triangles that share it compute the same crossing. */
    float offsets[3], slopes[3];
    for (int i = 0; i < 3; i++) {
        const screen_plane edge = setup.edges[i];
        offsets[i] = edge.dx != 0 ? view->center.x + 0.5F - edge.value / edge.dx : 0;
        slopes[i] = edge.dx != 0 ? -edge.dy / edge.dx : 0;
    }
    /* Spans are drawn a few rows after they are found and prefetched, because each row is a cache miss. */
    constexpr int BATCH_SIZE = 16;
    overlay_span spans[BATCH_SIZE];
    int count = 0;
    const int end_row = MIN((int)setup.max_y + 1, target->height);
    for (int row = (int)setup.min_y; row < end_row; row++) {
        const float y = (float)row + 0.5F - view->center.y;
        float left = 0, right = (float)target->width;
        for (int i = 0; i < 3; i++) {
            const screen_plane edge = setup.edges[i];
            const float crossing = offsets[i] + slopes[i] * y;
            if (edge.dx > 0) left = MAX(crossing, left);
            if (edge.dx < 0) right = MIN(crossing, right);
            if (edge.dx == 0 && (edge.value + edge.dy * y < 0 || (edge.value + edge.dy * y == 0 && edge.dy < 0)))
                right = 0;
        }
        if (left < right) {
            spans[count] = (overlay_span){row, (int)left, (int)right};
            __builtin_prefetch(&target->depths[row * target->width + (int)left]);
            __builtin_prefetch(&target->pixels[row * target->width + (int)left]);
            count += (int)left < (int)right;
        }
        if (count < BATCH_SIZE && row + 1 < end_row) continue;
        draw_overlay_spans(view, style, &setup, spans, count, target);
        count = 0;
    }
}
