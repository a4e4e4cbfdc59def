/* Attribute interpolation in 2D homogeneous coordinates (Olano and Greer), which needs no clipping: an attribute
 * divided by w is a linear function of the pixel position. */
#pragma once

#include "core/math/vec3d.h"
#include "render/geometry/view_frustum.h"

/* `value` is that at the origin of the screen_triangle. */
typedef struct {
    float value, dx, dy;
} screen_plane;

typedef struct {
    vec2s origin;
    /* For each vertex, the plane of its barycentric weight over w, as (dx, dy, value), before `scale` is applied. */
    vec3d edges[3];
    screen_plane inverse_w;
    screen_plane weights[2]; /* The barycentric weights of the second and third vertices, over w. */
    double scale;            /* 1 / the determinant: negative for a front face, and 0 for a degenerate triangle. */
} screen_triangle;

/* `coefficients` are (dx, dy, value). */
static inline screen_plane screen_plane_make(vec3d coefficients, double scale) {
    return (screen_plane){(float)(coefficients.z * scale), (float)(coefficients.x * scale),
                          (float)(coefficients.y * scale)};
}

/* `vertices` are the results of a screen transform of `view`. Planes are most accurate near the pixel `origin`. */
static inline screen_triangle screen_triangle_make(const view_frustum *view, const vec3s vertices[3], vec2s origin) {
    vec3d rows[3];
    for (int i = 0; i < 3; i++) {
        const double w = view->is_orthographic ? 1 : vertices[i].z;
        rows[i] = (vec3d){vertices[i].x - origin.x * w, vertices[i].y - origin.y * w, w};
    }
    vec3d weights[3];
    for (int i = 0; i < 3; i++) weights[i] = vec3d_cross(rows[(i + 1) % 3], rows[(i + 2) % 3]);
    const double determinant = vec3d_dot(rows[0], weights[0]);
    constexpr double MIN_DETERMINANT = 1e-12;
    const double scale = fabs(determinant) > MIN_DETERMINANT ? 1 / determinant : 0;
    const vec3d sum = {weights[0].x + weights[1].x + weights[2].x, weights[0].y + weights[1].y + weights[2].y,
                       weights[0].z + weights[1].z + weights[2].z};
    return (screen_triangle){origin,
                             {weights[0], weights[1], weights[2]},
                             screen_plane_make(sum, scale),
                             {screen_plane_make(weights[1], scale), screen_plane_make(weights[2], scale)},
                             scale};
}

/* Returns the plane of an attribute over w, given its values at the three vertices. Differences from the first avoid
 * cancellation. */
static inline screen_plane screen_triangle_interpolate(const screen_triangle *triangle, float first, float second,
                                                       float third) {
    const screen_plane base = triangle->inverse_w, b = triangle->weights[0], c = triangle->weights[1];
    const float to_second = second - first, to_third = third - first;
    return (screen_plane){first * base.value + (to_second * b.value + to_third * c.value),
                          first * base.dx + (to_second * b.dx + to_third * c.dx),
                          first * base.dy + (to_second * b.dy + to_third * c.dy)};
}

/* Returns the plane of 1 / depth, or of the depth itself if `view` is orthographic. */
static inline screen_plane screen_triangle_interpolate_depth(const screen_triangle *triangle, const view_frustum *view,
                                                             const vec3s vertices[3]) {
    if (!view->is_orthographic) return triangle->inverse_w;
    return screen_triangle_interpolate(triangle, vertices[0].z, vertices[1].z, vertices[2].z);
}
