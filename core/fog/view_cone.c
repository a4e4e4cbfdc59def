/* Evaluation and bounds of the view cone. */
#include "core/fog/view_cone.h"

#include "core/map/map_grid.h"

double view_cone_compute_visibility(const view_cone *cone, ground_point point) {
    const double distance = point_compute_distance(cone->position, point),
                 disc_visibility = 1 - smoothstep_evaluate(cone->near_fade, distance);
    if (distance >= cone->far_fade.end) return disc_visibility;
    const double forward_distance =
        (point.x - cone->position.x) * cone->direction.x + (point.z - cone->position.z) * cone->direction.z;
    const double cosine = distance > 0 ? MAX(-1.0, forward_distance / distance) : 1;
    const double cone_visibility =
        smoothstep_evaluate(cone->side_fade, cosine) * (1 - smoothstep_evaluate(cone->far_fade, distance));
    return MAX(disc_visibility, cone_visibility);
}

static cell_rect include_arc_point(cell_rect bounds, const view_cone *cone, ground_point direction) {
    const ground_point arc_point = {cone->position.x + cone->far_fade.end * direction.x,
                                    cone->position.z + cone->far_fade.end * direction.z};
    return rect_include_cell(bounds, point_to_cell(arc_point));
}

/* The extreme points of a sector are the ends of its arc and the arc's intersections with the axes. */
cell_rect view_cone_compute_bounds(const view_cone *cone) {
    const ground_point forward = cone->direction;
    const double cosine = cone->side_fade.start, sine = sqrt(MAX(0.0, 1 - cosine * cosine));
    cell_rect bounds = rect_make_around_point(cone->position, cone->near_fade.end);
    for (int side = -1; side <= 1; side += 2) {
        const ground_point end = {forward.x * cosine - side * forward.z * sine,
                                  forward.z * cosine + side * forward.x * sine};
        bounds = include_arc_point(bounds, cone, end);
    }
    for (int i = 0; i < 4; i++) {
        const ground_point axis = cell_get_center(map_neighbor_offsets[i]);
        if (axis.x * forward.x + axis.z * forward.z >= cosine) bounds = include_arc_point(bounds, cone, axis);
    }
    return bounds;
}
