#include "render/geometry/view_frustum.h"

#include "core/base/memory.h"

static constexpr float MIN_NEAR = 0.05F;
static constexpr float MIN_FAR = 200; /* Meters. */
static constexpr float NEAR_PER_DISTANCE = 0.02F;
static constexpr float FAR_PER_DISTANCE = 4;
static constexpr float TOP_DOWN_HEIGHT = 1000; /* Meters above and below the ground that a top-down view includes. */
static constexpr float FIT_MARGIN = 1.04F;

static vec4s make_plane(vec3s normal, float offset) {
    return (vec4s){{normal.x, normal.y, normal.z, offset}};
}

/* Returns the plane through the edge of the image that is `pixels` from the optical axis, against `inward`. */
static vec4s make_side_plane(const view_frustum *view, vec3s inward, float pixels) {
    const float extent = pixels / view->focal_length;
    if (view->is_orthographic) return make_plane(inward, extent);
    return make_plane(glms_vec3_normalize(glms_vec3_add(inward, glms_vec3_scale(view->forward, extent))), 0);
}

void frustum_update_planes(view_frustum *view) {
    view->planes[0] = make_side_plane(view, view->right, view->center.x);
    view->planes[1] = make_side_plane(view, glms_vec3_negate(view->right), (float)view->width - view->center.x);
    view->planes[2] = make_side_plane(view, glms_vec3_negate(view->up), view->center.y);
    view->planes[3] = make_side_plane(view, view->up, (float)view->height - view->center.y);
    view->planes[4] = make_plane(view->forward, -view->near);
    view->planes[5] = make_plane(glms_vec3_negate(view->forward), view->far);
}

void frustum_set_direction(view_frustum *view, vec3s direction) {
    constexpr float MIN_SQUARED_LENGTH = 1e-10F;
    view->forward = glms_vec3_norm2(direction) > 0 ? glms_vec3_normalize(direction) : vec3_make(0, -1, 0);
    const vec3s horizontal = {{-view->forward.z, 0, view->forward.x}};
    view->right =
        glms_vec3_norm2(horizontal) > MIN_SQUARED_LENGTH ? glms_vec3_normalize(horizontal) : vec3_make(1, 0, 0);
    view->up = glms_vec3_cross(view->right, view->forward);
}

/* Returns the distance from `target` at which all of `bounds` is in the image. */
static float compute_fit_distance(const view_frustum *view, vec3s target, const aabb *bounds) {
    float distance = 0;
    for (int i = 0; i < 8; i++) {
        const vec3s offset = glms_vec3_sub(aabb_get_vertex(bounds, i), target);
        const float depth = view->focal_length * MAX(fabsf(glms_vec3_dot(offset, view->right)) / view->center.x,
                                                     fabsf(glms_vec3_dot(offset, view->up)) / view->center.y);
        distance = MAX(distance, FIT_MARGIN * depth - glms_vec3_dot(offset, view->forward));
    }
    return distance;
}

static void set_top_down(view_frustum *view, const aabb *bounds) {
    const vec3s center = aabb_get_center(bounds), size = glms_vec3_sub(bounds->max, bounds->min);
    view->is_orthographic = true;
    view->position = (vec3s){{center.x, TOP_DOWN_HEIGHT, center.z}};
    view->focal_length = MIN((float)view->width / size.x, (float)view->height / size.z);
    view->far = 2 * TOP_DOWN_HEIGHT;
    frustum_set_direction(view, vec3_make(0, -1, 0));
}

static void set_perspective(view_frustum *view, const frame_camera *camera) {
    view->position = camera->position;
    view->focal_length = MIN(view->center.x, view->center.y) / tanf(glm_rad(camera->fov) / 2);
    frustum_set_direction(view, glms_vec3_sub(camera->target, camera->position));
    if (camera->projection == PROJECTION_FITTED) {
        const float fit_distance = compute_fit_distance(view, camera->target, &camera->focus_bounds);
        view->position = glms_vec3_sub(camera->target, glms_vec3_scale(view->forward, fit_distance));
    }
    const float distance = glms_vec3_distance(view->position, camera->target);
    view->near = MAX(MIN_NEAR, NEAR_PER_DISTANCE * distance);
    view->far = MAX(MIN_FAR, FAR_PER_DISTANCE * distance);
}

