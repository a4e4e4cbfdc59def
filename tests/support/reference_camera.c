/* Computes rays from the yaw and the pitch of the camera. */
#include "tests/support/reference_camera.h"

#include "core/math/scalar.h"

#include <math.h>

reference_ray reference_camera_compute_ray(const reference_camera *camera, const image_buffer *image, double x,
                                           double y) {
    const double *position = camera->position, *target = camera->target;
    const double yaw = atan2(target[2] - position[2], target[0] - position[0]);
    const double pitch = atan2(target[1] - position[1], hypot(target[0] - position[0], target[2] - position[2]));
    const double pixel_size = 2 * tan(camera->fov * TAU / 720) / image->height;
    const double right = (x - image->width / 2.0) * pixel_size, up = (image->height / 2.0 - y) * pixel_size;
    const double ahead = cos(pitch) - up * sin(pitch);
    return (reference_ray){
        {position[0], position[1], position[2]},
        {ahead * cos(yaw) - right * sin(yaw), sin(pitch) + up * cos(pitch), ahead * sin(yaw) + right * cos(yaw)}};
}
