/* An angular sweep that casts rays at regular intervals and on both sides of each wall vertex. */
#include "core/fog/visibility_polygon.h"

#include "core/map/raycast.h"

static constexpr int ARC_RAY_COUNT = 192;
static constexpr double VERTEX_ANGLE_OFFSET = 1e-5;    /* Radians by which rays pass on either side of a wall vertex. */
static constexpr double COLLINEARITY_TOLERANCE = 1e-3; /* Meters. Vertices with a smaller deviation are dropped. */

typedef VEC(double) angle_list;

static int compare_angles(const void *first, const void *second) {
    return THREE_WAY_COMPARE(*(const double *)first, *(const double *)second);
}

/* Returns true if the wall boundary has a vertex at the minimum x and z of `cell`. */
static bool is_wall_vertex(const map_grid *map, grid_cell cell) {
    const bool center = map_is_wall(map, cell), left = map_is_wall(map, (grid_cell){cell.x - 1, cell.z});
    const bool above = map_is_wall(map, (grid_cell){cell.x, cell.z - 1}),
               diagonal = map_is_wall(map, (grid_cell){cell.x - 1, cell.z - 1});
    return !((center == left && above == diagonal) || (center == above && left == diagonal));
}

static void add_vertex_angles(const map_grid *map, fog_viewer viewer, angle_list *angles) {
    const cell_rect window =
        rect_intersect(rect_make_around_point(viewer.position, viewer.radius), rect_expand(map->bounds, 1));
    for (int z = window.z; z < window.z + window.height; z++) {
        for (int x = window.x; x < window.x + window.width; x++) {
            const ground_point vertex = {x - 0.5, z - 0.5};
            if (!is_wall_vertex(map, (grid_cell){x, z}) ||
                point_compute_distance(viewer.position, vertex) > viewer.radius)
                continue;
            if (raycast_compute_hit_fraction(map, viewer.position, vertex) < 1) continue;
            const double angle = scalar_atan2(vertex.z - viewer.position.z, vertex.x - viewer.position.x);
            VEC_PUSH(*angles, angle - VERTEX_ANGLE_OFFSET);
            VEC_PUSH(*angles, angle + VERTEX_ANGLE_OFFSET);
        }
    }
}

/* Returns true if `point` lies on the segment from `start` to `end`, within the tolerance. */
static bool is_on_segment(ground_point start, ground_point point, ground_point end) {
    const double twice_area = (point.x - start.x) * (end.z - start.z) - (point.z - start.z) * (end.x - start.x),
                 length = point_compute_distance(start, end);
    return fabs(twice_area) <= COLLINEARITY_TOLERANCE * length &&
           MAX(point_compute_distance(start, point), point_compute_distance(point, end)) <=
               length + COLLINEARITY_TOLERANCE;
}

/* Keeps the angles that are inside the cone of `viewer`, unwrapped about its axis, and adds its sides. */
static void clip_angles_to_cone(fog_viewer viewer, angle_list *angles) {
    const double axis = -viewer.facing / DEGREES_PER_RADIAN, half_angle = viewer.half_angle / DEGREES_PER_RADIAN;
    int retained_count = 0;
    for (int i = 0; i < angles->count; i++) {
        const double offset = angles->items[i] - axis, wrapped_offset = offset - TAU * round(offset / TAU);
        if (fabs(wrapped_offset) < half_angle) angles->items[retained_count++] = axis + wrapped_offset;
    }
    angles->count = retained_count;
    VEC_PUSH(*angles, axis - half_angle);
    VEC_PUSH(*angles, axis + half_angle);
}

void visibility_polygon_compute(const map_grid *map, fog_viewer viewer, visibility_polygon *polygon) {
    angle_list angles = {};
    for (int i = 0; i < ARC_RAY_COUNT; i++) VEC_PUSH(angles, TAU * ((i + 0.5) / ARC_RAY_COUNT - 0.5));
    add_vertex_angles(map, viewer, &angles);
    if (viewer.has_cone) clip_angles_to_cone(viewer, &angles);
    VEC_SORT(angles, compare_angles);

    polygon->count = 0;
    if (viewer.has_cone) VEC_PUSH(*polygon, viewer.position);
    for (int i = 0; i < angles.count; i++) {
        const double angle = angles.items[i];
        const ground_point arc_point = {viewer.position.x + viewer.radius * scalar_cos(angle),
                                        viewer.position.z + viewer.radius * scalar_sin(angle)};
        const ground_point end =
            point_lerp(viewer.position, arc_point, raycast_compute_hit_fraction(map, viewer.position, arc_point));
        const int count = polygon->count;
        if (count >= 2 && is_on_segment(polygon->items[count - 2], polygon->items[count - 1], end)) polygon->count--;
        VEC_PUSH(*polygon, end);
    }
    mem_free(angles.items);
}