view_frustum frustum_make_from_camera(const frame_camera *camera, int width, int height) {
    view_frustum view = {.center = {{(float)width / 2, (float)height / 2}}, .width = width, .height = height};
    if (camera->projection == PROJECTION_TOP_DOWN) {
        set_top_down(&view, &camera->focus_bounds);
    } else {
        set_perspective(&view, camera);
    }
    frustum_update_planes(&view);
    return view;
}

view_frustum frustum_crop(const view_frustum *view, pixel_rect rect) {
    view_frustum cropped = *view;
    cropped.center = (vec2s){{view->center.x - (float)rect.x, view->center.y - (float)rect.y}};
    cropped.width = rect.width;
    cropped.height = rect.height;
    frustum_update_planes(&cropped);
    return cropped;
}

view_frustum frustum_halve(const view_frustum *view) {
    view_frustum halved = *view;
    halved.focal_length /= 2;
    halved.center = glms_vec2_scale(view->center, 0.5F);
    halved.width = (view->width + 1) / 2;
    halved.height = (view->height + 1) / 2;
    frustum_update_planes(&halved);
    return halved;
}

view_frustum frustum_mirror(const view_frustum *view, float height) {
    view_frustum mirrored = *view;
    mirrored.position.y = 2 * height - view->position.y;
    mirrored.forward.y = -view->forward.y;
    mirrored.up = glms_vec3_cross(mirrored.right, mirrored.forward);
    mirrored.center.y = (float)view->height - view->center.y;
    mirrored.is_mirrored = true;
    mirrored.mirror_height = height;
    frustum_update_planes(&mirrored);
    return mirrored;
}

static float compute_plane_distance(vec4s plane, vec3s offset) {
    return plane.x * offset.x + plane.y * offset.y + plane.z * offset.z + plane.w;
}

bool frustum_intersects_aabb(const view_frustum *view, const aabb *box) {
    if (view->is_mirrored && box->max.y <= view->mirror_height) return false;
    const vec3s center = glms_vec3_sub(aabb_get_center(box), view->position);
    const vec3s half_size = glms_vec3_scale(glms_vec3_sub(box->max, box->min), 0.5F);
    for (int i = 0; i < FRUSTUM_PLANE_COUNT; i++) {
        const vec4s plane = view->planes[i];
        const float radius = fabsf(plane.x) * half_size.x + fabsf(plane.y) * half_size.y + fabsf(plane.z) * half_size.z;
        if (compute_plane_distance(plane, center) < -radius) return false;
    }
    return true;
}

/* Returns true if a pixel center lies within `radius` of `coordinate`, which is over -1. */
static bool has_pixel_center_near(float coordinate, float radius) {
    const float fraction = coordinate + 1 - (float)(int)(coordinate + 1);
    return fabsf(fraction - 0.5F) <= radius;
}

bool frustum_may_sample_sphere(const view_frustum *view, vec3s center, float radius) {
    const vec3s offset = glms_vec3_sub(center, view->position);
    for (int i = 0; i < FRUSTUM_PLANE_COUNT; i++)
        if (compute_plane_distance(view->planes[i], offset) < -radius) return false;
    const float depth = glms_vec3_dot(offset, view->forward);
    const float w = view->is_orthographic ? 1 : depth;
    if (2 * radius * view->focal_length >= w) return true;
    const float x = glms_vec3_dot(offset, view->right) / w, y = glms_vec3_dot(offset, view->up) / w;
    /* Perspective stretches a sphere that is off the axis. */
    const float elongation = view->is_orthographic ? 1 : 1 + x * x + y * y;
    constexpr float SNAP_MARGIN = 0.02F;
    const float pixel_radius = elongation * radius * view->focal_length / w + SNAP_MARGIN;
    return has_pixel_center_near(view->center.x + view->focal_length * x, pixel_radius) &&
           has_pixel_center_near(view->center.y - view->focal_length * y, pixel_radius);
}

