/* The camera's state. It is part of the simulation, so that a frame never depends on previously rendered frames. */
#pragma once

#include "core/scenario/spec.h"

typedef struct {
    vec3_value follow_position; /* Updated in every mode, so that a change to CAMERA_FOLLOW is continuous. */
    kahan_sum orbit_angle;      /* Degrees. */
} camera_state;

camera_state camera_make_state(const camera_spec *spec, ground_point hero_position);
void camera_step(camera_state *camera, const camera_spec *spec, ground_point hero_position, double dt);
/* `seconds` is the scenario time at which the keyframes are sampled. */
frame_camera camera_make_frame_camera(const camera_state *camera, const camera_spec *spec, const aabb *focus_bounds,
                                      double seconds);
