/* Bounding boxes of level objects, even-odd scanline rasterization of polygons, and grid traversal of polylines. */
#include "core/import/level/level_object.h"

#include "core/map/cell_mask.h"

#include <string.h>

typedef struct {
    ground_point min, max;
} ground_bounds;

static ground_bounds compute_bounds(const level_object *object) {
    ground_bounds bounds = {object->points[0], object->points[0]};
    for (const ground_point *point = object->points; point < object->points + object->point_count; point++)
        bounds = (ground_bounds){{MIN(bounds.min.x, point->x), MIN(bounds.min.z, point->z)},
                                 {MAX(bounds.max.x, point->x), MAX(bounds.max.z, point->z)}};
    return bounds;
}

ground_point level_object_get_center(const level_object *object) {
    const ground_bounds bounds = compute_bounds(object);
    const ground_point center = point_lerp(bounds.min, bounds.max, 0.5);
    return (ground_point){scalar_round_decimal(center.x), scalar_round_decimal(center.z)};
}

/* The range is half-open, so adjacent shapes share no cell. */
cell_rect level_object_get_cells(const level_object *object) {
    const ground_bounds bounds = compute_bounds(object);
    const grid_cell first = {(int)ceil(bounds.min.x), (int)ceil(bounds.min.z)};
    const grid_cell center = point_to_cell(level_object_get_center(object));
    const int width = (int)ceil(bounds.max.x) - first.x, height = (int)ceil(bounds.max.z) - first.z;
    return (cell_rect){width ? first.x : center.x, height ? first.z : center.z, MAX(width, 1), MAX(height, 1)};
}

bool level_object_is_point(const level_object *object) {
    return object->shape == LEVEL_SHAPE_BOX && point_compute_distance(object->points[0], object->points[1]) == 0;
}

/* Each edge toggles the first cell after it in every row that it crosses; a prefix XOR along each row then fills the
 * spans. `cells` is a part of `bounds`. */
static bool rasterize_polygon(const level_object *polygon, cell_rect cells, cell_rect bounds, uint8_t *mask) {
    uint8_t *toggles = MEM_NEW(uint8_t, rect_get_area(cells));
    for (int i = 0; i < polygon->point_count; i++) {
        const ground_point start = polygon->points[i], end = polygon->points[(i + 1) % polygon->point_count];
        const double end_z = MIN(MAX(start.z, end.z), cells.z + cells.height);
        for (int z = MAX((int)ceil(MIN(start.z, end.z)), cells.z); z < end_z; z++) {
            const int first_x =
                (int)ceil(scalar_round_decimal(point_lerp(start, end, (z - start.z) / (end.z - start.z)).x));
            const grid_cell cell = {MAX(first_x, cells.x), z};
            if (rect_contains_cell(cells, cell)) toggles[rect_get_cell_index(cells, cell)] ^= 1;
        }
    }
    uint8_t has_cells = 0;
    for (int z = 0; z < cells.height; z++) {
        uint8_t *row = &mask[rect_get_cell_index(bounds, (grid_cell){cells.x, cells.z + z})], is_inside = 0;
        for (int x = 0; x < cells.width; x++) {
            is_inside ^= toggles[z * cells.width + x];
            row[x] |= is_inside;
            has_cells |= is_inside;
        }
    }
    mem_free(toggles);
    return has_cells;
}

/* Successive cells share a side, so that no line of sight passes between them. */
static bool rasterize_segment(ground_point start, ground_point end, cell_rect bounds, uint8_t *mask) {
    const grid_cell last = point_to_cell(end);
    const int step_x = end.x > start.x ? 1 : -1, step_z = end.z > start.z ? 1 : -1;
    bool has_cells = false;
    for (grid_cell cell = point_to_cell(start);;) {
        if (rect_contains_cell(bounds, cell)) {
            mask[rect_get_cell_index(bounds, cell)] = 1;
            has_cells = true;
        }
        if (cell.x == last.x && cell.z == last.z) return has_cells;
        const double x_crossing = fabs((cell.x + 0.5 * step_x - start.x) * (end.z - start.z));
        const double z_crossing = fabs((cell.z + 0.5 * step_z - start.z) * (end.x - start.x));
        if (cell.z == last.z || (cell.x != last.x && x_crossing <= z_crossing)) {
            cell.x += step_x;
        } else {
            cell.z += step_z;
        }
    }
}

bool level_object_rasterize(const level_object *object, cell_rect bounds, uint8_t *mask) {
    if (object->shape == LEVEL_SHAPE_POLYLINE) {
        bool has_cells = false;
        for (int i = 0; i < object->point_count; i++)
            has_cells |= rasterize_segment(object->points[MAX(i - 1, 0)], object->points[i], bounds, mask);
        return has_cells;
    }
    const cell_rect cells = rect_intersect(level_object_get_cells(object), bounds);
    if (rect_get_area(cells) == 0) return false;
    if (object->shape == LEVEL_SHAPE_POLYGON) return rasterize_polygon(object, cells, bounds, mask);
    cell_mask_fill_rect(mask, bounds, cells);
    return true;
}

int64_t level_object_count_visited_cells(const level_object *object, cell_rect bounds) {
    int64_t count = object->shape == LEVEL_SHAPE_POLYLINE
                        ? 0
                        : rect_get_area(rect_intersect(level_object_get_cells(object), bounds));
    for (int i = 0; object->shape != LEVEL_SHAPE_BOX && i < object->point_count; i++) {
        const ground_point start = object->points[i], end = object->points[(i + 1) % object->point_count];
        count += (int64_t)(fabs(end.x - start.x) + fabs(end.z - start.z)) + 3;
    }
    return count;
}

string_buffer level_object_format_error(const level_object *object, const char *predicate) {
    return string_buffer_format("object %d (\"%.60s\") of the layer \"%.60s\" %s", object->number,
                                level_object_get_label(object).text, object->name.parent->text, predicate);
}
