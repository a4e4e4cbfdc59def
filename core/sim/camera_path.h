/* Interpolation of the camera's keyframes. */
#pragma once

#include "core/scenario/spec.h"

typedef struct {
    vec3_value position, target;
    double fov;
} camera_pose;

/* Returns the pose at the scenario time `seconds`. `keyframes` is not empty, and has its omitted values filled in. */
camera_pose camera_path_sample(keyframe_list keyframes, double seconds);
