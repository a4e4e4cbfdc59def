/* Tests candidate label positions against an occupancy grid. */
#include "render/hud/label_layout.h"

#include "core/base/memory.h"
#include "core/math/geometry.h"

#include <string.h>

label_layout label_layout_create(draw2d_rect area, float cell_size) {
    return (label_layout){area, cell_size,
                          image_create((int)(area.width / cell_size), (int)(area.height / cell_size), 1)};
}

void label_layout_free(label_layout *layout) {
    image_free(&layout->occupancy);
}

static cell_rect get_overlapped_cells(const label_layout *layout, draw2d_rect rect) {
    const float x = (rect.x - layout->area.x) / layout->cell_size, y = (rect.y - layout->area.y) / layout->cell_size;
    const int left = (int)floorf(x), top = (int)floorf(y);
    return (cell_rect){left, top, (int)ceilf(x + rect.width / layout->cell_size) - left,
                       (int)ceilf(y + rect.height / layout->cell_size) - top};
}

static cell_rect clip_to_area(const label_layout *layout, cell_rect cells) {
    return rect_intersect(cells, (cell_rect){0, 0, layout->occupancy.width, layout->occupancy.height});
}

void label_layout_reserve_rect(const label_layout *layout, draw2d_rect rect) {
    const cell_rect cells = clip_to_area(layout, get_overlapped_cells(layout, rect));
    for (int y = cells.z; y < cells.z + cells.height && cells.width > 0; y++)
        memset(image_get_pixel(&layout->occupancy, cells.x, y), true, (size_t)cells.width);
}

static bool is_unoccupied(const label_layout *layout, draw2d_rect rect) {
    const cell_rect cells = get_overlapped_cells(layout, rect);
    if (rect_get_area(clip_to_area(layout, cells)) != rect_get_area(cells)) return false;
    for (int y = cells.z; y < cells.z + cells.height; y++)
        if (memchr(image_get_pixel(&layout->occupancy, cells.x, y), true, (size_t)cells.width)) return false;
    return true;
}

bool label_layout_position_label(const label_layout *layout, draw2d_rect anchor, draw2d_rect *label) {
    static const float directions[][2] = {{1, 0}, {-1, 0}, {0, -1}, {0, 1}, {1, -1}, {1, 1}, {-1, -1}, {-1, 1}};
    /* More than one cell, so that the label overlaps no cell of `anchor`. */
    const float gap = 1.01F * layout->cell_size;
    for (int i = 0; i < COUNT_OF(directions); i++) {
        label->x =
            anchor.x + (anchor.width - label->width) / 2 + directions[i][0] * ((anchor.width + label->width) / 2 + gap);
        label->y = anchor.y + (anchor.height - label->height) / 2 +
                   directions[i][1] * ((anchor.height + label->height) / 2 + gap);
        if (!is_unoccupied(layout, *label)) continue;
        label_layout_reserve_rect(layout, *label);
        return true;
    }
    return false;
}
