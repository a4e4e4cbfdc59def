/* Rigid transforms in double precision. */
#pragma once

#include "core/math/quat.h"

/* Maps a local frame to the world. */
typedef struct {
    vec3d position;
    quat rotation;
} physics_pose;

/* `transform` must be rigid. */
static inline physics_pose pose_from_transform(const affine_transform *transform) {
    return (physics_pose){vec3d_from_vec3s(transform->origin), quat_from_transform(transform)};
}

static inline vec3d pose_transform_to_world(physics_pose pose, vec3d point) {
    return vec3d_add(pose.position, quat_rotate_vector(pose.rotation, point));
}

static inline vec3d pose_transform_to_local(physics_pose pose, vec3d point) {
    return quat_inverse_rotate_vector(pose.rotation, vec3d_sub(point, pose.position));
}

static inline affine_transform pose_make_transform(physics_pose pose, double scale) {
    return quat_make_transform(pose.rotation, (vec3d){scale, scale, scale}, vec3d_to_vec3s(pose.position));
}
