/* Per-cell reference counts of blockers, allocated on first use. */
#include "core/map/blocker_grid.h"

#include "core/base/memory.h"

blocker_grid blocker_grid_clone(const blocker_grid *grid) {
    blocker_grid clone = *grid;
    if (!grid->walls) return clone;
    const int area = rect_get_area(grid->map.bounds);
    clone.walls = MEM_COPY(grid->walls, area);
    clone.map.walls = clone.walls;
    clone.blocker_counts = MEM_COPY_SPARSE(grid->blocker_counts, area);
    clone.tracker = change_tracker_clone(&grid->tracker);
    return clone;
}

void blocker_grid_free(blocker_grid *grid) {
    mem_free(grid->walls);
    mem_free(grid->blocker_counts);
    change_tracker_free(&grid->tracker);
}

void blocker_grid_adjust_count(blocker_grid *grid, cell_rect cells, int delta) {
    if (!grid->walls) {
        const int area = rect_get_area(grid->map.bounds);
        grid->walls = MEM_COPY(grid->base_walls, area);
        grid->map.walls = grid->walls;
        grid->blocker_counts = MEM_NEW(int, area);
        grid->tracker = change_tracker_create(area);
    }
    for (int z = cells.z; z < cells.z + cells.height; z++) {
        for (int x = cells.x; x < cells.x + cells.width; x++) {
            const int index = rect_get_cell_index(grid->map.bounds, (grid_cell){x, z});
            grid->blocker_counts[index] += delta;
            grid->walls[index] = grid->base_walls[index] || grid->blocker_counts[index] > 0;
            change_tracker_record_write(&grid->tracker, index);
        }
    }
}
