/* Grid traversal after Amanatides and Woo, with integer comparisons. */
#include "core/map/raycast.h"

#include <stdlib.h>

raycast_coordinate raycast_make_coordinate(double meters) {
    const int64_t units = llround(meters * (double)RAYCAST_UNITS_PER_CELL) + RAYCAST_UNITS_PER_HALF_CELL;
    const int64_t cell = units / RAYCAST_UNITS_PER_CELL - (units % RAYCAST_UNITS_PER_CELL < 0);
    return (raycast_coordinate){(int)cell, units - cell * RAYCAST_UNITS_PER_CELL - RAYCAST_UNITS_PER_HALF_CELL};
}

/* A segment's progress along one axis. */
typedef struct {
    int step;              /* -1, 0 or 1. */
    int64_t length;        /* The absolute extent of the segment. */
    int64_t next_crossing; /* The distance from the start to the next grid line. */
    bool is_on_grid_line;  /* The segment lies on the grid line between its cell and the previous one. */
} axis_traversal;

static axis_traversal start_traversal(raycast_coordinate from, raycast_coordinate to) {
    const int64_t delta = (to.cell - from.cell) * RAYCAST_UNITS_PER_CELL + to.offset - from.offset;
    const int step = (delta > 0) - (delta < 0);
    return (axis_traversal){step, llabs(delta), RAYCAST_UNITS_PER_HALF_CELL - step * from.offset,
                            delta == 0 && from.offset == -RAYCAST_UNITS_PER_HALF_CELL};
}

double raycast_compute_hit_fraction(const map_grid *map, ground_point from, ground_point to) {
    const raycast_coordinate from_x = raycast_make_coordinate(from.x), from_z = raycast_make_coordinate(from.z);
    axis_traversal x = start_traversal(from_x, raycast_make_coordinate(to.x)),
                   z = start_traversal(from_z, raycast_make_coordinate(to.z));
    const grid_cell adjacent_offset = {-(int)x.is_on_grid_line, -(int)z.is_on_grid_line};
    grid_cell cell = {from_x.cell, from_z.cell};
    while (x.next_crossing < x.length || z.next_crossing < z.length) {
        const raycast_product crossing_order =
            (raycast_product)x.next_crossing * z.length - (raycast_product)z.next_crossing * x.length;
        const double fraction = crossing_order <= 0 ? (double)x.next_crossing / (double)x.length
                                                    : (double)z.next_crossing / (double)z.length;
        const grid_cell next = {cell.x + (crossing_order <= 0 ? x.step : 0),
                                cell.z + (crossing_order >= 0 ? z.step : 0)};
        bool is_blocked = map_is_wall(map, next);
        if (x.is_on_grid_line || z.is_on_grid_line) {
            const bool is_adjacent_wall = map_is_wall(map, cell_add(next, adjacent_offset));
            const bool was_adjacent_wall = map_is_wall(map, cell_add(cell, adjacent_offset));
            is_blocked =
                (is_blocked && (is_adjacent_wall || was_adjacent_wall)) || (is_adjacent_wall && map_is_wall(map, cell));
        } else if (crossing_order == 0) {
            is_blocked = is_blocked || (map_is_wall(map, (grid_cell){next.x, cell.z}) &&
                                        map_is_wall(map, (grid_cell){cell.x, next.z}));
        }
        if (is_blocked) return fraction;
        if (crossing_order <= 0) x.next_crossing += RAYCAST_UNITS_PER_CELL;
        if (crossing_order >= 0) z.next_crossing += RAYCAST_UNITS_PER_CELL;
        cell = next;
    }
    return 1;
}
