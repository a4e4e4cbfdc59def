/* A pinhole camera, independent of the renderer's projection. */
#pragma once

#include "core/base/image_buffer.h"

/* `fov` is in degrees across the image's height. */
typedef struct {
    double position[3], target[3], fov;
} reference_camera;

typedef struct {
    double origin[3], direction[3];
} reference_ray;

/* Returns the ray through the pixel position (`x`, `y`) of `image`. Its direction has a depth of 1. */
reference_ray reference_camera_compute_ray(const reference_camera *camera, const image_buffer *image, double x,
                                           double y);