static vec3s project_vector(const view_frustum *view, vec3s vector) {
    const float depth = glms_vec3_dot(vector, view->forward), w = view->is_orthographic ? 0 : depth;
    return (vec3s){{view->center.x * w + view->focal_length * glms_vec3_dot(vector, view->right),
                    view->center.y * w - view->focal_length * glms_vec3_dot(vector, view->up), depth}};
}

affine_transform frustum_make_screen_transform(const view_frustum *view, const affine_transform *local) {
    affine_transform screen = {project_vector(view, local->x), project_vector(view, local->y),
                               project_vector(view, local->z),
                               project_vector(view, glms_vec3_sub(local->origin, view->position))};
    if (view->is_orthographic)
        screen.origin = glms_vec3_add(screen.origin, vec3_make(view->center.x, view->center.y, 0));
    return screen;
}

pixel_rect frustum_project_points(const view_frustum *view, const vec3s *points, int count) {
    const affine_transform screen = frustum_make_screen_transform(view, &TRANSFORM_IDENTITY);
    aabb pixels = AABB_EMPTY;
    for (int i = 0; i < count; i++) {
        const vec3s projected = transform_apply_to_point(&screen, points[i]);
        if (projected.z < view->near) return (pixel_rect){0, 0, view->width, view->height};
        aabb_include_point(&pixels, view->is_orthographic ? projected : glms_vec3_divs(projected, projected.z));
    }
    const float width = (float)view->width, height = (float)view->height;
    const int left = (int)CLAMP(pixels.min.x - 1, 0.0F, width), right = (int)CLAMP(pixels.max.x + 2, 0.0F, width);
    const int top = (int)CLAMP(pixels.min.y - 1, 0.0F, height), bottom = (int)CLAMP(pixels.max.y + 2, 0.0F, height);
    return bottom > top ? (pixel_rect){left, top, right - left, bottom - top} : (pixel_rect){};
}

pixel_rect frustum_project_aabb(const view_frustum *view, const aabb *box) {
    if (!frustum_intersects_aabb(view, box)) return (pixel_rect){};
    vec3s vertices[8];
    for (int i = 0; i < COUNT_OF(vertices); i++) vertices[i] = aabb_get_vertex(box, i);
    return frustum_project_points(view, vertices, COUNT_OF(vertices));
}

/* Extends `bounds` by the part of the segment from `start` to `end` that lies between the heights 0 and `max_height`.
 */
static void include_clipped_edge(aabb *bounds, vec3s start, vec3s end, float max_height) {
    if (MAX(start.y, end.y) < 0 || MIN(start.y, end.y) > max_height) return;
    const vec3s ends[] = {start, end};
    for (int i = 0; i < COUNT_OF(ends); i++) {
        const float height = CLAMP(ends[i].y, 0.0F, max_height);
        const bool is_inside = height == ends[i].y;
        aabb_include_point(bounds,
                           is_inside ? ends[i] : glms_vec3_lerp(start, end, (height - start.y) / (end.y - start.y)));
    }
}

cell_rect frustum_compute_ground_cells(const view_frustum *view, cell_rect bounds, float max_height) {
    vec3s vertices[8];
    for (int i = 0; i < COUNT_OF(vertices); i++)
        vertices[i] = frustum_unproject(view, i & 1 ? (float)view->width : 0, i & 2 ? (float)view->height : 0,
                                        i & 4 ? view->far : view->near);
    aabb visible = AABB_EMPTY;
    for (int i = 0; i < COUNT_OF(vertices); i++)
        for (int axis = 1; axis < COUNT_OF(vertices); axis *= 2)
            if (i & axis) include_clipped_edge(&visible, vertices[i], vertices[i ^ axis], max_height);
    if (aabb_is_empty(&visible)) return (cell_rect){};
    const aabb limit = aabb_make_from_cell_rect(rect_expand(bounds, 1), 0);
    visible = (aabb){aabb_get_closest_point(&limit, visible.min), aabb_get_closest_point(&limit, visible.max)};
    return rect_intersect(rect_expand(aabb_get_cell_rect(&visible), 1), bounds);
}
