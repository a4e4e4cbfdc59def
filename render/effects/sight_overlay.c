/* The hero's visibility polygon, view cones and other tints: translucent fills on the ground, with outlines. */
#include "render/effects/overlay_pass.h"

static constexpr double HEIGHT = 0.02;               /* Meters above the ground. */
static constexpr float PIXELS_PER_HALF_WIDTH = 1200; /* Of the image's shorter dimension. */
static constexpr float MIN_HALF_WIDTH = 0.4F;        /* Pixels. */
static constexpr float MAX_FORESHORTENING = 2.5F;

static vec3s make_overlay_position(ground_point point) {
    return vec3_make(point.x, HEIGHT, point.z);
}

/* Draws a strip on the ground that is wider than the line. The kernel cuts it to its width in pixels. */
static void draw_line(const overlay_pass *pass, const overlay_style *style, vec3s from, vec3s to) {
    const vec3s side = glms_vec3_normalize((vec3s){{from.z - to.z, 0, to.x - from.x}});
    overlay_vertex vertices[4];
    for (int i = 0; i < COUNT_OF(vertices); i++) {
        const vec3s end = i < 2 ? from : to;
        const float half_width =
            MAX_FORESHORTENING * (style->parameter + 0.5F) / frustum_compute_pixels_per_meter(pass->context->view, end);
        const float offset = i == 0 || i == 3 ? half_width : -half_width;
        vertices[i] = (overlay_vertex){glms_vec3_add(end, glms_vec3_scale(side, offset)), {{offset, 0}}};
    }
    overlay_pass_draw_polygon(pass, style, vertices, COUNT_OF(vertices));
}

/* Returns true if both coordinates are on the same edge of a cell, where a wall is outline enough. */
static bool is_on_grid_line(double a, double b) {
    constexpr double EPSILON = 0.01;
    const double line = floor(a) + 0.5;
    return fabs(a - line) < EPSILON && fabs(b - line) < EPSILON;
}

static void draw_outline(const overlay_pass *pass, const ground_point *polygon, int count, vec3s color) {
    const float image_size = (float)MIN(pass->target->width, pass->target->height);
    const overlay_style outline = {OVERLAY_LINE, color,
                                   .parameter = MAX(MIN_HALF_WIDTH, image_size / PIXELS_PER_HALF_WIDTH)};
    for (int i = 0; i < count; i++) {
        const ground_point from = polygon[i], to = polygon[(i + 1) % count];
        if (!is_on_grid_line(from.x, to.x) && !is_on_grid_line(from.z, to.z) && point_compute_distance(from, to) > 0)
            draw_line(pass, &outline, make_overlay_position(from), make_overlay_position(to));
    }
}

static void draw_tint(const overlay_pass *pass, const frame_tint *tint, const ground_point *polygon) {
    constexpr float RIM_OPACITY_FRACTION = 0.4F;
    const overlay_style style = {OVERLAY_TINT, tint->color, tint->opacity, .parameter = RIM_OPACITY_FRACTION};
    const double uv_scale = tint->cone_radius > 0 ? 1 / tint->cone_radius : 0;
    for (int last = 2; last < tint->count; last++) {
        const ground_point points[] = {polygon[0], polygon[last - 1], polygon[last]};
        overlay_vertex triangle[COUNT_OF(points)];
        for (int i = 0; i < COUNT_OF(points); i++)
            triangle[i] = (overlay_vertex){
                vec3_make(points[i].x, tint->height, points[i].z),
                {{(float)(uv_scale * (points[i].x - polygon[0].x)), (float)(uv_scale * (points[i].z - polygon[0].z))}}};
        overlay_pass_draw_polygon(pass, &style, triangle, COUNT_OF(triangle));
    }
    if (tint->cone_radius > 0) draw_outline(pass, polygon, tint->count, glms_vec3_scale(tint->color, tint->opacity));
}

void sight_overlay_draw(const overlay_pass *pass) {
    const frame_data *frame = pass->context->frame;
    const ground_point *polygon = frame->fog.visibility_polygon;
    const int count = frame->fog.visibility_vertex_count;
    const overlay_style fill = {OVERLAY_FILL, .color = {{0.055F, 0.04F, 0.02F}}};
    for (int i = 0; i < count; i++) {
        const overlay_vertex wedge[] = {{.position = make_overlay_position(frame->hero.position)},
                                        {.position = make_overlay_position(polygon[i])},
                                        {.position = make_overlay_position(polygon[(i + 1) % count])}};
        overlay_pass_draw_polygon(pass, &fill, wedge, COUNT_OF(wedge));
    }
    draw_outline(pass, polygon, count, (vec3s){{0.5F, 0.4F, 0.24F}});
    const frame_guides *guides = &frame->guides;
    for (int i = 0; i < guides->tint_count; i++)
        draw_tint(pass, &guides->tints[i], &guides->vertices[guides->tints[i].first]);
}
