/* Intersection and union of cell rectangles. */
#include "core/math/geometry.h"

cell_rect rect_make_around_point(ground_point center, double half_extent) {
    const grid_cell low = point_to_cell((ground_point){center.x - half_extent, center.z - half_extent});
    const grid_cell high = point_to_cell((ground_point){center.x + half_extent, center.z + half_extent});
    return (cell_rect){low.x, low.z, high.x - low.x + 1, high.z - low.z + 1};
}

cell_rect rect_intersect(cell_rect first, cell_rect second) {
    const int x = MAX(first.x, second.x), z = MAX(first.z, second.z);
    const int width = MIN(first.x + first.width, second.x + second.width) - x,
              height = MIN(first.z + first.height, second.z + second.height) - z;
    return width > 0 && height > 0 ? (cell_rect){x, z, width, height} : (cell_rect){};
}

cell_rect rect_include_cell(cell_rect rect, grid_cell cell) {
    if (rect.width == 0) return (cell_rect){cell.x, cell.z, 1, 1};
    const int x = MIN(rect.x, cell.x), z = MIN(rect.z, cell.z);
    return (cell_rect){x, z, MAX(rect.x + rect.width, cell.x + 1) - x, MAX(rect.z + rect.height, cell.z + 1) - z};
}
