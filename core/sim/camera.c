/* The follow, orbit, top-down and fixed cameras. */
#include "core/sim/camera.h"

#include "core/math/vec3d.h"
#include "core/sim/camera_path.h"

/* Meters from the hero back to the target, at the default distance or more. */
static constexpr double TARGET_SETBACK = 0.3;
static constexpr double DEFAULT_FOLLOW_DISTANCE = 5.7; /* Horizontal, in meters. */
static constexpr double DEFAULT_ORBIT_SLOPE = 0.6;     /* The slope of the view direction, if `height` is not given. */

camera_state camera_make_state(const camera_spec *spec, ground_point hero_position) {
    return (camera_state){
        .follow_position = {hero_position.x + spec->offset.x, spec->offset.y, hero_position.z + spec->offset.z}};
}

void camera_step(camera_state *camera, const camera_spec *spec, ground_point hero_position, double dt) {
    const vec3_value target_position = camera_make_state(spec, hero_position).follow_position;
    camera->follow_position =
        vec3d_lerp(camera->follow_position, target_position, scalar_compute_ease_factor(spec->ease_rate, dt));
    if (spec->mode == CAMERA_ORBIT) kahan_sum_add(&camera->orbit_angle, spec->speed * dt);
}

static void position_follow_camera(const camera_state *camera, const camera_spec *spec, frame_camera *view) {
    const vec3_value offset = spec->offset, position = camera->follow_position;
    const double distance = sqrt(offset.x * offset.x + offset.z * offset.z);
    const double fraction = spec->has.look_ahead && distance > 0
                                ? spec->look_ahead / distance
                                : 1 - TARGET_SETBACK / MAX(distance, DEFAULT_FOLLOW_DISTANCE);
    view->position = vec3_value_to_vec3s(position);
    view->target = vec3_make(position.x - fraction * offset.x, position.y - offset.y, position.z - fraction * offset.z);
}

static void position_orbit_camera(const camera_state *camera, const camera_spec *spec, frame_camera *view) {
    const double fitted_radius = aabb_get_radius(&view->focus_bounds) / scalar_sin(spec->fov / 2 / DEGREES_PER_RADIAN) /
                                 sqrt(1 + DEFAULT_ORBIT_SLOPE * DEFAULT_ORBIT_SLOPE);
    const double radius = spec->has.radius ? spec->radius : fitted_radius;
    const double height = spec->has.height ? spec->height : view->target.y + DEFAULT_ORBIT_SLOPE * radius;
    const double angle = (spec->start + camera->orbit_angle.total) / DEGREES_PER_RADIAN;
    view->position =
        vec3_make(view->target.x + radius * scalar_cos(angle), height, view->target.z - radius * scalar_sin(angle));
}

/* The keyframes replace those values of `spec` that they have. */
static void position_fixed_camera(const camera_spec *spec, double seconds, frame_camera *view) {
    bool has_position = spec->has.position;
    view->position = vec3_value_to_vec3s(spec->position);
    if (spec->keyframes.count > 0) {
        const keyframe_spec *first = &spec->keyframes.items[0];
        const camera_pose pose = camera_path_sample(spec->keyframes, seconds);
        has_position |= first->has.position;
        if (first->has.position) view->position = vec3_value_to_vec3s(pose.position);
        if (first->has.target) view->target = vec3_value_to_vec3s(pose.target);
        if (first->has.fov) view->fov = (float)pose.fov;
    }
    if (has_position) return;
    view->projection = PROJECTION_FITTED;
    view->position = glms_vec3_add(view->target, vec3_make(0, 4, 4));
}

frame_camera camera_make_frame_camera(const camera_state *camera, const camera_spec *spec, const aabb *focus_bounds,
                                      double seconds) {
    frame_camera view = {.projection = PROJECTION_PERSPECTIVE,
                         .fov = (float)spec->fov,
                         .focus_bounds = *focus_bounds,
                         .follows_hero = spec->mode == CAMERA_FOLLOW,
                         .exposure = (float)spec->exposure,
                         .aperture = (float)spec->aperture,
                         .focus_distance = spec->has.focus ? (float)spec->focus : 0,
                         .shutter_seconds = (float)spec->shutter};
    view.target = spec->has.target ? vec3_value_to_vec3s(spec->target) : aabb_get_center(focus_bounds);
    switch (spec->mode) {
    case CAMERA_FOLLOW: position_follow_camera(camera, spec, &view); break;
    case CAMERA_ORBIT: position_orbit_camera(camera, spec, &view); break;
    case CAMERA_TOP: view.projection = PROJECTION_TOP_DOWN; break;
    case CAMERA_FIXED: position_fixed_camera(spec, seconds, &view); break;
    }
    return view;
}
