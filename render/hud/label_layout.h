/* Greedy point-feature label placement with eight candidate positions and an occupancy grid. */
#pragma once

#include "render/hud/draw2d.h"

typedef struct {
    draw2d_rect area;
    float cell_size; /* The side of one cell of `occupancy`, in pixels. */
    image_buffer occupancy;
} label_layout;

label_layout label_layout_create(draw2d_rect area, float cell_size);
void label_layout_free(label_layout *layout);

void label_layout_reserve_rect(const label_layout *layout, draw2d_rect rect);
/* Moves `label` to the first unoccupied position next to `anchor` inside the layout's area, and reserves it. Returns
 * false if there is none. */
[[nodiscard]] bool label_layout_position_label(const label_layout *layout, draw2d_rect anchor, draw2d_rect *label);
