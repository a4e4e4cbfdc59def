/* The view volume of a camera or of a shadow page, and its projection to pixels. Row 0 is the top row, and the center
 * of pixel (x, y) is at (x + 0.5, y + 0.5). */
#pragma once

#include "core/frame/frame.h"
#include "core/math/pixel_rect.h"

enum { FRUSTUM_PLANE_COUNT = 6 };

typedef struct {
    vec3s position, right, up, forward;
    bool is_orthographic;
    float focal_length; /* Pixels per meter: at a depth of 1, or at any depth if orthographic. */
    vec2s center;       /* The pixel position of the optical axis. */
    int width, height;
    float near, far;
    bool is_mirrored;    /* It looks up through a horizontal mirror, and excludes what is not above that. */
    float mirror_height; /* Meters. */
    vec4s planes[FRUSTUM_PLANE_COUNT]; /* Facing inward, relative to `position`. Set by frustum_update_planes. */
} view_frustum;

view_frustum frustum_make_from_camera(const frame_camera *camera, int width, int height);
/* Returns the part of `view` that projects to `rect`, which becomes its whole image. */
view_frustum frustum_crop(const view_frustum *view, pixel_rect rect);
/* Returns `view` with half as many pixels in each direction. */
view_frustum frustum_halve(const view_frustum *view);
/* Returns the perspective `view` as a horizontal mirror at `height` reflects it. Its image is upside down, which keeps
 * the winding of triangles. */
view_frustum frustum_mirror(const view_frustum *view, float height);
/* Sets `forward`, and a horizontal `right` and its `up`. For a view straight down, `up` is -z. */
void frustum_set_direction(view_frustum *view, vec3s direction);
void frustum_update_planes(view_frustum *view);

/* Returns the unit vector of cube face `index`, in the order +x, -x, +y, -y, +z, -z. */
static inline vec3s frustum_get_cube_direction(int index) {
    vec3s direction = glms_vec3_zero();
    direction.raw[index / 2] = index % 2 ? -1 : 1;
    return direction;
}

bool frustum_intersects_aabb(const view_frustum *view, const aabb *box);
/* Returns false if the sphere is outside `view`, or so small that it lies between pixel centers. */
bool frustum_may_sample_sphere(const view_frustum *view, vec3s center, float radius);
/* Returns the pixels that `box` may cover; the width is 0 if there are none. */
pixel_rect frustum_project_aabb(const view_frustum *view, const aabb *box);
/* The same for the convex hull of `points`. It is the whole image if any is nearer than the near plane. */
pixel_rect frustum_project_points(const view_frustum *view, const vec3s *points, int count);
/* Returns the cells of `bounds` under the part of `view` that lies between the heights 0 and `max_height`. */
cell_rect frustum_compute_ground_cells(const view_frustum *view, cell_rect bounds, float max_height);

/* Returns the map from `local` space to (x * w, y * w, depth), where w is the depth, or 1 if `view` is orthographic. */
affine_transform frustum_make_screen_transform(const view_frustum *view, const affine_transform *local);

static inline float frustum_compute_depth(const view_frustum *view, vec3s point) {
    return glms_vec3_dot(glms_vec3_sub(point, view->position), view->forward);
}

static inline vec3s frustum_get_focus(const view_frustum *view, const frame_camera *camera) {
    return view->is_orthographic ? aabb_get_center(&camera->focus_bounds) : camera->target;
}

/* Returns a vector from `position` toward the viewer. It is not normalized. */
static inline vec3s frustum_compute_view_vector(const view_frustum *view, vec3s position) {
    return view->is_orthographic ? glms_vec3_negate(view->forward) : glms_vec3_sub(view->position, position);
}

static inline float frustum_compute_pixels_per_meter(const view_frustum *view, vec3s position) {
    if (view->is_orthographic) return view->focal_length;
    return view->focal_length / MAX(glms_vec3_distance(view->position, position), view->near);
}

/* Returns the pixel position of `point` as x and y, and its depth as z. Under perspective, x and y are valid only if
 * that depth is positive. */
static inline vec3s frustum_project_point(const view_frustum *view, vec3s point) {
    const vec3s offset = glms_vec3_sub(point, view->position);
    const float depth = glms_vec3_dot(offset, view->forward);
    const float scale = view->is_orthographic ? view->focal_length : view->focal_length / depth;
    return (vec3s){{view->center.x + scale * glms_vec3_dot(offset, view->right),
                    view->center.y - scale * glms_vec3_dot(offset, view->up), depth}};
}

/* Returns the index, in rows of `view->width`, of the pixel that contains `projected`, a result of
 * frustum_project_point. Returns -1 if it is outside the image or before the near plane. */
static inline int frustum_find_pixel_index(const view_frustum *view, vec3s projected) {
    const bool is_inside = projected.z >= view->near && projected.x >= 0 && projected.x < (float)view->width &&
                           projected.y >= 0 && projected.y < (float)view->height;
    return is_inside ? (int)projected.y * view->width + (int)projected.x : -1;
}

/* Returns the offset from the optical axis of the pixel position (`x`, `y`), at a depth of 1. */
static inline vec3s frustum_compute_pixel_offset(const view_frustum *view, float x, float y) {
    return glms_vec3_add(glms_vec3_scale(view->right, (x - view->center.x) / view->focal_length),
                         glms_vec3_scale(view->up, (view->center.y - y) / view->focal_length));
}

/* Returns the point at `depth` behind the pixel position (`x`, `y`). */
static inline vec3s frustum_unproject(const view_frustum *view, float x, float y, float depth) {
    const vec3s offset = glms_vec3_scale(frustum_compute_pixel_offset(view, x, y), view->is_orthographic ? 1 : depth);
    return glms_vec3_add(view->position, glms_vec3_add(offset, glms_vec3_scale(view->forward, depth)));
}
