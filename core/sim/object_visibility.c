/* Line-of-sight tests between an object's anchor cell and its footprint. */
#include "core/sim/object_visibility.h"

#include "core/map/raycast.h"

static bool is_own_cell(const object_footprint *object, grid_cell position) {
    for (int i = 0; i < object->own_cells.count; i++)
        if (rect_contains_cell(object->own_cells.items[i], position)) return true;
    return position.x == object->anchor_cell.x && position.z == object->anchor_cell.z;
}

static bool is_inside_walls(const map_grid *walls, cell_rect cells) {
    for (int i = 0; i < rect_get_area(cells); i++)
        if (!map_is_wall(walls, rect_get_cell(cells, i))) return false;
    return true;
}

bool object_is_seen_with_cell(const loaded_scenario *scenario, const map_grid *walls, const object_footprint *object,
                              grid_cell position) {
    if (!map_is_wall(&scenario->terrain.map, position) && is_own_cell(object, position)) return true;
    if (!map_is_wall(walls, position))
        return raycast_compute_hit_fraction(walls, cell_get_center(object->anchor_cell), cell_get_center(position)) ==
               1;
    return map_is_wall(walls, object->anchor_cell) && is_inside_walls(walls, object->cells);
}
