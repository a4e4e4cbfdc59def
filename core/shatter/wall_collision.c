/* Axis-separated grid traversal of the centroid, and minimum-translation resolution of the bounding box. */
#include "core/shatter/wall_collision.h"

/* Minimum meters from a wall to a centroid, which keeps it outside after rounding to float. */
static constexpr double CLEARANCE = 1e-3;

typedef enum { AXIS_X, AXIS_Z } ground_axis;

static double *get_component(vec3d *vector, ground_axis axis) {
    return axis == AXIS_X ? &vector->x : &vector->z;
}

/* Reflects the velocity along `axis`. `sign` is the wall's side: -1 or 1. */
static void reflect_velocity(const shatter_rules *rules, fragment_body *body, ground_axis axis, int sign) {
    double *speed = get_component(&body->velocity, axis);
    if (*speed * sign > 0) *speed *= -rules->bounce;
}

static void move_along_axis(const map_grid *map, const shatter_rules *rules, fragment_body *body, ground_axis axis,
                            double delta) {
    double *coordinate = get_component(&body->position, axis);
    const int sign = delta > 0 ? 1 : -1;
    const grid_cell step = {axis == AXIS_X ? sign : 0, axis == AXIS_Z ? sign : 0};
    grid_cell cell = point_to_cell(vec3d_to_ground_point(body->position));
    while (true) {
        const double limit = (axis == AXIS_X ? cell.x : cell.z) + sign * (0.5 - CLEARANCE);
        if ((*coordinate + delta - limit) * sign <= 0) break;
        cell = cell_add(cell, step);
        if (body->is_on_wall ? !rect_contains_cell(map->bounds, cell) : map_is_wall(map, cell)) {
            *coordinate = limit;
            reflect_velocity(rules, body, axis, sign);
            return;
        }
        body->is_on_wall =
            body->is_on_wall && (map_is_wall(map, cell) || (*coordinate + delta - limit) * sign <= CLEARANCE);
    }
    *coordinate += delta;
}

void wall_collision_move_body(const map_grid *map, const shatter_rules *rules, fragment_body *body, double delta_x,
                              double delta_z) {
    if (!map) {
        body->position = vec3d_add(body->position, (vec3d){delta_x, 0, delta_z});
        return;
    }
    if (delta_x != 0) move_along_axis(map, rules, body, AXIS_X, delta_x);
    if (delta_z != 0) move_along_axis(map, rules, body, AXIS_Z, delta_z);
}

/* Returns the fragment's penetration depth into row or column `line`, which is on side `sign`: -1 or 1. */
static double compute_penetration(const shatter_rules *rules, const fragment_body *body, const shatter_piece *piece,
                                  ground_axis axis, int line, int sign) {
    const vec3d direction = {axis == AXIS_X ? sign : 0, 0, axis == AXIS_Z ? sign : 0};
    const double gap = line * sign - 0.5 - vec3d_dot(body->position, direction);
    if (gap >= piece->radius) return 0;
    return fragment_compute_support(body, piece, rules->piece_scale, direction) - gap;
}

/* Pushes the fragment's bounding box out of `wall`, along the axis of smaller penetration. */
static void push_out_of_wall(const map_grid *map, const shatter_rules *rules, fragment_body *body,
                             const shatter_piece *piece, grid_cell wall) {
    const grid_cell body_cell = point_to_cell(vec3d_to_ground_point(body->position));
    const grid_cell side = {THREE_WAY_COMPARE(wall.x, body_cell.x), THREE_WAY_COMPARE(wall.z, body_cell.z)};
    /* A face that an adjacent wall covers must not stop a body that slides along both. */
    const bool x_is_open = side.x && !map_is_wall(map, (grid_cell){wall.x - side.x, wall.z});
    const bool z_is_open = side.z && !map_is_wall(map, (grid_cell){wall.x, wall.z - side.z});
    if (!x_is_open && !z_is_open) return;
    const double depth_x = side.x ? compute_penetration(rules, body, piece, AXIS_X, wall.x, side.x) : (double)INFINITY;
    const double depth_z = side.z ? compute_penetration(rules, body, piece, AXIS_Z, wall.z, side.z) : (double)INFINITY;
    if (depth_x <= 0 || depth_z <= 0) return;
    const bool along_x = x_is_open && (!z_is_open || depth_x < depth_z);
    const int sign = along_x ? side.x : side.z;
    move_along_axis(map, rules, body, along_x ? AXIS_X : AXIS_Z, -sign * (along_x ? depth_x : depth_z));
    reflect_velocity(rules, body, along_x ? AXIS_X : AXIS_Z, sign);
}

void wall_collision_resolve_penetration(const map_grid *map, const shatter_rules *rules, fragment_body *body,
                                        const shatter_piece *piece) {
    if (!map || body->is_on_wall) return;
    const cell_rect nearby_cells = rect_intersect(
        rect_make_around_point(vec3d_to_ground_point(body->position), piece->radius), rect_expand(map->bounds, 1));
    for (int z = nearby_cells.z; z < nearby_cells.z + nearby_cells.height; z++)
        for (int x = nearby_cells.x; x < nearby_cells.x + nearby_cells.width; x++)
            if (map_is_wall(map, (grid_cell){x, z})) push_out_of_wall(map, rules, body, piece, (grid_cell){x, z});
}
