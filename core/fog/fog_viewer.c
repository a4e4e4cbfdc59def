/* The cone of a viewer, and its sight of one point. */
#include "core/fog/fog_viewer.h"

#include "core/map/raycast.h"

viewer_cone fog_viewer_make_cone(const fog_viewer *viewer) {
    return (viewer_cone){point_from_facing(viewer->facing), scalar_cos(viewer->half_angle / DEGREES_PER_RADIAN)};
}

bool fog_viewer_sees_point(const fog_viewer *viewer, const map_grid *walls, ground_point point) {
    const double distance = point_compute_distance(viewer->position, point);
    if (viewer->radius <= 0 || scalar_round_decimal(distance) > viewer->radius) return false;
    if (viewer->has_cone) {
        const viewer_cone cone = fog_viewer_make_cone(viewer);
        const double forward_distance =
            (point.x - viewer->position.x) * cone.axis.x + (point.z - viewer->position.z) * cone.axis.z;
        if (forward_distance + VIEWER_CONE_TOLERANCE < cone.min_cosine * distance) return false;
    }
    return raycast_compute_hit_fraction(walls, viewer->position, point) == 1;
}
