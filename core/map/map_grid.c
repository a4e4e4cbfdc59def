/* Scanline flood fill, and resolution of wall penetration. */
#include "core/map/map_grid.h"

#include "core/base/memory.h"

const grid_cell map_neighbor_offsets[8] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};

static bool is_unvisited_floor(const map_grid *map, const uint8_t *reachable_mask, grid_cell cell) {
    return !map_is_wall(map, cell) && !reachable_mask[rect_get_cell_index(map->bounds, cell)];
}

/* Filling one row span at a time keeps the stack small and the accesses sequential on open maps. */
int map_flood_fill(const map_grid *map, grid_cell start, uint8_t *reachable_mask) {
    VEC(grid_cell) seeds = {};
    VEC_PUSH(seeds, start);
    int count = 0;
    while (seeds.count > 0) {
        grid_cell cell = seeds.items[--seeds.count];
        if (!is_unvisited_floor(map, reachable_mask, cell)) continue;
        while (is_unvisited_floor(map, reachable_mask, (grid_cell){cell.x - 1, cell.z})) cell.x--;
        bool was_unvisited[2] = {false, false};
        for (; is_unvisited_floor(map, reachable_mask, cell); cell.x++, count++) {
            reachable_mask[rect_get_cell_index(map->bounds, cell)] = 1;
            for (int side = 0; side < 2; side++) {
                const grid_cell neighbor = {cell.x, cell.z + 2 * side - 1};
                const bool is_unvisited = is_unvisited_floor(map, reachable_mask, neighbor);
                if (is_unvisited && !was_unvisited[side]) VEC_PUSH(seeds, neighbor);
                was_unvisited[side] = is_unvisited;
            }
        }
    }
    mem_free(seeds.items);
    return count;
}

bool map_resolve_penetration(const map_grid *map, ground_point *position, double max_distance) {
    /* From a cell's center; the edge itself may belong to the neighbor. */
    constexpr double MAX_CELL_OFFSET = 0.499999;
    const ground_point from = *position;
    const grid_cell start_cell = point_to_cell(from);
    if (!map_is_wall(map, start_cell)) return true;
    bool is_resolved = false;
    double min_distance = max_distance + 2 * (0.5 - MAX_CELL_OFFSET);
    for (int direction = 0; direction < COUNT_OF(map_neighbor_offsets); direction++) {
        const grid_cell cell = cell_add(start_cell, map_neighbor_offsets[direction]);
        const ground_point closest = {CLAMP(from.x, cell.x - MAX_CELL_OFFSET, cell.x + MAX_CELL_OFFSET),
                                      CLAMP(from.z, cell.z - MAX_CELL_OFFSET, cell.z + MAX_CELL_OFFSET)};
        if (map_is_wall(map, cell) || point_compute_distance(from, closest) >= min_distance) continue;
        min_distance = point_compute_distance(from, closest);
        *position = closest;
        is_resolved = true;
    }
    return is_resolved;
}
